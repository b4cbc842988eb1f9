package dev.tarn.architect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.schema.Names;
import java.nio.file.Path;

/** Designs whose SQL is pinned in src/test/resources/golden. Between them they use every option. */
enum Golden {
  HUDI_APPEND(""),
  HUDI_GENERATED_KEYS(
      "-key; generated_keys: accepted; location: 's3a://lake/orders'; target_file_size: 256MB; lock: {provider: dynamodb, table: locks, region: eu-west-1}; source.from: {type: files, path: incoming, format: csv, header: false, delimiter: tab, watch: 10s}"),
  HUDI_UPSERT(
      "upsert; target_file_size: 120MB; lock: {provider: zookeeper, url: zk, port: 2181}; kafka; source.from.format: debezium_json; source.from.timestamps: iso_8601; source.key: [order_id]"),
  HUDI_MERGE_ON_READ(
      "upsert; table_type: merge_on_read; target_file_size: 120MB; lock: {provider: storage}; source.from.timestamps: iso_8601"),
  ICEBERG_APPEND(
      "iceberg; target_file_size: 64MB; source.from: {type: datagen, rows: 100, rows_per_second: 50}; runtime.parallelism: 1; runtime.checkpoint_location: checkpoints"),
  ICEBERG_UPSERT("iceberg; upsert; key: [order_id, region]; source.from.format: parquet"),
  TARN_LAYOUTS(
      "tarn; iceberg; -partition_key; partitioned_by: [day(ordered_at), 'bucket(4, order_id)']; sort_order: [amount desc]; target_file_size: 64MB; "
          + "another; delta; -partitioned_by; -sort_order; -location; table: sales.orders; clustered_by: [region, amount]; "
          + "another; format: hudi; -table; -clustered_by; partition_key: [region]; zorder_by: [amount]; bucket_index: {field: order_id, num_buckets: 4}; table_type: merge_on_read; "
          + "kafka; source.from.group_id: tarn; source.from.start: group_offsets; source.from.timestamps: iso_8601"),
  TARN_TOMBSTONES(
      "delta; upsert; -ordering; writers: multiple; kafka; source.from.bounded: true; source.deletes: key_only; source.key: [order_id]"),
  TARN_DEBEZIUM(
      "delta; upsert; source.key: [order_id]; source.from: {type: files, path: changes.jsonl, format: debezium_json, timestamps: iso_8601}"),
  TARN_KAFKA_CSV("delta; kafka; source.from.format: csv; source.from.delimiter: '|'"),
  TARN_WATCH(
      "delta; source.from: {type: files, path: incoming, format: csv, header: false, delimiter: tab, watch: 10s}"),
  QUOTING(
      "delta; name: a`b;--c; location: \"lake/it's;--\"; +`select` STRING; +`größe;'x' ``y``` INT; source.from: {type: files, path: incoming, format: csv, header: true, delimiter: ';'}");

  private final String edits;

  Golden(String edits) {
    this.edits = edits;
  }

  Design design() {
    return Design.of(edits);
  }

  String sql() {
    Verdict verdict =
        Design.offline().namingCatalog("http://localhost:8090").check(design().toString());
    assertThat(verdict.findings()).isEmpty();
    return verdict.sql().orElseThrow();
  }

  Path file() {
    return Design.root()
        .resolve("architect/src/test/resources/golden/" + Names.fold(name()) + ".sql");
  }
}
