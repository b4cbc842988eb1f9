package dev.tarn.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.TableOptions;
import dev.tarn.core.Format;
import dev.tarn.schema.Schema;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.Test;

class BatchSinkTest extends Jobs {
  @Test
  void makesTablesInTheirLayoutsAndCommitsOnce() {
    StreamTableEnvironment flink = batch();
    flink.executeSql(
        "CREATE TABLE numbers (n BIGINT) WITH ('connector' = 'datagen', 'number-of-rows' = '30000', 'rows-per-second' = '1000000', 'fields.n.kind' = 'sequence', 'fields.n.start' = '0', 'fields.n.end' = '29999')");
    String columns = "(id BIGINT NOT NULL, city STRING, ts TIMESTAMP_LTZ(3))";
    declare(
        flink,
        Format.ICEBERG,
        columns,
        ", 'partitioned-by' = 'day(ts), bucket(2, id)', 'sort-order' = 'city desc'");
    declare(
        flink,
        Format.DELTA,
        columns,
        ", 'clustered-by' = 'city, id', 'target-file-size' = '16KB', 'property.owner' = 'me'");
    declare(
        flink,
        Format.HUDI,
        columns,
        ", 'partitioned-by' = 'day(ts)', 'zorder-by' = 'city, id', 'event-time' = 'ts'");
    String insert =
        "INSERT INTO $t SELECT n, 'c' || CAST(n % 7 AS STRING), TO_TIMESTAMP_LTZ(n * 5000, 3) FROM numbers";
    flink.explainSql(insert.replace("$t", "hudi"));
    assertThat(folder).isEmptyDirectory();

    List<SinkReport> reports =
        SinkReport.of(finish(intoAll(flink, insert)).getAllAccumulatorResults());

    assertThat(reports)
        .extracting(SinkReport::table, SinkReport::rows, SinkReport::commits, SinkReport::version)
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(Format.values())
                .map(format -> tuple(path(format), 30_000L, 1L, table(format).version()))
                .toList());
    for (Format format : Format.values()) {
      assertThat(
              query(
                  format,
                  "SELECT count(*), count(DISTINCT id) FROM t WHERE city = 'c' || id % 7 AND epoch_ms(ts) = id * 5000"))
          .containsExactly("30000|30000");
      assertThat(staged(format)).isEmpty();
      var read =
          table(format).explain(format == Format.DELTA ? "city = 'c0'" : "ts < '1970-01-02'");
      assertThat(read.rowsRead()).as(format.id()).isLessThan(20_000);
    }
    assertThat(table(Format.DELTA).definition().properties()).containsEntry("owner", "me");
  }

  @Test
  void overwritesThePartitionsThatGetRowsOrTheWholeTable() {
    StreamTableEnvironment flink = batch();
    for (Format format : Format.values()) {
      declare(flink, format, "(id INT, p STRING) PARTITIONED BY (p)", "");
    }
    finish(
        intoAll(
            flink,
            "INSERT INTO $t VALUES (1, 'a/b'); INSERT INTO $t VALUES (2, 'b'), (3, CAST(NULL AS STRING))"));

    finish(
        intoAll(flink, "INSERT OVERWRITE $t VALUES (4, 'b'), (5, 'c'), (6, CAST(NULL AS STRING))"));
    for (Format format : Format.values()) {
      assertThat(query(format, "FROM t ORDER BY id"))
          .containsExactly("1|a/b", "4|b", "5|c", "6|null");
    }

    String whole = "/*+ OPTIONS('overwrite-mode' = 'table') */";
    finish(intoAll(flink, "INSERT OVERWRITE $t " + whole + " PARTITION (p = 'c') VALUES (7)"));
    for (Format format : Format.values()) {
      assertThat(query(format, "SELECT id FROM t ORDER BY id")).containsExactly("1", "4", "6", "7");
    }

    finish(
        intoAll(
            flink,
            "INSERT OVERWRITE $t "
                + whole
                + " SELECT * FROM (VALUES (8, 'z')) v(id, p) WHERE RAND() > 2"));
    for (Format format : Format.values()) {
      assertThat(query(format, "FROM t")).isEmpty();
    }
  }

  @Test
  void writesToANameInTheCatalog() {
    StreamTableEnvironment flink = batch();
    flink.executeSql(
        "CREATE TABLE named (id INT, v STRING) WITH ('connector' = 'tarn', 'table' = 'sales.orders', 'key' = 'id', 'sink.parallelism' = '3', 'home' = '%s')"
            .formatted(folder));

    finish(flink.executeSql("INSERT INTO named VALUES (1, 'a'), (2, 'b'), (1, 'c')"));

    try (var rows = tarn.withHome(folder).table("sales.orders").query("FROM t ORDER BY id")) {
      assertThat(rows.toList()).hasToString("[[1, c], [2, b]]");
    }
  }

  @Test
  void planningRefusesWhatCannotBeWrittenRight() {
    tarn.create(
        path(Format.DELTA),
        Schema.parse("id int not null, v string"),
        new TableOptions().format(Format.DELTA));
    String plain = "(id INT, v STRING)";
    String one = "INSERT INTO $t VALUES (1, 'a')";
    String[] checkpoints = {"execution.checkpointing.interval", "1s"};

    assertRefused(batch(), Format.HUDI, plain, ", 'zorder' = 'id'", one, "Unsupported options");
    assertRefused(
        batch(),
        Format.HUDI,
        plain,
        ", 'zorder-by' = 'nope'",
        one,
        "'zorder-by': there is no column nope");
    assertRefused(batch(), Format.HUDI, plain, ", 'write-mode' = 'upsert'", one, "PRIMARY KEY");
    assertRefused(
        batch(),
        Format.HUDI,
        "(t TIMESTAMP(9))",
        "",
        "INSERT INTO $t VALUES (NOW())",
        "microseconds");
    assertRefused(batch(), Format.DELTA, "(id INT, w STRING)", "", one, "takes no column w");
    assertRefused(
        batch(), Format.DELTA, "(id INT, v INT)", "", "INSERT INTO $t VALUES (1, 2)", "v is int");
    assertRefused(
        batch(),
        Format.DELTA,
        "(v STRING)",
        "",
        "INSERT INTO $t VALUES ('a')",
        "must have a value");
    assertRefused(
        batch(), Format.DELTA, plain, ", 'clustered-by' = 'id'", one, "the table's layout");
    assertRefused(stream(), Format.HUDI, plain, "", one, "execution.checkpointing.interval");
    assertRefused(
        stream(checkpoints), Format.HUDI, plain, "", one.replace("INTO", "OVERWRITE"), "batch");
    assertRefused(
        stream(checkpoints),
        Format.HUDI,
        plain,
        "",
        "INSERT INTO $t SELECT a, MAX(b) FROM (VALUES (1, 'a'), (1, 'b')) v(a, b) GROUP BY a",
        "PRIMARY KEY");
    assertRefused(
        stream(
            checkpoints[0],
            "1s",
            "execution.checkpointing.checkpoints-after-tasks-finish.enabled",
            "false"),
        Format.HUDI,
        plain,
        "",
        one,
        "last rows");
    assertThat(tarn.exists(path(Format.HUDI))).isFalse();
  }

  @Test
  void aRowThatTheTableCannotTakeFailsTheJobAndChangesNothing() {
    tarn.create(path(Format.ICEBERG), Schema.parse("id int not null"), new TableOptions());
    StreamTableEnvironment flink = batch();
    declare(flink, Format.ICEBERG, "(id INT)", "");

    assertThatThrownBy(
            () -> finish(flink.executeSql("INSERT INTO iceberg VALUES (1), (CAST(NULL AS INT))")))
        .rootCause()
        .hasMessageContainingAll("the rows for", "id");
    assertThat(table(Format.ICEBERG).version()).isEmpty();
  }

  private static StreamTableEnvironment stream(String... settings) {
    return StreamTableEnvironment.create(Cluster.environment(settings));
  }

  private void assertRefused(
      StreamTableEnvironment flink,
      Format format,
      String columns,
      String options,
      String insert,
      String words) {
    declare(flink, format, columns, options);
    assertThatThrownBy(() -> flink.explainSql(insert.replace("$t", format.id())))
        .hasStackTraceContaining(words);
  }
}
