package dev.tarn.iceberg;

import static java.util.stream.Collectors.joining;

import dev.tarn.core.ByteSize;
import dev.tarn.format.TarnProperties;
import dev.tarn.layout.Layout;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** Reads a table's definition from its metadata, and says which properties store one. */
final class Definitions {
  static final String FILE_SIZE = TableProperties.WRITE_TARGET_FILE_SIZE_BYTES;

  /** As long as the bounds that the engine reports. Iceberg's default is 16 characters. */
  private static final String LONG_BOUNDS = "truncate(256)";

  private Definitions() {}

  /** The spec and sort order are the truth, as other engines change them and not the properties. */
  static TableDefinition read(TableMetadata metadata, org.apache.iceberg.Schema schema) {
    Map<String, String> properties = new HashMap<>(metadata.properties());
    properties.remove(BatchIds.CARRIED);
    properties.remove(StreamPositions.PROPERTY);
    List<PartitionField> fields = Partitions.fields(metadata.spec(), schema);
    Layout layout =
        !properties.containsKey(TarnProperties.PARTITIONED_BY)
                && fields.stream().allMatch(field -> field.isIdentity() && !field.isAliased())
            ? Layout.NONE.withPartitionKey(fields.stream().map(PartitionField::column).toList())
            : Layout.NONE.withPartitionedBy(fields);
    layout =
        metadata.sortOrder().isSorted()
            ? layout.withSortOrder(SortOrders.fields(metadata.sortOrder(), schema))
            : layout.withZorderBy(columns(metadata, schema, TarnProperties.ZORDER_BY));
    layout =
        layout.withWeights(
            TarnProperties.weights(
                properties, TarnProperties.names(properties, TarnProperties.ZORDER_BY)));
    List<String> key = columns(metadata, schema, TarnProperties.KEY);
    // What is left of a key would match more rows than it should.
    boolean wholeKey = key.size() == TarnProperties.names(properties, TarnProperties.KEY).size();
    return new TableDefinition(
        Schemas.read(schema),
        layout,
        wholeKey ? key : List.of(),
        columns(metadata, schema, TarnProperties.EVENT_TIME).stream().findFirst(),
        fileSize(properties),
        properties);
  }

  /** Empty unless the property holds a positive number. */
  static Optional<ByteSize> fileSize(Map<String, String> properties) {
    return Optional.ofNullable(properties.get(FILE_SIZE))
        .filter(text -> text.matches("[1-9]\\d{0,17}"))
        .map(text -> new ByteSize(Long.parseLong(text)));
  }

  /** The columns that a property names, following those that another engine has renamed. */
  private static List<String> columns(
      TableMetadata metadata, org.apache.iceberg.Schema schema, String property) {
    List<String> columns = new ArrayList<>();
    for (String name : TarnProperties.names(metadata.properties(), property)) {
      Stream.concat(Stream.of(schema), metadata.schemas().stream())
          .flatMap(version -> Stream.ofNullable(version.asStruct().field(name)))
          .flatMap(field -> Schemas.column(schema, field.fieldId()).stream())
          .findFirst()
          .ifPresent(columns::add);
    }
    return columns;
  }

  /** The properties of a table that goes from one definition to the next. */
  static Map<String, String> properties(Optional<TableDefinition> before, TableDefinition next) {
    Map<String, String> properties =
        new HashMap<>(before.map(TableDefinition::properties).orElse(Map.of()));
    properties.keySet().retainAll(next.properties().keySet());
    if (before.isEmpty()) {
      properties.put(TableProperties.PARQUET_COMPRESSION, "zstd");
      // A short-lived process pays for each manifest that it opens. Iceberg's default is 100.
      properties.put(TableProperties.MANIFEST_MIN_MERGE_COUNT, "20");
    }
    Layout layout = next.layout();
    TarnProperties.putNames(properties, TarnProperties.KEY, next.key());
    TarnProperties.putNames(properties, TarnProperties.ZORDER_BY, layout.zorderBy());
    TarnProperties.putWeights(properties, layout);
    TarnProperties.putNames(
        properties, TarnProperties.EVENT_TIME, next.eventTime().stream().toList());
    properties.remove(TarnProperties.PARTITIONED_BY);
    if (!layout.partitionedBy().isEmpty()) {
      properties.put(
          TarnProperties.PARTITIONED_BY,
          layout.partitionedBy().stream().map(PartitionField::toString).collect(joining(",")));
    }
    next.targetFileSize().ifPresent(size -> properties.put(FILE_SIZE, Long.toString(size.bytes())));
    String mode = distribution(layout);
    if (!mode.equals(distribution(before.map(TableDefinition::layout).orElse(Layout.NONE)))) {
      properties.put(TableProperties.WRITE_DISTRIBUTION_MODE, mode);
    }
    layoutColumns(next)
        .forEach(column -> properties.putIfAbsent(metricsProperty(column), LONG_BOUNDS));
    properties.putAll(given(before, next));
    return properties;
  }

  /** The properties that the user sets with this change. */
  static Map<String, String> given(Optional<TableDefinition> before, TableDefinition next) {
    Map<String, String> given = new TreeMap<>(next.properties());
    before.ifPresent(table -> table.properties().forEach(given::remove));
    return given;
  }

  private static String distribution(Layout layout) {
    if (!layout.sortOrder().isEmpty()) {
      return "range";
    }
    return layout.partitions().isEmpty() ? "none" : "hash";
  }

  /** The columns whose bounds must tell files apart. */
  static Set<String> layoutColumns(TableDefinition definition) {
    Set<String> columns = new LinkedHashSet<>(definition.layout().ordering().columns());
    definition.layout().partitions().forEach(field -> columns.add(field.column()));
    columns.addAll(definition.key());
    definition.eventTime().ifPresent(columns::add);
    return columns;
  }

  static String metricsProperty(String column) {
    return TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + column;
  }
}
