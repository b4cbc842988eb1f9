package dev.tarn.flink.catalog;

import dev.tarn.Tarn;
import dev.tarn.catalog.Name;
import dev.tarn.flink.ConnectorOptions;
import dev.tarn.flink.TableAddress;
import dev.tarn.flink.TarnTableFactory;
import dev.tarn.flink.isolation.Isolation;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;

/**
 * Reaches the tables of one of Tarn's catalogs. The catalog's address is added to their options
 * only here, where Flink does not show them, as it may hold a password.
 */
final class NamedTables implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  private final Name catalog;
  private final Map<String, String> shared;
  private final TarnTableFactory connector = new TarnTableFactory();

  NamedTables(Name catalog, Map<String, String> shared) {
    this.catalog = catalog;
    this.shared = Map.copyOf(shared);
  }

  Name catalog() {
    return catalog;
  }

  Name nameOf(ObjectPath table) {
    return catalog.child(table.getDatabaseName()).child(table.getObjectName());
  }

  Tarn tarn() {
    return TableAddress.of(Configuration.fromMap(address(new ObjectPath("any", "any")))).tarn();
  }

  private Map<String, String> address(ObjectPath table) {
    Map<String, String> options = new HashMap<>(shared);
    options.put(ConnectorOptions.TABLE.key(), nameOf(table).toString());
    return options;
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    return Isolation.call(() -> connector.createDynamicTableSource(addressed(context)));
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    return Isolation.call(() -> connector.createDynamicTableSink(addressed(context)));
  }

  private Context addressed(Context context) {
    ResolvedCatalogTable table = context.getCatalogTable();
    Map<String, String> options = new HashMap<>(table.getOptions());
    // The table knows its own layout and properties, and what is shown of them hides secrets.
    options.keySet().removeIf(Declarations::describesTable);
    options.remove(ConnectorOptions.PATH.key());
    options.put(FactoryUtil.CONNECTOR.key(), ConnectorOptions.IDENTIFIER);
    options.putAll(address(context.getObjectIdentifier().toObjectPath()));
    return new FactoryUtil.DefaultDynamicTableContext(
        context.getObjectIdentifier(),
        table.copy(options),
        context.getEnrichmentOptions(),
        context.getConfiguration(),
        context.getClassLoader(),
        context.isTemporary());
  }

  @Override
  public String factoryIdentifier() {
    return connector.factoryIdentifier();
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return connector.requiredOptions();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return connector.optionalOptions();
  }
}
