package dev.tarn.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.TarnProperties;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** The content of hoodie.properties. */
record TableConfig(Map<String, String> values) {
  static final String NAME = "hoodie.table.name";
  static final String DATABASE = "hoodie.database.name";
  static final String TYPE = "hoodie.table.type";
  static final String VERSION = "hoodie.table.version";
  static final String INITIAL_VERSION = "hoodie.table.initial.version";
  static final String CHECKSUM = "hoodie.table.checksum";
  static final String CREATE_SCHEMA = "hoodie.table.create.schema";
  static final String KEY_FIELDS = "hoodie.table.recordkey.fields";
  static final String KEY_GENERATOR = "hoodie.table.keygenerator.type";
  static final String KEY_GENERATOR_CLASS = "hoodie.table.keygenerator.class";
  static final String PARTITION_FIELDS = "hoodie.table.partition.fields";
  static final String ORDERING_FIELDS = "hoodie.table.ordering.fields";
  static final String MERGE_MODE = "hoodie.record.merge.mode";
  static final String META_FIELDS = "hoodie.populate.meta.fields";
  static final String HIVE_STYLE = "hoodie.datasource.write.hive_style_partitioning";
  static final String URL_ENCODE = "hoodie.datasource.write.partitionpath.urlencode";
  static final String DROP_PARTITION_COLUMNS = "hoodie.datasource.write.drop.partition.columns";
  static final String BASE_FORMAT = "hoodie.table.base.file.format";
  static final String TIME_ZONE = "hoodie.table.timeline.timezone";
  static final String LAYOUT_VERSION = "hoodie.timeline.layout.version";
  static final String TIMELINE_PATH = "hoodie.timeline.path";
  static final String HISTORY_PATH = "hoodie.timeline.history.path";
  static final String ARCHIVE_FOLDER = "hoodie.archivelog.folder";
  static final String PAYLOAD = "hoodie.compaction.payload.class";
  static final String INDEXES = "hoodie.table.metadata.partitions";
  static final String INDEXES_INFLIGHT = "hoodie.table.metadata.partitions.inflight";
  static final String INDEX_DEFINITIONS = "hoodie.table.index.defs.path";
  static final String INDEX_TYPE = "hoodie.index.type";
  static final String BUCKET_ENGINE = "hoodie.index.bucket.engine";
  static final String BUCKET_FIELD = "hoodie.bucket.index.hash.field";
  static final String BUCKET_COUNT = "hoodie.bucket.index.num.buckets";
  static final String BUCKET_RULES = "hoodie.bucket.index.partition.expressions";
  static final String BUCKET_RULE_TYPE = "hoodie.bucket.index.partition.rule.type";
  static final String CLUSTER_INLINE = "hoodie.clustering.inline";
  static final String CLUSTER_COLUMNS = "hoodie.clustering.plan.strategy.sort.columns";
  static final String CLUSTER_CURVE = "hoodie.layout.optimize.strategy";

  /** The older name: Spark's MERGE sets the newer one, and fails if the table has it too. */
  static final String MERGER = "hoodie.datasource.write.record.merger.impls";

  static final String MERGE_ON_READ = "MERGE_ON_READ";
  static final String COPY_ON_WRITE = "COPY_ON_WRITE";

  /** Which of two rows with one key stays. */
  enum MergeRule {
    LAST_WRITTEN,
    ORDERING_COLUMNS,
    CUSTOM
  }

  TableConfig {
    values = Map.copyOf(values);
  }

  /** Hudi updates the file by way of a backup, which is the whole one while it exists. */
  static TableConfig read(TableFolder table) throws IOException {
    Optional<TableConfig> main = load(table, table.properties());
    if (main.filter(TableConfig::looksWhole).isPresent()) {
      return main.get();
    }
    Optional<TableConfig> backup = load(table, table.propertiesBackup());
    if (backup.filter(TableConfig::isSound).isPresent()) {
      return backup.get();
    }
    Optional<TableConfig> draft =
        table.isNew() && main.isEmpty() ? load(table, table.propertiesDraft()) : Optional.empty();
    if (draft.isPresent()) {
      return draft.get();
    }
    // An update may have ended between the reads.
    main = load(table, table.properties());
    if (main.isEmpty() && backup.isEmpty()) {
      throw new TarnException(
          ErrorCode.TABLE_NOT_FOUND,
          "there is no Hudi table at " + table.root() + ". Check the path.");
    }
    return main.filter(TableConfig::isSound)
        .orElseThrow(
            () ->
                new TarnException(
                    ErrorCode.TABLE_DAMAGED,
                    table.properties()
                        + " lacks the table's name or fails its checksum, and has no sound backup. Restore the file."));
  }

  private static Optional<TableConfig> load(TableFolder table, Location file) throws IOException {
    Optional<byte[]> text = table.read(file);
    if (text.isEmpty()) {
      return Optional.empty();
    }
    Properties properties = new Properties();
    try {
      properties.load(new ByteArrayInputStream(text.get()));
    } catch (IllegalArgumentException e) {
      // It was cut inside an escape.
      properties.clear();
    }
    Map<String, String> values = new HashMap<>();
    properties.forEach((key, value) -> values.put((String) key, (String) value));
    return Optional.of(new TableConfig(values));
  }

  private boolean isSound() {
    return values.containsKey(NAME) && (!values.containsKey(CHECKSUM) || is(CHECKSUM, checksum()));
  }

  /** The checksum covers only the names, so a file that was cut short may pass it. */
  private boolean looksWhole() {
    return isSound()
        && Stream.of(TYPE, VERSION, LAYOUT_VERSION).noneMatch(key -> get(key).isEmpty())
        && (values.containsKey(CHECKSUM) || get(VERSION).matches("[0-3]"));
  }

  private String checksum() {
    CRC32 checksum = new CRC32();
    checksum.update((get(DATABASE) + "." + get(NAME)).getBytes(UTF_8));
    return Long.toString(checksum.getValue());
  }

  /** Replaces the file in one step, where the library would delete it first. */
  void write(TableFolder table) throws IOException {
    table.storage().put(table.properties(), bytes());
  }

  byte[] bytes() throws IOException {
    Properties properties = new Properties();
    properties.putAll(values);
    properties.put(CHECKSUM, checksum());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    properties.store(bytes, null);
    return bytes.toByteArray();
  }

  /** Empty when the property is not set. */
  String get(String key) {
    return values.getOrDefault(key, "");
  }

  boolean is(String key, String value) {
    return get(key).equalsIgnoreCase(value);
  }

  List<String> list(String key) {
    return Arrays.stream(get(key).split(","))
        .map(String::strip)
        .filter(part -> !part.isEmpty())
        .toList();
  }

  int version() {
    return Integer.parseInt(values.getOrDefault(VERSION, "0"));
  }

  boolean storesCompletionTimes() {
    return is(LAYOUT_VERSION, "2");
  }

  String timelinePath() {
    return storesCompletionTimes() ? values.getOrDefault(TIMELINE_PATH, "timeline") : "";
  }

  String historyPath() {
    return storesCompletionTimes()
        ? timelinePath() + "/" + values.getOrDefault(HISTORY_PATH, "history")
        : values.getOrDefault(ARCHIVE_FOLDER, "archived");
  }

  ZoneId zone() {
    return is(TIME_ZONE, "UTC") ? ZoneOffset.UTC : ZoneId.systemDefault();
  }

  /** The action of a write that replaces no file group. */
  String writeAction() {
    return is(TYPE, MERGE_ON_READ) ? Event.DELTA_COMMIT : Event.COMMIT;
  }

  /**
   * Spark SQL logs an UPDATE or DELETE to the file group in which its cached listing has the row,
   * and commits even if that group has been replaced. On copy-on-write it fails instead.
   */
  boolean pinsRows() {
    return is(TYPE, MERGE_ON_READ) && !is(TarnProperties.MERGE_FILE_GROUPS, "true");
  }

  boolean hasMetaColumns() {
    return !is(META_FIELDS, "false");
  }

  boolean dropsPartitionColumns() {
    return is(DROP_PARTITION_COLUMNS, "true") && !partitionColumns().isEmpty();
  }

  boolean hasIndex(String index) {
    return list(INDEXES).contains(index);
  }

  List<String> partitionColumns() {
    return list(PARTITION_FIELDS).stream().map(field -> field.split(":")[0]).toList();
  }

  /** How two rows with one key are merged. Before version 8 a payload class stands for the rule. */
  MergeRule mergeRule() {
    String rule = get(MERGE_MODE).isEmpty() ? get(PAYLOAD) : get(MERGE_MODE);
    return switch (rule.replace("org.apache.hudi.common.model.", "")) {
      case "COMMIT_TIME_ORDERING", "OverwriteWithLatestAvroPayload" -> MergeRule.LAST_WRITTEN;
      case "", "EVENT_TIME_ORDERING", "DefaultHoodieRecordPayload", "EventTimeAvroPayload" ->
          MergeRule.ORDERING_COLUMNS;
      default -> MergeRule.CUSTOM;
    };
  }

  List<String> orderingColumns() {
    if (mergeRule() == MergeRule.LAST_WRITTEN) {
      return List.of();
    }
    return list(
        values.containsKey(ORDERING_FIELDS) ? ORDERING_FIELDS : "hoodie.table.precombine.field");
  }
}
