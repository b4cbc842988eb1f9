package dev.tarn.flink;

import dev.tarn.TableOptions;
import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.TarnException;
import dev.tarn.schema.Names;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.factories.FactoryUtil;

/** The options of {@code 'connector' = 'tarn'}. Layouts are spelled as on the command line. */
public final class ConnectorOptions {
  /** The value of the option {@code connector}. */
  public static final String IDENTIFIER = "tarn";

  /** Starts the options that set the format's own table properties. */
  public static final String PROPERTY_PREFIX = "property.";

  /** What a row does to a stored row with its key. */
  public enum WriteMode {
    APPEND,
    UPSERT
  }

  /** What {@code INSERT OVERWRITE} replaces. */
  public enum OverwriteMode {
    /** Those that get rows; all rows of a table without partitions. */
    PARTITIONS,
    TABLE
  }

  public static final ConfigOption<String> PATH = text("path", "The table's folder or address.");
  public static final ConfigOption<String> TABLE = text("table", "Its name in Tarn's catalog.");
  public static final ConfigOption<String> CATALOG =
      text("catalog", "The JDBC URL or server of that catalog.");
  public static final ConfigOption<String> WAREHOUSE =
      text("warehouse", "The folder for new named tables.");
  public static final ConfigOption<String> HOME =
      text("home", "The folder for scratch space and the embedded catalog.");
  public static final ConfigOption<String> MEMORY_LIMIT =
      ConfigOptions.key("memory-limit")
          .stringType()
          .defaultValue("512MB")
          .withDescription("The engine's memory in each subtask, outside the Java heap.");
  public static final ConfigOption<Integer> THREADS =
      ConfigOptions.key("threads")
          .intType()
          .defaultValue(1)
          .withDescription("The engine's threads in each subtask.");

  public static final ConfigOption<Format> TABLE_FORMAT =
      ConfigOptions.key("table-format")
          .enumType(Format.class)
          .noDefaultValue()
          .withDescription("The format of a new table; Iceberg unless given.");
  public static final ConfigOption<String> PARTITION_KEY =
      text("partition-key", "Columns whose values partition the table.");
  public static final ConfigOption<String> PARTITIONED_BY =
      text("partitioned-by", "Transforms that partition it, such as day(ts), bucket(16, id).");
  public static final ConfigOption<String> CLUSTERED_BY =
      text("clustered-by", "The columns of Delta's liquid clustering.");
  public static final ConfigOption<String> ZORDER_BY =
      text("zorder-by", "The columns of a z-order.");
  public static final ConfigOption<String> COLUMN_WEIGHTS =
      text("column-weights", "How much each clustering column counts.");
  public static final ConfigOption<String> SORT_ORDER =
      text("sort-order", "A sort order, such as id, ts desc.");
  public static final ConfigOption<String> BUCKET_INDEX =
      text("bucket-index", "Hudi's bucket index, such as id:16.");
  public static final ConfigOption<String> KEY =
      text("key", "The key's columns, where no PRIMARY KEY is declared.");
  public static final ConfigOption<String> EVENT_TIME =
      text("event-time", "The column whose newest value wins an upsert.");
  public static final ConfigOption<String> TARGET_FILE_SIZE =
      text("target-file-size", "The size that files aim for.");

  public static final ConfigOption<WriteMode> WRITE_MODE =
      ConfigOptions.key("write-mode")
          .enumType(WriteMode.class)
          .noDefaultValue()
          .withDescription("Upsert where there is a key, and otherwise append, unless given.");
  public static final ConfigOption<OverwriteMode> OVERWRITE_MODE =
      ConfigOptions.key("overwrite-mode")
          .enumType(OverwriteMode.class)
          .defaultValue(OverwriteMode.PARTITIONS)
          .withDescription("What INSERT OVERWRITE replaces.");
  public static final ConfigOption<Boolean> ALLOW_REPLAY =
      ConfigOptions.key("sink.allow-replay")
          .booleanType()
          .defaultValue(false)
          .withDescription("Appends on from state that is older than the job's last commit.");
  public static final ConfigOption<String> UID =
      text("sink.uid", "Names the sink's state, so that a changed job finds it in a savepoint.");

  static final Set<ConfigOption<?>> ALL =
      Set.of(
          PATH,
          TABLE,
          CATALOG,
          WAREHOUSE,
          HOME,
          MEMORY_LIMIT,
          THREADS,
          TABLE_FORMAT,
          PARTITION_KEY,
          PARTITIONED_BY,
          CLUSTERED_BY,
          ZORDER_BY,
          COLUMN_WEIGHTS,
          SORT_ORDER,
          BUCKET_INDEX,
          KEY,
          EVENT_TIME,
          TARGET_FILE_SIZE,
          WRITE_MODE,
          OVERWRITE_MODE,
          ALLOW_REPLAY,
          UID,
          FactoryUtil.SINK_PARALLELISM);

  private ConnectorOptions() {}

  private static ConfigOption<String> text(String key, String description) {
    return ConfigOptions.key(key).stringType().noDefaultValue().withDescription(description);
  }

  /**
   * The table that a declaration describes.
   *
   * @param primaryKey the columns of its PRIMARY KEY clause, if any
   * @param partitionColumns those of its PARTITIONED BY clause
   */
  public static TableOptions tableOptions(
      Map<String, String> options, List<String> primaryKey, List<String> partitionColumns) {
    Configuration given = Configuration.fromMap(options);
    TableOptions table =
        new TableOptions()
            .key(either(given, KEY, primaryKey, "PRIMARY KEY"))
            .partitionKey(either(given, PARTITION_KEY, partitionColumns, "PARTITIONED BY"));
    given.getOptional(TABLE_FORMAT).ifPresent(table::format);
    given.getOptional(PARTITIONED_BY).ifPresent(text -> table.partitionedBy(parts(text)));
    given.getOptional(CLUSTERED_BY).ifPresent(text -> table.clusteredBy(names(text)));
    given.getOptional(ZORDER_BY).ifPresent(text -> table.zorderBy(names(text)));
    given.getOptional(SORT_ORDER).ifPresent(text -> table.sortOrder(parts(text)));
    given.getOptional(COLUMN_WEIGHTS).ifPresent(text -> table.columnWeights(parts(text)));
    given.getOptional(BUCKET_INDEX).ifPresent(table::bucketIndex);
    given.getOptional(EVENT_TIME).map(Names::unquote).ifPresent(table::eventTime);
    given.getOptional(TARGET_FILE_SIZE).map(ByteSize::parse).ifPresent(table::targetFileSize);
    options.forEach(
        (name, value) -> {
          if (name.startsWith(PROPERTY_PREFIX)) {
            table.property(name.substring(PROPERTY_PREFIX.length()), value);
          }
        });
    return table;
  }

  private static String[] either(
      Configuration given, ConfigOption<String> option, List<String> declared, String clause) {
    List<String> columns = given.getOptional(option).map(Names::parseList).orElse(declared);
    if (!declared.isEmpty() && !columns.equals(declared)) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "the option '" + option.key() + "' contradicts " + clause + ". Leave one of them out.");
    }
    return columns.toArray(String[]::new);
  }

  private static String[] parts(String text) {
    return Names.split(text).toArray(String[]::new);
  }

  private static String[] names(String text) {
    return Names.parseList(text).toArray(String[]::new);
  }
}
