package dev.tarn.architect;

import dev.tarn.format.TarnProperties;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The options of the formats' own sinks. */
final class StockOptions {
  private static final Pattern HADOOP_TABLE =
      Pattern.compile("(\\w+://[^/]*+(?:/.*)?)/([^/:$#.]+)/([^/:$#.]+)");

  /** The sink does not read all of these back from the table. */
  private static final List<String> HUDI_FOLDER_STYLE =
      List.of(
          "hoodie.datasource.write.hive_style_partitioning",
          "hoodie.datasource.write.partitionpath.urlencode");

  private StockOptions() {}

  static Map<String, String> hudi(Stored table) {
    Target target = table.target();
    Map<String, String> options = new LinkedHashMap<>();
    options.put("connector", "hudi");
    options.put("path", Addresses.uri(target.location.orElseThrow()));
    options.put("table.type", target.tableType.orElseThrow().name());
    if (target.is(Target.Writes.APPEND)) {
      options.put("write.operation", "insert");
      options.put("write.insert.cluster", "false");
    } else {
      options.put("write.operation", "upsert");
      options.put("ordering.fields", table.spelled(target.eventTime.orElseThrow()));
      options.put("hoodie.write.record.merge.mode", "EVENT_TIME_ORDERING");
      options.put("index.type", "FLINK_STATE");
      options.put("index.global.enabled", "true");
      options.put("index.state.ttl", "0");
      options.put("index.bootstrap.enabled", "true");
      options.put("changelog.enabled", "false");
    }
    if (target.is(Target.TableType.MERGE_ON_READ)) {
      options.put("compaction.schedule.enabled", "true");
      options.put("compaction.async.enabled", "true");
      options.put("compaction.operation.execute.async.enabled", "true");
      options.put("compaction.trigger.strategy", "num_commits");
      options.put("compaction.delta_commits", "5");
      options.put("clustering.schedule.enabled", "false");
      options.put("clustering.async.enabled", "false");
    }
    target.fileSize.ifPresent(
        size -> options.put("write.parquet.max.file.size", Long.toString(size.bytes() >> 20)));
    HUDI_FOLDER_STYLE.stream()
        .filter(name -> Boolean.parseBoolean(table.properties().get(name)))
        .forEach(name -> options.put(name, "true"));
    options.putAll(target.lock);
    return options;
  }

  static Map<String, String> iceberg(Stored table) {
    Target target = table.target();
    boolean upsert = target.is(Target.Writes.UPSERT);
    Map<String, String> options = new LinkedHashMap<>();
    options.put("connector", "iceberg");
    options.put("catalog-name", "files");
    options.put("catalog-type", "hadoop");
    options.putAll(hadoopTable(target.location.orElseThrow()).orElseThrow());
    // Stated either way, since otherwise a property of the table decides.
    options.put("upsert-enabled", Boolean.toString(upsert));
    if (target.is(Target.Lifecycle.NEW)) {
      // These become properties of the table.
      options.put("format-version", "2");
      if (upsert) {
        options.put("write.upsert.enabled", "true");
      }
      target.fileSize.ifPresent(
          size -> options.put("write.target-file-size-bytes", Long.toString(size.bytes())));
      TarnProperties.putNames(options, TarnProperties.KEY, Keys.names(target.key));
      TarnProperties.putNames(
          options, TarnProperties.EVENT_TIME, Keys.names(target.eventTime.stream().toList()));
    }
    return options;
  }

  /**
   * A folder as the Hadoop catalog addresses it; empty if it cannot. The sink would take a dot for
   * a slash.
   */
  static Optional<Map<String, String>> hadoopTable(String address) {
    Matcher match = HADOOP_TABLE.matcher(Addresses.uri(address));
    if (!match.matches() || match.group(1).equals("file://")) {
      return Optional.empty();
    }
    Map<String, String> options = new LinkedHashMap<>();
    options.put("warehouse", match.group(1));
    options.put("catalog-database", match.group(2));
    options.put("catalog-table", match.group(3));
    return Optional.of(options);
  }
}
