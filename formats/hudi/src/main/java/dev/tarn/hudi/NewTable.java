package dev.tarn.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.storage.Lock;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A table that is yet to be written. It appears whole, with its properties file, as its first write
 * lands.
 */
final class NewTable {
  /** What every table that Tarn makes has. */
  static final Map<String, String> FIXED =
      Map.ofEntries(
          Map.entry(TableConfig.VERSION, "9"),
          Map.entry(TableConfig.INITIAL_VERSION, "9"),
          Map.entry("hoodie.table.format", "native"),
          Map.entry(TableConfig.BASE_FORMAT, "PARQUET"),
          Map.entry(TableConfig.META_FIELDS, "true"),
          Map.entry(TableConfig.HIVE_STYLE, "true"),
          Map.entry(TableConfig.DROP_PARTITION_COLUMNS, "false"),
          Map.entry(TableConfig.TIME_ZONE, "UTC"),
          Map.entry(TableConfig.LAYOUT_VERSION, "2"),
          Map.entry(TableConfig.TIMELINE_PATH, "timeline"),
          Map.entry(TableConfig.HISTORY_PATH, "history"),
          Map.entry(TableConfig.ARCHIVE_FOLDER, "history"));

  private final TableFolder table;
  private final TableConfig config;
  private final HudiSnapshot snapshot;

  NewTable(TableFolder table, TableDefinition definition) {
    this.table = table;
    this.config = config(table.root(), definition);
    this.snapshot =
        table.writing(
            () ->
                new HudiSnapshot(
                    table, config, new Cut(Timeline.empty(table, config), Optional.empty())));
  }

  static String tableName(String folderName) {
    return HudiFormat.avroName(folderName.replaceAll("\\W", "_"));
  }

  private static TableConfig config(Location root, TableDefinition definition) {
    Map<String, String> values = new HashMap<>(definition.properties());
    values.putAll(FIXED);
    values.putAll(Definitions.implied(definition));
    values.compute(
        TableConfig.TYPE,
        (key, type) ->
            type == null || type.isEmpty()
                ? TableConfig.COPY_ON_WRITE
                : type.toUpperCase(Locale.ROOT));
    Definitions.clusterInline(values, definition.layout());
    Definitions.keepNullElements(values, definition.schema().fields());
    List<PartitionField> partitions = Definitions.partitionFields(definition.layout());
    if (!partitions.isEmpty() && !definition.key().isEmpty()) {
      // A key is unique across partitions, so Spark too must look for it in all of them.
      values.putIfAbsent(TableConfig.INDEX_TYPE, "GLOBAL_SIMPLE");
    }
    List<Field> grains =
        partitions.stream()
            .filter(field -> !field.isIdentity())
            .map(field -> Field.of(field.name(), DataType.Primitive.INT))
            .toList();
    String name = values.computeIfAbsent(TableConfig.NAME, key -> tableName(root.name()));
    values.put(
        TableConfig.CREATE_SCHEMA,
        AvroSchemas.create(name, definition.schema().plus(grains).fields()).toString());
    values.put(
        TableConfig.INDEXES,
        MetadataTable.COLUMN_STATS
            + ","
            + MetadataTable.FILES
            + (partitions.isEmpty() ? "" : "," + MetadataTable.PARTITION_STATS));
    values.put(TableConfig.INDEXES_INFLIGHT, "");
    values.put(TableConfig.INDEX_DEFINITIONS, StatsIndex.PATH);
    return new TableConfig(values);
  }

  HudiSnapshot snapshot() {
    return snapshot;
  }

  /** What a maker does first, while no other can take its draft for a dead one's. */
  interface FirstStep<T> {
    /** The table is another maker's unless {@code ours}. */
    T run(boolean ours) throws IOException;
  }

  /** Writes the empty table with a draft of its properties, unless another maker was first. */
  <T> T draft(FirstStep<T> step) throws IOException {
    try (Lock lock =
        table.storage().lock(table.root().resolve(".tarn/hudi-create.lock"), WriteLock.PATIENCE)) {
      if (table.holdsTable() || joinsLiveMaker()) {
        return step.run(false);
      }
      requireNoHistory();
      // An earlier maker may have died, with another definition.
      table.storage().delete(table.propertiesDraft());
      for (String left : List.of("metadata", ".index_defs", ".bucket_index")) {
        table.storage().deleteTree(table.meta(left));
      }
      layFolders(table, config);
      StatsIndex.of(snapshot.definition()).write(table, config);
      writeBucketRules();
      MetadataTable.create(table, config);
      lock.requireHeld();
      table.storage().put(table.propertiesDraft(), config.bytes());
      return step.run(true);
    }
  }

  /** Publishes the table of a first load that is still running, and rolls back one that died. */
  private boolean joinsLiveMaker() throws IOException {
    if (!table.storage().exists(table.propertiesDraft())) {
      return table.holdsTable();
    }
    try (WriteLock lock = WriteLock.acquire(table)) {
      if (!lock.timeline().pending().isEmpty() && lock.timeline().commits().isEmpty()) {
        lock.publishDraft();
      }
      return table.holdsTable();
    }
  }

  private void requireNoHistory() {
    if (Stream.of("", config.timelinePath())
        .flatMap(folder -> table.storage().list(table.meta(folder)).stream())
        .anyMatch(name -> Event.parse(name).isPresent())) {
      throw new TarnException(
          ErrorCode.TABLE_DAMAGED,
          table.root()
              + " has a Hudi timeline but no hoodie.properties. Restore that file, or choose another folder.");
    }
  }

  /** Makes the folders that Hudi expects. */
  static void layFolders(TableFolder table, TableConfig config) throws IOException {
    for (String folder :
        List.of(
            config.historyPath(),
            ".temp",
            ".schema",
            ".aux/.bootstrap/.fileids",
            ".aux/.bootstrap/.partitions")) {
      table.storage().makeFolder(table.meta(folder));
    }
  }

  /** Spark takes the counts by partition from this file, not from the properties. */
  private void writeBucketRules() throws IOException {
    String rules = config.get(TableConfig.BUCKET_RULES);
    if (!rules.isEmpty()) {
      String first = "00000000000000";
      ObjectNode json =
          JsonNodeFactory.instance
              .objectNode()
              .put("expressions", rules)
              .put("defaultBucketNumber", Integer.parseInt(config.get(TableConfig.BUCKET_COUNT)))
              .put("rule", "regex")
              .put("version", 1)
              .put("instant", first);
      table
          .storage()
          .put(
              table.meta(HudiBuckets.RULES_FOLDER).resolve(first + ".hashing_config"),
              json.toString().getBytes(UTF_8));
    }
  }
}
