package dev.tarn.hudi;

import dev.tarn.format.Limitation;
import dev.tarn.format.Limitation.Blocks;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds what another engine's table uses that Tarn could not keep right. */
final class Limitations {

  private final HudiSnapshot snapshot;
  private final TableConfig config;
  private final List<Limitation> found = new ArrayList<>();

  private Limitations(HudiSnapshot snapshot) {
    this.snapshot = snapshot;
    this.config = snapshot.config();
  }

  static List<Limitation> of(HudiSnapshot snapshot) throws IOException {
    Limitations limitations = new Limitations(snapshot);
    limitations.ofFiles();
    limitations.ofIndexes();
    limitations.ofKeys();
    limitations.ofBuckets();
    return List.copyOf(limitations.found);
  }

  private void add(boolean used, String feature, Blocks blocks) {
    if (used) {
      found.add(new Limitation(feature, blocks));
    }
  }

  private boolean isOtherThan(String key, String usual) {
    return !config.get(key).isEmpty() && !config.is(key, usual);
  }

  private void ofFiles() throws IOException {
    int version = config.version();
    add(version > 9, "table version " + version, Blocks.READING);
    add(version < 5, "table version " + version, Blocks.WRITING);
    add(
        version == 5 && config.hasIndex(MetadataTable.FILES),
        "a metadata table of version 5",
        Blocks.WRITING);
    add(
        isOtherThan(TableConfig.BASE_FORMAT, "PARQUET")
            || config.is("hoodie.table.multiple.base.file.formats.enable", "true"),
        "base files other than Parquet",
        Blocks.READING);
    add(isOtherThan("hoodie.table.format", "native"), "another format's timeline", Blocks.READING);
    add(!config.get("hoodie.bootstrap.base.path").isEmpty(), "bootstrapped files", Blocks.READING);
    add(
        config.dropsPartitionColumns(),
        "files without their partition columns",
        snapshot.paths().isWritable() ? Blocks.CHANGING_ROWS : Blocks.READING);
    add(
        !SchemaHistory.matchesByName(snapshot),
        "columns that were renamed or given another type",
        Blocks.READING);
    add(
        SchemaHistory.mislabelledTimes(snapshot),
        "timestamps whose unit has changed",
        Blocks.READING);
    add(
        snapshot.cut().timeline().pending().stream()
            .anyMatch(event -> event.action().equals("restore")),
        "a restore that has not finished",
        Blocks.READING);

    add(config.is("hoodie.table.cdc.enabled", "true"), "change data capture", Blocks.CHANGING_ROWS);
    add(
        !snapshot.paths().isWritable(),
        "partition paths that Tarn cannot derive",
        Blocks.CHANGING_ROWS);
    AvroSchemas.readOnlyTypes(snapshot.avro())
        .forEach(type -> add(true, "the type " + type, Blocks.WRITING));
    for (Field column : snapshot.definition().schema().fields()) {
      add(
          column.name().startsWith(AvroSchemas.RESERVED_PREFIX),
          "the column " + column.name(),
          column.name().equals(AvroSchemas.DELETE_MARK) ? Blocks.CHANGING_ROWS : Blocks.WRITING);
      add(
          !AvroSchemas.storable(column).equals(column),
          "nested decimals of under 38 digits in " + column.name(),
          Blocks.WRITING);
      add(
          isForeign(column.type()),
          "the type " + column.type() + " in " + column.name(),
          Blocks.READING);
    }
  }

  private static boolean isForeign(DataType type) {
    return type instanceof DataType.Foreign
        || type.children().stream().anyMatch(child -> isForeign(child.type()));
  }

  private void ofIndexes() throws IOException {
    for (Index index : Index.all(snapshot.table(), config)) {
      String feature = "the metadata index " + index.name();
      add(
          !index.isKnown() || (index.holdsKeys() && !config.hasMetaColumns()),
          feature,
          Blocks.WRITING);
      add(
          !KeyEntries.followsChanges(index, snapshot.definition().schema()),
          feature,
          Blocks.CHANGING_ROWS);
    }
    add(
        !config.list(TableConfig.INDEXES_INFLIGHT).isEmpty(),
        "a metadata index that is still being built",
        Blocks.WRITING);
    add(
        MetadataTable.isBehind(snapshot),
        "a metadata table that lacks some of its commits",
        Blocks.WRITING);
    if (config.hasIndex(MetadataTable.COLUMN_STATS)) {
      StatsIndex index = StatsIndex.read(snapshot.table(), config);
      Schema schema = snapshot.definition().schema();
      Set<String> leaves = StatsIndex.paths(schema).keySet();

      add(
          index.columns().stream()
              .anyMatch(
                  name ->
                      !leaves.contains(name)
                          && name.contains(".")
                          && schema.find(name.split("\\.")[0]).isPresent()),
          "statistics of values in lists or maps",
          Blocks.WRITING);
    }
  }

  private void ofKeys() {
    KeyGenerator generator = KeyGenerator.of(config);
    TableDefinition definition = snapshot.definition();
    add(
        generator == KeyGenerator.OTHER,
        "a key generator that Tarn does not have",
        Blocks.CHANGING_ROWS);
    add(
        KeySpelling.isInDoubt(config)
            && (definition.layout().bucketIndex().isPresent() || snapshot.cut().last().isEmpty()),
        "a complex key of one column, which has two spellings",
        Blocks.CHANGING_ROWS);
    for (String column : definition.key()) {
      Optional<DataType> type = definition.schema().find(column).map(Field::type);
      add(
          type.filter(KeyGenerator::spells).isEmpty()
              || (type.get().isTimestamp()
                  && config.is(
                      "hoodie.datasource.write.keygenerator.consistent.logical.timestamp.enabled",
                      "true")),
          "a key, " + column + ", whose spelling Tarn cannot repeat",
          Blocks.CHANGING_ROWS);
    }
    add(
        config.mergeRule() == TableConfig.MergeRule.CUSTOM
            || !config.get("hoodie.table.partial.update.mode").isEmpty()
            || config.orderingColumns().size() != definition.eventTime().stream().count(),
        "its own rule for merging rows",
        Blocks.REMOVING_ROWS);
  }

  private void ofBuckets() {
    TableFolder table = snapshot.table();
    long rules =
        table.storage().list(table.meta(HudiBuckets.RULES_FOLDER)).stream()
            .filter(name -> name.endsWith(".hashing_config"))
            .count();
    add(
        rules > (config.get(TableConfig.BUCKET_RULES).isEmpty() ? 0 : 1),
        "bucket counts that another engine has set",
        Blocks.CHANGING_ROWS);
    add(
        isOtherThan(TableConfig.BUCKET_ENGINE, "SIMPLE")
            || table.storage().exists(table.meta(".bucket_index/consistent_hashing_metadata")),
        "a bucket index with consistent hashing",
        Blocks.WRITING);
    add(
        snapshot.hasUnknownBuckets(),
        "a bucket index whose settings are not stored in the table",
        Blocks.CHANGING_ROWS);
  }
}
