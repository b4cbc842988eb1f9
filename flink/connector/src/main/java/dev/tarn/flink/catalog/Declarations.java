package dev.tarn.flink.catalog;

import static dev.tarn.flink.ConnectorOptions.BUCKET_INDEX;
import static dev.tarn.flink.ConnectorOptions.CLUSTERED_BY;
import static dev.tarn.flink.ConnectorOptions.COLUMN_WEIGHTS;
import static dev.tarn.flink.ConnectorOptions.EVENT_TIME;
import static dev.tarn.flink.ConnectorOptions.IDENTIFIER;
import static dev.tarn.flink.ConnectorOptions.KEY;
import static dev.tarn.flink.ConnectorOptions.MEMORY_LIMIT;
import static dev.tarn.flink.ConnectorOptions.OVERWRITE_MODE;
import static dev.tarn.flink.ConnectorOptions.PARTITIONED_BY;
import static dev.tarn.flink.ConnectorOptions.PARTITION_KEY;
import static dev.tarn.flink.ConnectorOptions.PATH;
import static dev.tarn.flink.ConnectorOptions.PROPERTY_PREFIX;
import static dev.tarn.flink.ConnectorOptions.SORT_ORDER;
import static dev.tarn.flink.ConnectorOptions.TABLE_FORMAT;
import static dev.tarn.flink.ConnectorOptions.TARGET_FILE_SIZE;
import static dev.tarn.flink.ConnectorOptions.THREADS;
import static dev.tarn.flink.ConnectorOptions.WRITE_MODE;
import static dev.tarn.flink.ConnectorOptions.ZORDER_BY;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.tarn.catalog.Entry;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.TarnException;
import dev.tarn.flink.FlinkTypes;
import dev.tarn.flink.source.SourceOptions;
import dev.tarn.layout.Layout;
import dev.tarn.layout.TableDefinition;
import dev.tarn.layout.Transform;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.utils.TypeConversions;

/** Translates between Flink's declaration of a table and what Tarn stores. */
final class Declarations {
  /** Starts the properties of a catalog entry that hold options for Flink's jobs. */
  static final String STORED = "flink.";

  private static final Set<String> OF_TABLE =
      Stream.of(
              TABLE_FORMAT,
              PARTITION_KEY,
              PARTITIONED_BY,
              CLUSTERED_BY,
              ZORDER_BY,
              COLUMN_WEIGHTS,
              SORT_ORDER,
              BUCKET_INDEX,
              EVENT_TIME,
              TARGET_FILE_SIZE)
          .map(ConfigOption::key)
          .collect(toSet());

  /** Only these are taken from an entry, so whoever can edit one cannot redirect a job. */
  private static final List<ConfigOption<?>> OF_JOBS =
      List.of(
          MEMORY_LIMIT,
          THREADS,
          WRITE_MODE,
          OVERWRITE_MODE,
          FactoryUtil.SINK_PARALLELISM,
          FactoryUtil.SOURCE_PARALLELISM,
          SourceOptions.SPLIT_SIZE);

  private Declarations() {}

  /** Whether the table itself stores an option. */
  static boolean describesTable(String option) {
    return OF_TABLE.contains(option) || option.startsWith(PROPERTY_PREFIX);
  }

  static boolean isForJobs(String option) {
    return OF_JOBS.stream().anyMatch(known -> known.key().equals(option));
  }

  static CatalogTable of(Entry entry, TableDefinition table) {
    org.apache.flink.table.api.Schema.Builder schema =
        org.apache.flink.table.api.Schema.newBuilder();
    Set<String> derived =
        entry.table().format() == Format.HUDI ? timeColumns(table.layout()) : Set.of();
    for (Field field : table.schema().fields()) {
      if (derived.contains(field.name())) {
        continue;
      }
      LogicalType type =
          FlinkTypes.toFlink(table.key().contains(field.name()) ? field.required() : field);
      schema.column(field.name(), TypeConversions.fromLogicalToDataType(type));
    }
    Map<String, String> options = new TreeMap<>();
    if (!table.key().isEmpty() && table.schema().names().containsAll(table.key())) {
      schema.primaryKey(table.key());
    }
    Layout layout = table.layout();
    options.put(FactoryUtil.CONNECTOR.key(), IDENTIFIER);
    options.put(TABLE_FORMAT.key(), entry.table().format().id());
    options.put(PARTITIONED_BY.key(), spell(layout.partitionedBy().stream()));
    options.put(CLUSTERED_BY.key(), Names.join(layout.clusteredBy()));
    options.put(ZORDER_BY.key(), Names.join(layout.zorderBy()));
    options.put(COLUMN_WEIGHTS.key(), spell(layout.columnWeights().stream()));
    options.put(SORT_ORDER.key(), spell(layout.sortOrder().stream()));
    options.put(BUCKET_INDEX.key(), spell(layout.bucketIndex().stream()));
    options.put(EVENT_TIME.key(), spell(table.eventTime().map(Names::quote).stream()));
    options.put(
        TARGET_FILE_SIZE.key(),
        spell(table.targetFileSize().map(size -> size.bytes() + "B").stream()));
    options.values().removeIf(String::isEmpty);
    for (ConfigOption<?> option : OF_JOBS) {
      Optional.ofNullable(entry.properties().get(STORED + option.key()))
          .ifPresent(value -> options.put(option.key(), value));
    }
    return CatalogTable.newBuilder()
        .schema(schema.build())
        .comment(entry.comment().orElse(null))
        .partitionKeys(layout.partitionKey())
        .options(options)
        .build();
  }

  /** Tarn fills these itself, so an insert must not have to give them. */
  private static Set<String> timeColumns(Layout layout) {
    return layout.partitionedBy().stream()
        .flatMap(
            field ->
                field.transform() instanceof Transform.Time time
                    ? Stream.of(time.grain().toString())
                    : Stream.empty())
        .collect(toSet());
  }

  private static String spell(Stream<?> parts) {
    return parts.map(Object::toString).collect(joining(", "));
  }

  /** Refuses what only Flink's own catalogs can keep. */
  static ResolvedCatalogTable storable(CatalogBaseTable declared) {
    if (!(declared instanceof ResolvedCatalogTable table)) {
      throw unsupported("views", "Use CREATE TEMPORARY VIEW.");
    } else if (!table.getResolvedSchema().getWatermarkSpecs().isEmpty()
        || !table.getResolvedSchema().getColumns().stream().allMatch(Column::isPhysical)) {
      throw unsupported(
          "watermarks or computed columns",
          "Add them in a CREATE TEMPORARY TABLE whose option 'table' names the table.");
    } else if (!table
        .getOptions()
        .getOrDefault(FactoryUtil.CONNECTOR.key(), IDENTIFIER)
        .equals(IDENTIFIER)) {
      throw unsupported("tables of other connectors", "Use CREATE TEMPORARY TABLE.");
    }
    Set<String> others = Set.of(FactoryUtil.CONNECTOR.key(), PATH.key(), KEY.key());
    table
        .getOptions()
        .forEach(
            (key, value) -> {
              if (!others.contains(key) && !describesTable(key)) {
                checkForJobs(key, value);
              }
            });
    return table;
  }

  static void checkForJobs(String key, String value) {
    ConfigOption<?> option =
        OF_JOBS.stream()
            .filter(known -> known.key().equals(key))
            .findFirst()
            .orElseThrow(
                () ->
                    unsupported(
                        "the option '" + key + "'",
                        "Check its spelling, or give it to one statement in an OPTIONS hint."));
    // Flink reads a value, and refuses a bad one, only when it is asked for.
    Configuration.fromMap(Map.of(key, value)).get(option);
  }

  /** The properties that an entry keeps for a declaration. */
  static Map<String, String> stored(Map<String, String> options) {
    return options.entrySet().stream()
        .filter(option -> isForJobs(option.getKey()))
        .collect(toMap(option -> STORED + option.getKey(), Map.Entry::getValue));
  }

  static TarnException unsupported(String what, String advice) {
    return new TarnException(
        ErrorCode.UNSUPPORTED, "Tarn's catalog cannot keep " + what + ". " + advice);
  }
}
