package dev.tarn.architect;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/**
 * One path that a design can take: its pinned versions, every option that its SQL can have, and how
 * far it has been verified. A test holds all three to the SQL and to the libraries that were run.
 */
public record Manifest(
    String path, List<String> versions, List<String> options, String verification) {
  static final String FLINK = "1.20.3";
  static final String HUDI = "1.2.0";
  static final String HUDI_REVISION = "f05c83f2b97732de7a558ff9b26959e1139c05f5";
  static final String HUDI_BUNDLE = "org.apache.hudi:hudi-flink1.20-bundle:" + HUDI;
  static final String ICEBERG_RUNTIME = "org.apache.iceberg:iceberg-flink-runtime-1.20:1.11.0";
  static final String KAFKA_CONNECTOR = "org.apache.flink:flink-connector-kafka:3.4.0-1.20";
  static final String KAFKA = "3.9.2";

  private static final String HUDI_COMMON =
      "connector path table.type write.operation write.parquet.max.file.size"
          + " hoodie.datasource.write.hive_style_partitioning hoodie.datasource.write.partitionpath.urlencode hoodie.write.lock.*";
  private static final String HUDI_UPSERT =
      HUDI_COMMON
          + " ordering.fields hoodie.write.record.merge.mode index.type index.global.enabled index.state.ttl index.bootstrap.enabled changelog.enabled";
  private static final String HUDI_CHECK =
      "Not run. Flink's parser and planner accept the SQL through a test factory, which holds each option to the documented names, types and values of Hudi's sink (the lock options to a list of its own). That is the extent of the check: Hudi's Flink bundle has not been loaded.";

  public Manifest {
    versions = List.copyOf(versions);
    options = List.copyOf(options);
  }

  public static List<Manifest> all() {
    String hudi = HUDI_BUNDLE + " (source revision " + HUDI_REVISION + ")";
    return List.of(
        of(
            "stock Hudi, append, copy-on-write",
            hudi,
            HUDI_COMMON + " write.insert.cluster",
            HUDI_CHECK),
        of("stock Hudi, upsert, copy-on-write", hudi, HUDI_UPSERT, HUDI_CHECK),
        of(
            "stock Hudi, upsert, merge-on-read",
            hudi,
            HUDI_UPSERT
                + " compaction.schedule.enabled compaction.async.enabled compaction.operation.execute.async.enabled compaction.trigger.strategy compaction.delta_commits clustering.schedule.enabled clustering.async.enabled",
            HUDI_CHECK),
        of(
            "stock Iceberg, append and upsert",
            ICEBERG_RUNTIME,
            "connector catalog-name catalog-type warehouse catalog-database catalog-table upsert-enabled format-version write.upsert.enabled write.target-file-size-bytes tarn.key tarn.event-time",
            "Run on Flink's mini cluster with that jar, on the local disk; Tarn reads back the source's rows."),
        of(
            "Tarn's connector, all formats",
            "",
            "connector path table catalog table-format write-mode key event-time partition-key partitioned-by clustered-by zorder-by sort-order bucket-index target-file-size property.hoodie.table.type",
            "Run on Flink's mini cluster into Iceberg, Delta and Hudi, on the local disk; Tarn reads back the source's rows."),
        of(
            "source: files",
            "",
            "connector path source.monitor-interval format json.timestamp-format.standard debezium-json.timestamp-format.standard csv.field-delimiter tarn.syntax tarn.delimiter input input.*",
            "Run on local files of each format."),
        of(
            "source: Kafka",
            KAFKA_CONNECTOR + " with Kafka " + KAFKA,
            "connector topic properties.bootstrap.servers properties.isolation.level properties.allow.auto.create.topics properties.group.id scan.startup.mode scan.bounded.mode format json.timestamp-format.standard debezium-json.timestamp-format.standard csv.field-delimiter tarn.syntax tarn.delimiter key.* value.*",
            "Run against a real broker on loopback, without authentication, with JSON messages and tombstones."),
        of("source: datagen", "", "connector number-of-rows rows-per-second fields.*", "Run."));
  }

  private static Manifest of(String path, String library, String options, String verification) {
    return new Manifest(
        path,
        Stream.of("Flink " + FLINK, library).filter(text -> !text.isEmpty()).toList(),
        List.of(options.split(" ")),
        verification);
  }

  /** The whole manifest, as {@code tarn check --manifest} and the docs show it. */
  public static String markdown() {
    return all().stream()
        .map(
            entry ->
                "### %s\n\n- Versions: %s\n- Verified: %s\n- Options: %s\n"
                    .formatted(
                        entry.path,
                        String.join(", ", entry.versions),
                        entry.verification,
                        entry.options.stream().collect(joining("`, `", "`", "`"))))
        .collect(joining("\n"));
  }
}
