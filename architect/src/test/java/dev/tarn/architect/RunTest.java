package dev.tarn.architect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tarn.LoadOptions;
import dev.tarn.Rows;
import dev.tarn.Tarn;
import dev.tarn.core.Input;
import dev.tarn.core.ReadOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs designs on Flink, and reads their tables back. */
class RunTest {
  private static final String[] COLUMNS = {"order_id", "region", "amount", "ordered_at"};

  @TempDir Path folder;

  private static String order(int id, String region, int minute) {
    return "{\"order_id\": %d, \"region\": \"%s\", \"amount\": %d.50, \"ordered_at\": \"2026-03-01 10:%02d:00.123\"}"
        .formatted(id, region, minute, minute);
  }

  private static String row(int id, String region, int minute) {
    return "%d|%s|%d.50|2026-03-01 10:%02d:00.123".formatted(id, region, minute, minute);
  }

  private void incoming(String name, String... lines) throws IOException {
    Files.write(Files.createDirectories(folder.resolve("incoming")).resolve(name), List.of(lines));
  }

  private void run(String edits) {
    Flink.run(Design.of(edits).check(folder));
  }

  private List<String> rows(String table) {
    return Flink.rows(folder, "lake/" + table, COLUMNS);
  }

  @ParameterizedTest
  @EnumSource
  void thePinnedSqlPlans(Golden golden) throws IOException {
    incoming("a.csv", "");
    // Planning opens the places of Tarn's and Iceberg's targets, so these get the test's own.
    Architect architect =
        Design.architect(folder)
            .offline()
            .namingCatalog("jdbc:sqlite:" + folder.resolve("names.db"));
    String sql = architect.check(golden.design().toString()).sql().orElseThrow();
    assertThatCode(() -> Flink.plan(sql)).doesNotThrowAnyException();
  }

  @Test
  void theStandInForHudiRefusesWhatHudiWouldIgnore() {
    assumeTrue(Files.exists(HudiStandIn.OPTIONS), "needs " + HudiStandIn.OPTIONS);
    String sql = Golden.HUDI_APPEND.sql();
    assertThatThrownBy(() -> Flink.plan(sql.replace("write.operation", "write.operaton")))
        .hasStackTraceContaining("Hudi has no option write.operaton");
    assertThatThrownBy(() -> Flink.plan(sql.replace("'false'", "'no'")))
        .hasStackTraceContaining("Hudi has no option write.insert.cluster");
  }

  @Test
  void stockIcebergAppendsEveryCopyAndUpsertsTheNewest() throws IOException {
    incoming(
        "a.json",
        order(1, "north", 5),
        order(1, "north", 2),
        order(2, "south", 1),
        order(2, "south", 3).replace("3.50", "9.50"),
        order(2, "south", 3));
    // As printed, which is with Flink's own format.
    Flink.execute(
        Design.of(
                "iceberg; +order_id SMALLINT NOT NULL; source.replays: duplicates_acceptable; another; writes: upsert; ordering: [ordered_at]; key: [order_id, region]")
            .check(folder)
            .sql()
            .orElseThrow());
    assertThat(rows("orders"))
        .containsExactlyInAnyOrder(
            row(1, "north", 5),
            row(1, "north", 2),
            row(2, "south", 1),
            row(2, "south", 3).replace("3.50", "9.50"),
            row(2, "south", 3));
    assertThat(rows("orders1")).containsExactlyInAnyOrder(row(1, "north", 5), row(2, "south", 3));
    assertThat(Design.codes(Design.of("iceberg").check(folder)))
        .containsExactly(Code.NEW_TABLE_EXISTS);
    assertThat(Design.of("iceberg; existing; +order_id INT NOT NULL").check(folder).findings())
        .isEmpty();
    assertThat(
            Design.codes(
                Design.of(
                        "iceberg; existing; +order_id INT NOT NULL; location: lake/orders1; key: [order_id, region]")
                    .check(folder)))
        .containsExactly(Code.APPEND_KEY_NOT_UNIQUE);
  }

  @Test
  void stockIcebergWritesTheHiddenPartitionsOfAnExistingTable() throws IOException {
    String table = "iceberg; -partition_key; partitioned_by: ['bucket(2, order_id)']";
    Design.of(table + "; tarn").check(folder).pipeline().orElseThrow().createTables();
    incoming(
        "a.csv",
        "north\t1.50\t2026-03-01 10:01:00.123\t1",
        "south\t2.50\t2026-03-01 10:02:00.123\t3");
    Verdict verdict =
        Design.of(
                table
                    + "; existing; +order_id BIGINT NOT NULL; source.from: {type: files, path: incoming, format: csv, header: false, delimiter: tab}")
            .check(folder);
    Flink.run(verdict);
    assertThat(rows("orders")).containsExactlyInAnyOrder(row(1, "north", 1), row(3, "south", 2));
    // Flink's own format reads the same rows.
    Flink.execute(verdict.sql().orElseThrow());
    assertThat(rows("orders")).hasSize(4).containsOnly(row(1, "north", 1), row(3, "south", 2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg"})
  void aValueThatDoesNotFitStopsTheJob(String edits) throws IOException {
    incoming("a.json", order(1, "north", 1).replace("1.50", "123456789.50"));
    assertThatThrownBy(() -> run(edits)).hasMessageContaining("line 1, column amount");
  }

  @Test
  void aValueThatDoesNotFitStopsAWatchingJob() throws IOException {
    incoming("a.json", order(1, "north", 1).replace("1.50", "1.505"));
    assertThatThrownBy(() -> run("iceberg; source.from.watch: 1s"))
        .hasMessageContaining("amount has '1.505'");
  }

  @Test
  void aFolderThatIsNamedLikeAFileHasNoOrder() throws IOException {
    Files.createDirectory(folder.resolve("export.json"));
    assertThatThrownBy(
            () ->
                run(
                    "delta; upsert; -ordering; source.key: [order_id]; source.from.path: export.json"))
        .hasMessageContaining("is a folder");
  }

  @Test
  void whatSettlesASampleReachesTheJob() throws IOException {
    Path sample =
        Files.writeString(
            folder.resolve("sales.csv"),
            "Sales, by day\ndt;price;town\n01/02/2024;1,234;Gävle\n02/02/2024;2,500;it's\n",
            ISO_8859_1);
    ReadOptions reading =
        ReadOptions.DEFAULTS
            .withEncoding(ISO_8859_1)
            .withDateOrder(ReadOptions.DateOrder.DMY)
            .withDecimalMark(ReadOptions.DecimalMark.COMMA)
            .withNullMarkers(List.of("it's", "-"));
    Designer designer = new Designer(Design.tarn(folder)).answers(DesignerTest.answers(""));
    Flink.run(Design.architect(folder).check(designer.reading(reading).fromSample(sample).yaml()));
    assertThat(Flink.rows(folder, "lake/sales", "dt", "price", "town"))
        .containsExactlyInAnyOrder("2024-02-01|1.234|Gävle", "2024-02-02|2.5|null");
  }

  @Test
  void aChangelogDeletesAndMovesRowsInEveryFormat() throws IOException {
    String change = "{\"op\": \"%s\", \"before\": %s, \"after\": %s}";
    incoming(
        "changes.jsonl",
        change.formatted("c", null, order(1, "north", 1)),
        change.formatted("c", null, order(2, "north", 2)),
        change.formatted("u", order(1, "north", 1), order(1, "south", 3)),
        change.formatted("d", order(2, "north", 2), null));
    run(
        "tarn; upsert; source.key: [order_id]; source.from: {type: files, path: incoming/changes.jsonl, format: debezium_json}; another; delta; another; iceberg; another; connector: stock; -ordering; -partition_key");
    assertThat(List.of("orders", "orders1", "orders2", "orders3"))
        .allSatisfy(table -> assertThat(rows(table)).containsExactly(row(1, "south", 3)));
  }

  @Test
  void madeUpRowsReachATableInTheCatalog() {
    String catalog = "jdbc:sqlite:" + folder.resolve("names.db");
    Tarn tarn = Design.tarn(folder).withCatalog(catalog);
    Flink.run(
        Architect.of(tarn)
            .namingCatalog(catalog)
            .check(
                Design.of(
                        "delta; +order_id TINYINT NOT NULL; +note VARCHAR(2000000000); -location; table: sales.orders; source.from: {type: datagen, rows: 50}")
                    .toString()));
    try (Rows rows =
        tarn.table("sales.orders")
            .query("select count(*), count(distinct order_id), max(length(region)) from t")) {
      assertThat(rows.toList()).containsExactly(List.of(50L, 50L, 1L));
    }
  }

  @Test
  void kafkaDeliversMessagesAndTombstones() throws Exception {
    try (Broker broker = new Broker(Files.createDirectory(folder.resolve("broker")))) {
      String one = "{\"order_id\": 1}";
      String two = "{\"order_id\": 2}";
      broker.send(
          "orders",
          one,
          order(1, "north", 1),
          two,
          order(2, "north", 2),
          one,
          order(1, "south", 3),
          two,
          null);
      String topic =
          "kafka; source.from.bounded: true; source.from.bootstrap_servers: '"
              + broker.address
              + "'; ";
      run(topic + "iceberg");
      run(
          topic
              + "delta; upsert; location: lake/newest; source.deletes: key_only; source.key: [order_id]");
    }
    assertThat(rows("orders"))
        .containsExactlyInAnyOrder(row(1, "north", 1), row(2, "north", 2), row(1, "south", 3));
    assertThat(rows("newest")).containsExactly(row(1, "south", 3));
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl", "parquet"})
  void aDraftRunsAndDeliversWhatALoadWould(String ending) {
    Tarn tarn = Design.tarn(folder);
    String loaded = folder.resolve("loaded").toString();
    Path rides = Design.root().resolve("examples/rides.csv");
    tarn.load(loaded, List.of(Input.path(rides)), new LoadOptions());
    Path sample = ending.equals("csv") ? rides : folder.resolve("rides." + ending);
    if (!ending.equals("csv")) {
      try (Rows rows = tarn.table(loaded).query("select * from t")) {
        rows.writeTo(sample);
      }
    }
    Flink.run(
        Design.architect(folder)
            .check(new Designer(tarn).answers(DesignerTest.answers("")).fromSample(sample).yaml()));
    String[] columns = tarn.table(loaded).definition().schema().names().toArray(String[]::new);
    assertThat(Flink.rows(folder, "lake/rides", columns))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(Flink.rows(folder, "loaded", columns));
  }

  @Test
  void theExampleRuns() throws IOException {
    Path examples = Design.root().resolve("examples");
    Files.copy(
        examples.resolve("orders.jsonl"),
        Files.createDirectory(folder.resolve("examples")).resolve("orders.jsonl"));
    Flink.run(Design.architect(folder).check(examples.resolve("orders.yaml")));
    assertThat(rows("orders")).hasSize(12).anyMatch(row -> row.matches("3\\|\\w+\\|0.00\\|.*"));
  }

  @Test
  void whatIsMissingIsNamedBeforeAnythingIsMade() {
    Pipeline pipeline = Design.of("another; iceberg").check(folder).pipeline().orElseThrow();
    assertThatThrownBy(() -> pipeline.requireReady(List.of()))
        .hasMessageContainingAll(
            "hudi-flink1.20-bundle-1.2.0.jar",
            "iceberg-flink-runtime-1.20-1.11.0.jar",
            "nothing to read at " + folder.resolve("incoming"));
  }
}
