package dev.tarn.bench;

import static java.util.stream.Collectors.joining;

import dev.tarn.core.Format;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Each case in Spark SQL, in the usual fast way of each format's connector. */
final class SparkScripts {
  private final Format format;
  private final Path path;
  private final String table;

  /** For Iceberg, the table must be at {@code db/t} in the warehouse. */
  SparkScripts(Format format, Path path) {
    this.format = format;
    this.path = path;
    this.table =
        switch (format) {
          case ICEBERG -> "ice.db.t";
          case DELTA -> "delta." + backticked(path);
          case HUDI -> "t";
        };
  }

  String table() {
    return table;
  }

  /** What must come before a statement that names an existing table. */
  String open() {
    return format != Format.HUDI
        ? ""
        : """
        SET hoodie.parquet.compression.codec = zstd;
        CREATE TABLE t USING hudi LOCATION %s;
        """
            .formatted(text(path));
  }

  String load(Path input, Optional<String> partition) {
    return partition
        .map(column -> partitioned(select(input), column))
        .orElseGet(() -> create("", select(input)));
  }

  /** By default, each task would keep a file open in every partition, and fill the heap. */
  private String partitioned(String query, String column) {
    String layout = "PARTITIONED BY (" + column + ")";
    return switch (format) {
      case ICEBERG ->
          create(layout + " TBLPROPERTIES ('write.spark.fanout.enabled' = 'false')", query);
      case DELTA -> create(layout, query + " DISTRIBUTE BY " + column);
      case HUDI ->
          "SET hoodie.bulkinsert.sort.mode = PARTITION_PATH_REPARTITION_AND_SORT;\n"
              + create(layout, query);
    };
  }

  /** Spark is given the types, which saves it a pass that Tarn makes. */
  String loadText(Path input, Case kind, String columns) {
    String options =
        switch (kind) {
          case PADDED -> ", ignoreLeadingWhiteSpace 'true'";
          case DATES -> ", timestampFormat 'dd.MM.yyyy HH:mm:ss.SSSSSS Z'";
          case ARRAYS -> ", multiLine 'true'";
          default -> "";
        };
    return "CREATE TEMPORARY VIEW input (%s) USING %s OPTIONS (path %s, header 'true'%s);\n"
            .formatted(columns, kind.textFormat(), text(input), options)
        + create("", "SELECT * FROM input");
  }

  private String create(String layout, String query) {
    return switch (format) {
      case ICEBERG, DELTA ->
          "CREATE TABLE %s USING %s %s AS %s;\n".formatted(table, format.id(), layout, query);
      case HUDI ->
          """
          SET hoodie.parquet.compression.codec = zstd;
          SET hoodie.spark.sql.insert.into.operation = bulk_insert;
          CREATE TABLE t USING hudi %s LOCATION %s AS %s;
          """
              .formatted(layout, text(path), query);
    };
  }

  String query(String query, Path result) {
    return open()
        + "INSERT OVERWRITE DIRECTORY %s USING parquet %s;\n"
            .formatted(text(result), query.formatted(table));
  }

  /** Decodes every value twice, so that the start of the process weighs less. */
  String scan() {
    return open() + ("SELECT sum(hash(*)) FROM " + table + ";\n").repeat(2);
  }

  /** The high size limits keep Iceberg and Hudi from splitting the files that they planned. */
  String rewrite(List<String> zorder, long fileBytes) {
    String columns = String.join(",", zorder);
    return switch (format) {
      case ICEBERG ->
          """
          CALL ice.system.rewrite_data_files(table => 'db.t', %s,
            options => map('rewrite-all', 'true', 'target-file-size-bytes', '%d', 'max-file-size-bytes', '%d'));
          """
              .formatted(
                  zorder.isEmpty()
                      ? "strategy => 'binpack'"
                      : "strategy => 'sort', sort_order => 'zorder(" + columns + ")'",
                  fileBytes,
                  10 * fileBytes);
      case DELTA ->
          """
          SET spark.databricks.delta.optimize.maxFileSize = %d;
          OPTIMIZE %s%s;
          """
              .formatted(fileBytes, table, zorder.isEmpty() ? "" : " ZORDER BY (" + columns + ")");
      case HUDI ->
          """
          SET hoodie.parquet.compression.codec = zstd;
          SET hoodie.parquet.compression.ratio = 100;
          SET hoodie.clustering.plan.strategy.target.file.max.bytes = %d;
          CALL run_clustering(path => %s%s);
          """
              .formatted(
                  fileBytes,
                  text(path),
                  zorder.isEmpty()
                      ? ""
                      : ", order => '" + columns + "', order_strategy => 'z-order'");
    };
  }

  String merge(Path updates, String key) {
    return open()
        + """
        MERGE INTO %s old USING (%s) new ON %s
          WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
        """
            .formatted(
                table,
                select(updates),
                Stream.of(key.split(","))
                    .map(name -> "old." + name + " = new." + name)
                    .collect(joining(" AND ")));
  }

  /** Hashing by partition gives one file for each, without the sampling pass of a range sort. */
  String layout(Path events) {
    return """
        CREATE TABLE %1$s USING iceberg PARTITIONED BY (days(event_ts), bucket(16, user_id))
          AS %2$s LIMIT 0;
        ALTER TABLE %1$s WRITE DISTRIBUTED BY PARTITION LOCALLY ORDERED BY user_id, event_ts;
        INSERT INTO %1$s %2$s;
        """
        .formatted(table, select(events));
  }

  /** One sort of both sides; a range join would pair each label with its user's whole past. */
  String asOf(Path labels, Path result) {
    return """
        SET spark.sql.parquet.outputTimestampType = TIMESTAMP_MICROS;
        CREATE TEMPORARY VIEW labels AS %s;
        INSERT OVERWRITE DIRECTORY %s USING parquet
        SELECT label_id, user_id, ts AS label_ts, bought, newest.* FROM (
          SELECT label_id, user_id, ts, bought, last(feature, true) OVER (PARTITION BY user_id
            ORDER BY ts, label_id NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS newest
          FROM (
            SELECT /*+ BROADCAST(labels) */ NULL AS label_id, user_id, event_ts AS ts, NULL AS bought,
              struct(event_id, event_ts, session_id, country, device, url, lat, lon, amount, quantity, ok)
                AS feature
            FROM %s LEFT SEMI JOIN labels USING (user_id)
            UNION ALL SELECT label_id, user_id, label_ts, bought, NULL FROM labels))
        WHERE label_id IS NOT NULL;
        """
        .formatted(select(labels), text(result), table);
  }

  private static String select(Path parquet) {
    return "SELECT * FROM parquet." + backticked(parquet);
  }

  private static String backticked(Path path) {
    return "`" + path.toString().replace("`", "``") + "`";
  }

  private static String text(Path path) {
    return "'" + path.toString().replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}
