package dev.tarn.flink;

import static java.util.stream.Collectors.toSet;

import dev.tarn.flink.sink.TarnTableSink;
import dev.tarn.flink.source.SourceOptions;
import dev.tarn.flink.source.TarnTableSource;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.RowType;

/** What Flink finds under {@code 'connector' = 'tarn'}. */
public final class TarnTableFactory implements DynamicTableSinkFactory, DynamicTableSourceFactory {
  @Override
  public String factoryIdentifier() {
    return ConnectorOptions.IDENTIFIER;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Stream.concat(ConnectorOptions.ALL.stream(), SourceOptions.ALL.stream())
        .collect(toSet());
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    return TarnTableSink.of(context, validated(context));
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    validated(context);
    return TarnTableSource.of(
        context.getCatalogTable().getOptions(),
        (RowType) context.getPhysicalRowDataType().getLogicalType());
  }

  /** Refuses unknown options and values of the wrong kind. */
  private ReadableConfig validated(Context context) {
    FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
    helper.validateExcept(ConnectorOptions.PROPERTY_PREFIX);
    return helper.getOptions();
  }
}
