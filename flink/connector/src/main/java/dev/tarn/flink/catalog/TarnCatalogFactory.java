package dev.tarn.flink.catalog;

import static java.util.stream.Collectors.toSet;

import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.flink.ConnectorOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.factories.CatalogFactory;
import org.apache.flink.table.factories.FactoryUtil;

/** What Flink finds under {@code CREATE CATALOG ... WITH ('type' = 'tarn')}. */
public final class TarnCatalogFactory implements CatalogFactory {
  /** The options that a catalog hands on to its tables. */
  private static final List<ConfigOption<String>> SHARED =
      List.of(ConnectorOptions.CATALOG, ConnectorOptions.WAREHOUSE, ConnectorOptions.HOME);

  private static final ConfigOption<String> NAME =
      ConfigOptions.key("name")
          .stringType()
          .defaultValue("default")
          .withDescription("Which of Tarn's catalogs it is: [metalake.]catalog.");
  private static final ConfigOption<String> DEFAULT_DATABASE =
      ConfigOptions.key("default-database").stringType().defaultValue("default");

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
    return Stream.concat(SHARED.stream(), Stream.of(NAME, DEFAULT_DATABASE)).collect(toSet());
  }

  @Override
  public Catalog createCatalog(Context context) {
    FactoryUtil.CatalogFactoryHelper helper = FactoryUtil.createCatalogFactoryHelper(this, context);
    helper.validate();
    Map<String, String> shared = new HashMap<>();
    for (ConfigOption<String> option : SHARED) {
      helper.getOptions().getOptional(option).ifPresent(value -> shared.put(option.key(), value));
    }
    return new TarnCatalog(
        context.getName(),
        helper.getOptions().get(DEFAULT_DATABASE),
        new NamedTables(Name.parse(helper.getOptions().get(NAME), Level.CATALOG), shared));
  }
}
