package dev.tarn.architect;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.Alteration;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FindingsTest {
  /** The codes that a change to the base case brings, all of them; no place is opened. */
  private static final String OFFLINE =
      """
      DESIGN_CONTRACT_INVALID | colour: red
      DESIGN_CONTRACT_INVALID | source.from.topic: orders
      DESIGN_CONTRACT_INVALID | ordering: [ordered_at]
      DESIGN_CONTRACT_INVALID | generated_keys: accepted
      DESIGN_CONTRACT_INVALID | iceberg; -key; generated_keys: accepted
      DESIGN_CONTRACT_INVALID | tarn; lock: {provider: storage}
      DESIGN_CONTRACT_INVALID | delta; table_type: merge_on_read
      DESIGN_CONTRACT_INVALID | tarn; table: sales.orders
      DESIGN_CONTRACT_INVALID | table_type: COW
      DESIGN_CONTRACT_INVALID | key: [order_id, ORDER_ID]
      DESIGN_CONTRACT_INVALID | runtime.checkpoint_interval: 60
      DESIGN_CONTRACT_INVALID | source.key: [order_id]
      DESIGN_CONTRACT_INVALID | location: ' '
      DESIGN_CONTRACT_INVALID | kafka; source.from.format: csv; source.from.delimiter: ' '
      DESIGN_CONTRACT_INVALID | upsert; source.deletes: key_only; source.key: [order_id]; tarn; kafka; source.from.start: latest
      DESIGN_CONTRACT_INVALID | kafka; source.from.start: latest; source.from.bounded: true
      DESIGN_CONTRACT_INVALID | kafka; source.from.bootstrap_servers: 'broker:90920'
      DESIGN_CONTRACT_INVALID | lock: {provider: zookeeper, url: zk, port: client}
      DESIGN_CONTRACT_INVALID | source.from.encoding: ansi
      DESIGN_CONTRACT_INVALID | source.from.skip_lines: 1
      DESIGN_CONTRACT_INVALID | source.from.format: parquet; source.from.date_order: dmy
      LOAD_BEARING_VALUE_REQUIRED | location: 'lake/{env}/orders'
      LOAD_BEARING_VALUE_REQUIRED | location: 'lake/orders_$ENV'
      LOAD_BEARING_VALUE_REQUIRED | location: '%LAKE%/orders'
      LOAD_BEARING_VALUE_REQUIRED | -location
      LOAD_BEARING_VALUE_REQUIRED | -table_type
      LOAD_BEARING_VALUE_REQUIRED | targets: []
      LOAD_BEARING_VALUE_REQUIRED | location: '${LAKE}/orders'
      LOAD_BEARING_VALUE_REQUIRED | location: 's3://<bucket>/orders'
      LOAD_BEARING_VALUE_REQUIRED | source.from.path: TBD
      VERSION_UNVERIFIED | runtime.flink_version: '2.0'
      VERSION_UNVERIFIED | runtime.hudi_version: 1.1.0
      OPTION_NOT_VERIFIED | options: {write.taks: 4}
      OPTION_NOT_VERIFIED | source.options: {json.ignore-parse-errors: true}
      OPTION_NOT_VERIFIED WRITE_PATH_UNSUPPORTED | options: {write.operation: upsert}
      OPTION_NOT_VERIFIED WRITE_PATH_UNSUPPORTED | options: {table.type: MERGE_ON_READ}
      WRITE_PATH_UNSUPPORTED | format: delta; -table_type
      WRITE_PATH_UNSUPPORTED | writes: overwrite
      NAME_CONFLICT | name: ORDERS_RAW
      NAME_CONFLICT | +Region STRING NOT NULL
      LOCATION_CONFLICT | location: incoming/table
      LOCATION_CONFLICT | another; location: ./lake//orders/
      LOCATION_CONFLICT | runtime.checkpoint_location: incoming/checkpoints
      LOCATION_UNSUPPORTED | iceberg; location: lake/orders.v2
      LOCATION_UNSUPPORTED | iceberg; location: lake.eu/orders
      LOCATION_UNSUPPORTED | location: 's3//bucket/orders'
      LOCATION_UNSUPPORTED | source.from.path: _incoming
      LOCATION_UNSUPPORTED | location: 'ftp://host/orders'
      LOCATION_UNSUPPORTED | tarn; location: 'gs://bucket/orders'
      LOCATION_UNSUPPORTED | iceberg; location: 's3a://bucket/orders'
      LOCATION_UNSUPPORTED | source.from.path: 'incoming/*.json'
      TABLE_LIFECYCLE_REQUIRED | -lifecycle
      WRITER_MODEL_UNRESOLVED | writers: unknown
      MULTI_WRITER_REVIEW | writers: multiple
      MULTI_WRITER_REVIEW | writers: multiple; lock: {provider: storage}
      EXTERNAL_CATALOG_REVIEW | -location; table: sales.orders
      OPTION_NOT_VERIFIED EXTERNAL_CATALOG_REVIEW | options: {hive_sync.enabled: true}
      LOCK_PROVIDER_REQUIRED | location: 's3://bucket/orders'
      LOCK_PROVIDER_UNVERIFIED | lock: {provider: org.apache.hudi.core.transaction.lock.InProcessLockProvider}
      FILESYSTEM_LOCK_UNSAFE | location: 'gs://bucket/orders'; lock: {provider: FileSystemBasedLockProvider}
      PHYSICAL_SCHEMA_REQUIRED | -columns
      PHYSICAL_SCHEMA_REQUIRED | +note
      SCHEMA_TYPE_UNVERIFIED | +seen TIMESTAMP
      SCHEMA_TYPE_UNVERIFIED | +price DECIMAL(39,2)
      SCHEMA_TYPE_UNVERIFIED | +tags ARRAY<STRING>
      SCHEMA_TYPE_UNVERIFIED | iceberg; +twice AS amount * 2
      SCHEMA_TYPE_UNVERIFIED | iceberg; +WATERMARK FOR ordered_at AS ordered_at
      SCHEMA_TYPE_UNVERIFIED | +note STRING) WITH ('connector' = 'print') --
      SCHEMA_FIELD_NAME_UNSUPPORTED | +user-id STRING
      SCHEMA_FIELD_NAME_UNSUPPORTED | tarn; +`user id` STRING
      HUDI_METADATA_FIELD_CONFLICT | +_hoodie_operation STRING
      HUDI_METADATA_FIELD_CONFLICT | tarn; +_HOODIE_commit_time STRING
      TEMPORAL_PRECISION_UNSUPPORTED | iceberg; +seen TIMESTAMP(9)
      MUTABILITY_REQUIRED | -writes
      RECORD_KEY_REQUIRED | upsert; -key
      AUTO_KEY_ACCEPTANCE_REQUIRED | -key
      AUTO_KEY_ACCEPTANCE_REQUIRED | tarn; -key
      AUTO_KEY_DECLINED | -key; generated_keys: declined
      MUTABLE_AUTO_KEY_UNSUPPORTED | upsert; -key; generated_keys: accepted
      RECORD_KEY_FIELD_MISSING | key: [orderid]
      OPTION_NOT_VERIFIED RECORD_KEY_FIELD_MISSING | -key; generated_keys: accepted; options: {hoodie.datasource.write.recordkey.field: uuid}
      RECORD_KEY_NULLABLE | key: [amount]
      OPTION_NOT_VERIFIED PRIMARY_KEY_RECORD_KEY_CONFLICT | options: {hoodie.datasource.write.recordkey.field: region}
      TIMESTAMP_KEY_COLLISION | +seen TIMESTAMP(6) NOT NULL; key: [seen]
      BINARY_ROUTING_FIELD_UNSUPPORTED | +hash BYTES NOT NULL; key: [hash]
      BINARY_ROUTING_FIELD_UNSUPPORTED | +hash BINARY(4) NOT NULL; partition_key: [hash]
      MUTABLE_ORDERING_FIELD_REQUIRED | upsert; -ordering
      MUTABLE_ORDERING_FIELD_REQUIRED | upsert; delta; -ordering; source.key: [order_id]
      MUTABLE_ORDERING_FIELD_INVALID | upsert; ordering: [ts]
      MUTABLE_ORDERING_FIELD_INVALID | upsert; ordering: [ordered_at, order_id]
      MUTABLE_ORDERING_FIELD_INVALID | upsert; +version BIGINT; ordering: [version]
      OPTION_NOT_VERIFIED MUTABLE_ORDERING_FIELD_INVALID | upsert; options: {precombine.field: ts}
      ICEBERG_ORDERING_UNSUPPORTED | upsert; iceberg; -partition_key; kafka; source.from.format: debezium-json; source.key: [order_id]
      PARTITION_FIELD_MISSING | partition_key: [country]
      PARTITION_FIELD_MISSING | tarn; iceberg; -partition_key; partitioned_by: [day(ts)]
      OPTION_NOT_VERIFIED PARTITION_FIELD_MISSING | options: {hoodie.datasource.write.partitionpath.field: 'region,country'}
      PARTITION_TYPE_UNSAFE | partition_key: [ordered_at]
      PARTITION_TYPE_UNSAFE | +dt DATE NOT NULL; partition_key: [dt, region]
      PARTITION_TYPE_UNSAFE | +dt DATE NOT NULL; partition_key: [dt]; key: [order_id, region]
      PARTITION_OUTSIDE_KEY | upsert; iceberg
      LAYOUT_INVALID | delta; clustered_by: [amount]
      LAYOUT_INVALID | tarn; iceberg; -partition_key; partitioned_by: [week(ordered_at)]
      LAYOUT_INVALID | tarn; zorder_by: [price]
      LAYOUT_INVALID | tarn; partition_key: [ordered_at]
      LAYOUT_INVALID | tarn; bucket_index: {field: region, num_buckets: 4}
      STOCK_LAYOUT_UNSUPPORTED | iceberg; -partition_key; partitioned_by: [day(ordered_at)]
      STOCK_LAYOUT_UNSUPPORTED | zorder_by: [amount]
      STOCK_LAYOUT_UNSUPPORTED | bucket_index: {field: order_id, num_buckets: 4}
      OPTION_NOT_VERIFIED APPEND_MODE_CLUSTERING_ENABLED | options: {write.insert.cluster: true}
      MUTABLE_INDEX_CONFIGURATION_UNSUPPORTED | upsert; bucket_index: {field: order_id, num_buckets: 4}
      OPTION_NOT_VERIFIED MUTABLE_INDEX_CONFIGURATION_UNSUPPORTED | upsert; options: {index.type: RECORD_INDEX}
      MOR_APPEND_ONLY_UNSUPPORTED | table_type: merge_on_read
      OPTION_NOT_VERIFIED MOR_CLUSTERING_UNSUPPORTED | upsert; table_type: merge_on_read; options: {clustering.async.enabled: true}
      OPTION_NOT_VERIFIED MOR_COMPACTION_TUNING_UNSUPPORTED | upsert; table_type: merge_on_read; options: {compaction.target.io: 1}
      REPLAY_BEHAVIOR_UNRESOLVED | -source.replays
      REPLAY_IDEMPOTENCE_UNSUPPORTED | source.replays: must_collapse
      REPLAY_IDEMPOTENCE_UNSUPPORTED | delta; source.replays: must_collapse
      APPEND_KEY_NOT_UNIQUE | tarn; source.replays: duplicates_acceptable
      APPEND_KEY_NOT_UNIQUE | tarn; +order_id SMALLINT NOT NULL; source.from: {type: datagen}
      SOURCE_CONTRACT_REQUIRED | -source.changelog
      SOURCE_CONTRACT_REQUIRED | -source.from
      SOURCE_CONTRACT_REQUIRED | source.from.format: csv
      SOURCE_CONTRACT_REQUIRED | upsert; kafka
      SOURCE_FORMAT_UNSUPPORTED | kafka; source.from.format: avro
      SOURCE_FORMAT_UNSUPPORTED | source.from.format: parquet; source.from.watch: 5s
      SOURCE_ORDER_UNVERIFIED | upsert; source.from.format: debezium_json; source.key: [order_id]
      SOURCE_SCHEMA_MISMATCH | source.columns: [order_id BIGINT NOT NULL, region STRING NOT NULL]
      SOURCE_SCHEMA_MISMATCH | columns: [order_id INT NOT NULL, region STRING NOT NULL]
      SOURCE_SCHEMA_MISMATCH | columns: [order_id BIGINT NOT NULL, region STRING]
      SOURCE_CHANGELOG_NOT_APPEND_ONLY | source.changelog: upsert
      SOURCE_CHANGELOG_NOT_APPEND_ONLY | iceberg; source.changelog: upsert
      MUTABLE_SOURCE_CHANGELOG_UNSUPPORTED | upsert; source.key: [order_id, region]
      MUTABLE_DELETE_PAYLOAD_UNSUPPORTED | upsert; kafka; source.deletes: key_only; source.key: [order_id]
      CHECKPOINTING_REQUIRED | runtime.checkpoint_interval: off
      CHECKPOINT_INTERVAL_REQUIRED | -runtime
      CHECKPOINT_INTERVAL_UNSUPPORTED | runtime.checkpoint_interval: 0
      CHECKPOINT_INTERVAL_UNSUPPORTED | runtime.checkpoint_interval: -5s
      CHECKPOINT_INTERVAL_UNSUPPORTED | runtime.checkpoint_interval: 9ms
      EXISTING_EVIDENCE_REQUIRED | existing
      """;

  /** The same against the tables of {@link #makeTables}. */
  private static final String OPENED =
      """
      TARGET_UNVERIFIED | location: damaged; tarn; iceberg; existing
      TARGET_UNVERIFIED | location: 'hdfs://name-node/orders'
      NEW_TABLE_EXISTS | location: hudi
      NEW_TABLE_EXISTS | location: delta
      NEW_TABLE_EXISTS | delta; -location; table: sales.orders
      LOCATION_CONFLICT | location: home
      EXTERNAL_CATALOG_REVIEW | delta; -location; table: glue.sales.orders
      EXTERNAL_CATALOG_REVIEW | iceberg; existing; location: adopted
      EXISTING_TABLE_PROPERTY_CONFLICT | iceberg; existing; location: first; upsert; -ordering; -partition_key; source.key: [order_id]; source.from: {type: datagen}
      EXISTING_TABLE_MISSING | existing
      EXISTING_TABLE_MISSING | delta; existing; -location; table: sales.returns
      EXISTING_SCHEMA_CONFLICT | delta; existing; location: delta; +amount DOUBLE
      EXISTING_SCHEMA_CONFLICT | delta; existing; location: delta; +region STRING
      EXISTING_SCHEMA_CONFLICT | delta; existing; location: delta; columns: [order_id BIGINT NOT NULL, region STRING NOT NULL]
      EXISTING_SCHEMA_CONFLICT | existing; location: hudi
      EXISTING_SCHEMA_CONFLICT | existing; location: hudi; +ordered_at TIMESTAMP_LTZ(3) NOT NULL
      EXISTING_SCHEMA_EVOLUTION_UNVERIFIED | delta; existing; location: delta; +note STRING
      EXISTING_TABLE_PROPERTY_CONFLICT | delta; existing; location: hudi
      EXISTING_TABLE_PROPERTY_CONFLICT | delta; existing; location: delta; -partition_key
      EXISTING_TABLE_PROPERTY_CONFLICT | delta; existing; location: delta; key: [order_id, region]
      EXISTING_TABLE_PROPERTY_CONFLICT | delta; existing; location: delta; target_file_size: 1GB
      EXISTING_TABLE_PROPERTY_CONFLICT | tarn; existing; location: hudi; table_type: merge_on_read
      EXISTING_TABLE_PROPERTY_CONFLICT | tarn; existing; location: hudi; upsert
      EXISTING_TABLE_PROPERTY_UNVERIFIED | delta; existing; location: append-only; upsert
      EXISTING_TABLE_VERSION_UNVERIFIED | existing; location: older; +ordered_at TIMESTAMP_LTZ(6) NOT NULL
      EXISTING_TIMELINE_UNRESOLVED | existing; location: busy; +ordered_at TIMESTAMP_LTZ(6) NOT NULL
      EXISTING_ENGINE_TAKEOVER_UNVERIFIED | existing; location: dated; columns: [dt DATE NOT NULL]; source.columns: [dt DATE NOT NULL]; key: [dt]; -partition_key
      """;

  private static final String ADVISORIES =
      """
      AUTO_KEY_DURABILITY | -key; generated_keys: accepted
      STABLE_KEY_NOT_IDEMPOTENT | source.replays: duplicates_acceptable
      SOURCE_VALUES_UNCHECKED | iceberg
      SOURCE_VALUES_UNCHECKED | iceberg; kafka
      EMPTY_VALUE_RISK | +region STRING
      TYPE_STORED_DIFFERENTLY | iceberg; +count SMALLINT
      HIGH_CARDINALITY_PARTITION_TRAP | partition_key: [order_id]
      CHECKPOINT_SMALL_FILE_RISK | runtime.checkpoint_interval: 10ms
      TARGET_NOT_OPENED | location: 'abfss://lake@shop.dfs.core.windows.net/orders'; lock: {provider: storage}
      """;

  @TempDir static Path folder;

  @BeforeAll
  static void makeTables() throws IOException {
    for (String edits :
        List.of(
            "tarn; location: hudi",
            "tarn; location: older",
            "tarn; location: busy",
            "delta; location: delta",
            "delta; location: append-only",
            "delta; -location; table: sales.orders",
            "tarn; iceberg; location: damaged",
            "tarn; iceberg; location: adopted",
            "tarn; iceberg; location: first; -partition_key",
            "tarn; location: dated; columns: [dt DATE NOT NULL]; source.columns: [dt DATE NOT NULL]; key: [dt]; -partition_key")) {
      Design.of(edits).check(folder).pipeline().orElseThrow().createTables();
    }
    Design.tarn(folder)
        .table(folder.resolve("append-only").toString())
        .alter(new Alteration().property("delta.appendOnly", "true"));
    Files.writeString(folder.resolve("damaged/metadata/v1.metadata.json"), "{");
    Name adopted = Name.parse("sales.adopted", Level.TABLE);
    Design.tarn(folder).register(adopted, folder.resolve("adopted").toString(), Content.EMPTY);
    Design.tarn(folder).adopt(adopted);
    Path first = folder.resolve("first/metadata/v1.metadata.json");
    String schema = new ObjectMapper().readTree(first.toFile()).at("/schemas/0").toString();
    Files.writeString(
        first,
        Files.readString(first)
            .replaceFirst(
                "\"format-version\" ?: ?2",
                "\"format-version\":1,\"partition-spec\":[],\"schema\":" + schema));
    Path older = folder.resolve("older/.hoodie/hoodie.properties");
    Files.writeString(older, Files.readString(older).replace("table.version=9", "table.version=8"));
    Files.createFile(folder.resolve("busy/.hoodie/timeline/29990101000000000.commit.requested"));
  }

  private static Stream<Arguments> cases(String table) {
    return table
        .lines()
        .map(line -> line.split(" \\| "))
        .map(
            parts ->
                Arguments.of(Stream.of(parts[0].split(" ")).map(Code::valueOf).toList(), parts[1]));
  }

  static Stream<Arguments> offline() {
    return cases(OFFLINE);
  }

  static Stream<Arguments> opened() {
    return cases(OPENED);
  }

  static Stream<Arguments> advisories() {
    return cases(ADVISORIES);
  }

  @ParameterizedTest
  @MethodSource
  void offline(List<Code> codes, String edits) {
    assertFinds(codes, Design.offline().check(Design.of(edits).toString()));
    assertFinds(codes, Design.offline().check(Design.of(edits).json()));
  }

  @ParameterizedTest
  @MethodSource
  void opened(List<Code> codes, String edits) {
    assertFinds(codes, Design.of(edits).check(folder));
  }

  private static void assertFinds(List<Code> codes, Verdict verdict) {
    assertThat(Design.codes(verdict)).as(verdict.findings().toString()).isEqualTo(codes);
    assertThat(verdict.sql()).isEmpty();
    assertThat(verdict.findings())
        .allMatch(
            found ->
                found.line() > 0
                    && found.reason().endsWith(found.reason().contains("?") ? "?" : ".")
                    && !found.fix().isBlank());
  }

  @ParameterizedTest
  @MethodSource
  void advisories(List<Code> codes, String edits) {
    Verdict verdict = Design.offline().check(Design.of(edits).toString());
    assertThat(verdict.advisories()).extracting(Finding::code).containsAll(codes);
    assertThat(verdict.status()).isEqualTo(Status.CONFIG_VALIDATED);
    assertThat(verdict.sql()).isPresent();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "location: 's3://AKIA:hunter2@bucket/orders'",
        "location: 's3://AKIA:hunter2/x@bucket/orders'",
        "location: 's3://AKIA:12/hunter2@bucket/orders'",
        "location: '//user:hunter2@host/orders'; tarn; zorder_by: ['s3://AKIA:hunter2@bucket']",
        "location: 'abfss://lake:hunter2@shop.dfs.core.windows.net/orders'",
        "location: 'gs://bucket/orders?X-Goog-Signature=hunter2'",
        "location: 'lake/orders?sig=hunter2'",
        "location: 'lake/password=hunter2'",
        "source.from.path: 'webhdfs://host:9870/in#token=hunter2'",
        "kafka; source.from.bootstrap_servers: 'user:hunter2@broker:9092'"
      })
  void credentialsAreRefusedAndNotRepeated(String edits) {
    Verdict verdict =
        Design.offline()
            .check(
                Design.of(edits)
                    .with("options: {hive_sync.password: hunter2}; writers: hunter2")
                    .toString());
    assertThat(Design.codes(verdict)).contains(Code.LOAD_BEARING_VALUE_REQUIRED);
    assertThat(verdict.advisories()).extracting(Finding::code).contains(Code.SECRET_REDACTED);
    assertThat(verdict.toJson()).doesNotContain("hunter2");
  }

  @Test
  void aLayoutFaultNamesTheDesignsOwnField() {
    assertThat(
            Design.offline()
                .check(Design.of("delta; upsert; ordering: [region]").toString())
                .findings())
        .singleElement()
        .matches(
            found ->
                found.reason().startsWith("ordering needs") && found.field().endsWith(".ordering"));
  }

  @Test
  void aCatalogsPasswordStaysOutOfTheSql() {
    String design = Design.of("delta; -location; table: sales.orders").toString();
    assertThat(
            Design.offline()
                .namingCatalog("jdbc:postgresql://db/tarn?password=hunter2")
                .check(design)
                .toJson())
        .contains("LOAD_BEARING_VALUE_REQUIRED")
        .doesNotContain("hunter2");
  }

  @Test
  void everyFindingIsKeptWithItsLineAndTheWorstDecides() {
    String design =
        Design.BASE
            .replace("key: [order_id]", "key: [id]")
            .replace("writers: single", "writer: single")
            .replace("60s", "")
            .replace("    format: hudi\n", "    format: hudi\n    format: hudi\n");
    Verdict verdict = Design.offline().check(design);
    assertThat(verdict.findings())
        .extracting(found -> found.code() + "@" + found.line())
        .containsExactly(
            "DESIGN_CONTRACT_INVALID@13",
            "DESIGN_CONTRACT_INVALID@18",
            "WRITER_MODEL_UNRESOLVED@10",
            "RECORD_KEY_FIELD_MISSING@20",
            "CHECKPOINT_INTERVAL_REQUIRED@8");
    assertThat(verdict.findings().get(1).message())
        .isEqualTo("writer is not a field of targets[0]. Write writers.");
    assertThat(verdict.status()).isEqualTo(Status.BLOCKED);
    assertThat(Design.offline().check(design.replace("[id]", "[order_id]")).status())
        .isEqualTo(Status.REVIEW_REQUIRED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tarn; existing; location: hudi",
        "existing; location: hudi; +ordered_at TIMESTAMP_LTZ(6) NOT NULL",
        "delta; existing; location: delta; upsert",
        "delta; existing; location: append-only",
        "delta; existing; -location; table: sales.orders"
      })
  void aTableThatMatchesPasses(String edits) {
    assertThat(Design.of(edits).check(folder).findings()).isEmpty();
  }

  @Test
  void theSqlFollowsAnExistingTablesOrderSpellingAndFolders() {
    String design =
        Design.of(
                "existing; location: hudi; +ordered_at TIMESTAMP_LTZ(6) NOT NULL; +order_id BIGINT NOT NULL")
            .toString()
            .replace("order_id", "Order_ID");
    assertThat(Design.architect(folder).check(design).sql().orElseThrow())
        .contains(
            "PRIMARY KEY (`order_id`)",
            "INSERT INTO `orders` (`order_id`, `region`,",
            "SELECT `Order_ID`, `region`,",
            "hive_style_partitioning' = 'true'",
            "urlencode' = 'true'");
  }

  @Test
  void everyCodeHasADesignAndIsInTheDocsWithItsStatus() throws IOException {
    String triggered = OFFLINE + OPENED + ADVISORIES + Code.SECRET_REDACTED + " |";
    assertThat(Code.values())
        .allSatisfy(code -> assertThat(triggered).containsPattern("\\b" + code + "\\b[A-Z_ ]*\\|"));
    Map<String, String> documented = new HashMap<>();
    String status = "";
    for (String line : Files.readAllLines(Design.root().resolve("docs/findings.md"))) {
      status = line.startsWith("## ") ? line.substring(3) : status;
      if (line.matches("\\| `[A-Z_]+` \\|.+\\|.+\\|")) {
        assertThat(documented.put(line.split("`")[1], status)).isNull();
      }
    }
    assertThat(documented)
        .isEqualTo(
            Stream.of(Code.values()).collect(toMap(Code::name, code -> code.status().name())));
  }
}
