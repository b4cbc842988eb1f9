package dev.tarn.hudi;

import static java.util.stream.Collectors.joining;

import dev.tarn.core.ByteSize;
import dev.tarn.format.TarnProperties;
import dev.tarn.layout.BucketIndex;
import dev.tarn.layout.Layout;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.layout.Transform;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Keeps a table's definition in hoodie.properties, under Hudi's own names where it has any. */
final class Definitions {
  /** Hudi changes these on its own, so they are no part of what the table is. */
  private static final Set<String> BOOKKEEPING =
      Set.of(
          TableConfig.CHECKSUM,
          TableConfig.CREATE_SCHEMA,
          TableConfig.INDEXES,
          TableConfig.INDEXES_INFLIGHT,
          TableConfig.INDEX_DEFINITIONS);

  private Definitions() {}

  static TableDefinition read(TableConfig config, Schema schema) {
    Layout layout = Layout.NONE;
    String transforms = config.get(TarnProperties.PARTITIONED_BY);
    if (!transforms.isEmpty()) {
      layout =
          layout.withPartitionedBy(
              Names.split(transforms).stream().map(PartitionField::parse).toList());
    } else if (KeyGenerator.of(config) == KeyGenerator.OTHER) {
      layout =
          layout.withPartitionedBy(
              config.partitionColumns().stream().map(PartitionPaths::opaque).toList());
    } else {
      layout = layout.withPartitionKey(config.partitionColumns());
    }
    if (followsCurve(config)) {
      layout =
          layout.withZorderBy(
              config.list(TableConfig.CLUSTER_COLUMNS).stream()
                  .flatMap(column -> schema.find(column).stream())
                  .map(Field::name)
                  .toList());
      layout = layout.withWeights(TarnProperties.weights(config.values(), layout.zorderBy()));
    }
    if (config.is(TableConfig.INDEX_TYPE, "BUCKET")
        && !config.get(TableConfig.BUCKET_COUNT).isEmpty()) {
      String field =
          config
              .values()
              .getOrDefault(TableConfig.BUCKET_FIELD, config.get(TableConfig.KEY_FIELDS));
      layout =
          layout.withBucketIndex(
              Optional.of(
                  new BucketIndex(field, Integer.parseInt(config.get(TableConfig.BUCKET_COUNT)))));
    }
    Map<String, String> properties = new HashMap<>(config.values());
    properties.keySet().removeAll(BOOKKEEPING);
    return new TableDefinition(
        schema,
        layout,
        config.list(TableConfig.KEY_FIELDS),
        config.orderingColumns().stream().findFirst().flatMap(schema::find).map(Field::name),
        Optional.ofNullable(properties.get(TarnProperties.TARGET_FILE_SIZE)).map(ByteSize::parse),
        properties);
  }

  static boolean followsCurve(TableConfig config) {
    return Set.of("z-order", "zorder", "hilbert")
        .contains(Names.fold(config.get(TableConfig.CLUSTER_CURVE)));
  }

  /** The partition fields as files carry them: a time transform is a column such as {@code day}. */
  static List<PartitionField> partitionFields(Layout layout) {
    return layout.partitions().stream()
        .map(
            field ->
                field.transform() instanceof Transform.Time time
                    ? new PartitionField(
                        new Transform.Calendar(time.grain()),
                        field.column(),
                        time.grain().toString())
                    : field)
        .toList();
  }

  /** The properties that follow from a new table's key, event time and layout. */
  static Map<String, String> implied(TableDefinition definition) {
    Layout layout = definition.layout();
    List<String> partitions = partitionFields(layout).stream().map(PartitionField::name).toList();
    Map<String, String> properties = new HashMap<>(adjustable(definition));
    properties.put(
        TableConfig.KEY_GENERATOR,
        KeyGenerator.inferred(definition.key().size(), partitions.size()).name());
    // Only text needs escaping, and with it on, Spark fails to compare a null partition.
    boolean hasText =
        partitions.stream()
            .flatMap(name -> definition.schema().find(name).stream())
            .anyMatch(column -> column.type() == DataType.Primitive.STRING);
    properties.put(TableConfig.URL_ENCODE, Boolean.toString(hasText));
    properties.put(TableConfig.KEY_FIELDS, String.join(",", definition.key()));
    properties.put(TableConfig.PARTITION_FIELDS, String.join(",", partitions));
    properties.put(
        TarnProperties.PARTITIONED_BY,
        layout.partitionedBy().stream().map(PartitionField::toString).collect(joining(",")));
    properties.put(TableConfig.ORDERING_FIELDS, definition.eventTime().orElse(""));
    properties.put(
        TableConfig.MERGE_MODE,
        definition.eventTime().isPresent() ? "EVENT_TIME_ORDERING" : "COMMIT_TIME_ORDERING");
    layout
        .bucketIndex()
        .ifPresent(
            index -> {
              properties.put(TableConfig.INDEX_TYPE, "BUCKET");
              properties.put(TableConfig.BUCKET_ENGINE, "SIMPLE");
              properties.put(TableConfig.BUCKET_FIELD, index.field());
              properties.put(TableConfig.BUCKET_COUNT, Integer.toString(index.buckets()));
            });
    properties.values().removeIf(String::isEmpty);
    return properties;
  }

  /** The implied properties that an existing table can change. */
  static Map<String, String> adjustable(TableDefinition definition) {
    Map<String, String> properties = new HashMap<>();
    if (!definition.layout().zorderBy().isEmpty()) {
      properties.put(TableConfig.CLUSTER_COLUMNS, String.join(",", definition.layout().zorderBy()));
      properties.put(TableConfig.CLUSTER_CURVE, "z-order");
      TarnProperties.putWeights(properties, definition.layout());
    }
    definition
        .targetFileSize()
        .ifPresent(
            size -> properties.put(TarnProperties.TARGET_FILE_SIZE, Long.toString(size.bytes())));
    return properties;
  }

  /** Hudi cannot cluster a table with a simple bucket index, and fails a write that asks it to. */
  static void clusterInline(Map<String, String> properties, Layout layout) {
    if (!layout.zorderBy().isEmpty() && layout.bucketIndex().isEmpty()) {
      properties.putIfAbsent(TableConfig.CLUSTER_INLINE, "true");
    }
  }

  /**
   * Spark's default writer for Hudi cannot write a null inside a list, and then drops the whole
   * update without an error. This merger makes it use its own Parquet writer.
   */
  static void keepNullElements(Map<String, String> properties, List<Field> columns) {
    if (columns.stream().anyMatch(Definitions::hasNullableElement)) {
      properties.putIfAbsent(TableConfig.MERGER, "org.apache.hudi.DefaultSparkRecordMerger");
    }
  }

  private static boolean hasNullableElement(Field field) {
    return (field.type() instanceof DataType.ListOf list && list.element().nullable())
        || field.type().children().stream().anyMatch(Definitions::hasNullableElement);
  }

  static TableConfig altered(TableConfig config, TableDefinition before, TableDefinition next) {
    Map<String, String> properties = new HashMap<>(config.values());
    // A new table's first definition lacks what Hudi and Tarn added, so those always stay.
    properties
        .keySet()
        .removeIf(
            name ->
                !name.matches("(?s)(hoodie|tarn)\\..*") && !next.properties().containsKey(name));
    properties.putAll(next.properties());
    Map<String, String> wanted = adjustable(next);
    if (next.layout().zorderBy().equals(before.layout().zorderBy())) {
      wanted.keySet().retainAll(Set.of(TarnProperties.TARGET_FILE_SIZE));
    } else {
      properties.keySet().removeAll(Set.of(TableConfig.CLUSTER_COLUMNS, TableConfig.CLUSTER_CURVE));
      if (next.layout().zorderBy().isEmpty()) {
        properties.remove(TableConfig.CLUSTER_INLINE);
      }
      clusterInline(properties, next.layout());
    }
    properties.putAll(wanted);
    TarnProperties.putWeights(properties, next.layout());
    keepNullElements(
        properties,
        next.schema().fields().stream()
            .filter(column -> !before.schema().fields().contains(column))
            .toList());
    return new TableConfig(properties);
  }
}
