package dev.tarn.flink.run;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.LoadOptions;
import dev.tarn.Rows;
import dev.tarn.Table;
import dev.tarn.TableOptions;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.core.Version;
import dev.tarn.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;

public class SourceTest extends Scripts {
  private static final AtomicInteger SEEN = new AtomicInteger();
  private static final int ROWS = 3_000;

  /** Slows a job down so that it takes checkpoints, and fails it once in their midst. */
  public static final class Stumble extends ScalarFunction {
    private static final long serialVersionUID = 1L;

    public Long eval(Long id) throws InterruptedException {
      int seen = SEEN.incrementAndGet();
      if (seen == ROWS * 2) {
        throw new IllegalStateException("stumbled");
      } else if (seen % 10 == 0 && seen < ROWS * 2) {
        Thread.sleep(2);
      }
      return id;
    }
  }

  private String declare(String name, String columns, String options) {
    return "CREATE TABLE `%s` (%s) WITH ('connector' = 'tarn', 'path' = '%s'%s);\n"
        .formatted(name, columns, path(name), options);
  }

  private static List<Input> ids(int from, int to, String note) {
    return text(
        IntStream.range(from, to)
            .mapToObj(i -> i + "," + note)
            .collect(joining("\n", "id,note\n", "\n")));
  }

  @Test
  void eachLiveRowOfEachFormatArrivesOnceThroughAFailure() {
    StringBuilder script = new StringBuilder();
    for (Format format : Format.values()) {
      TableOptions table = new TableOptions().format(format).key("id");
      if (format == Format.HUDI) {
        table.property("hoodie.table.type", "MERGE_ON_READ");
      }
      String path = path(format.id());
      tarn.load(path, ids(0, 100, "old"), new LoadOptions().table(table));
      tarn.load(path, ids(100, ROWS + 10, "old"), new LoadOptions());
      tarn.load(path, ids(0, 10, "any"), new LoadOptions().mode(LoadOptions.Mode.DELETE));
      tarn.load(path, ids(10, 15, "new"), new LoadOptions().mode(LoadOptions.Mode.UPSERT));
      script.append(declare(format.id(), "note STRING, id BIGINT", ", 'scan.split-size' = '2KB'"));
    }
    List<String> counts =
        query(
            script
                + """
                SET 'execution.checkpointing.interval' = '50ms';
                SET 'restart-strategy.failure-rate.delay' = '1ms';
                CREATE TEMPORARY FUNCTION stumble AS '%s';
                SELECT f, count(*), sum(stumble(id)), count(NULLIF(note, 'old')) FROM (
                  SELECT 'i' AS f, * FROM iceberg UNION ALL SELECT 'd', * FROM delta UNION ALL SELECT 'h', * FROM hudi)
                GROUP BY f
                """
                    .formatted(Stumble.class.getName()));
    String whole = "|" + ROWS + "|" + IntStream.range(10, ROWS + 10).sum() + "|5";
    assertThat(counts).containsExactlyInAnyOrder("i" + whole, "d" + whole, "h" + whole);
    assertThat(SEEN.get())
        .as("the job failed, and did not start afresh")
        .isBetween(ROWS * 3, ROWS * 5 - 1);
  }

  @Test
  void everyTypeKeepsItsValuesInAnyZone() {
    String columns =
        "b boolean, s smallint, f float, n decimal(20,3), raw binary, d date, ts timestamp, tz timestamptz, u uuid, t time,"
            + " nest struct<at timestamp, tags list<date>, skipped int>, m map<string, list<int>>";
    tarn.create(path("t"), Schema.parse(columns), new TableOptions());
    Table table = tarn.table(path("t"));
    try (Rows values =
        table.query(
            """
            SELECT true b, 7::smallint s, 1.5::float f, 12345678901234567.891::decimal(20,3) n, 'a'::blob raw, DATE '1500-03-01' d,
              TIMESTAMP '1969-12-31 23:59:59.999999' ts, TIMESTAMPTZ '2024-03-10 07:30:00.000001Z' tz,
              '00000000-0000-0000-0000-00000000000a'::uuid u, TIME '01:02:03' t,
              {'at': TIMESTAMP '2024-03-10 02:30:00', 'tags': [DATE '2020-01-02', NULL], 'skipped': 1} nest, MAP {'k': [1, NULL], 'e': []} m
            UNION ALL BY NAME SELECT NULL b""")) {
      table.load(List.of(values.asInput()), new LoadOptions());
    }
    assertThat(
            query(
                BATCH
                    + declare(
                        "t",
                        "b BOOLEAN, s INT, f FLOAT, n DECIMAL(21,3), `raw` BYTES, d DATE, ts TIMESTAMP(6), tz TIMESTAMP_LTZ(6), u STRING, t TIME,"
                            + " nest ROW<tags ARRAY<DATE>, `at` TIMESTAMP(3)>, m MAP<STRING, ARRAY<INT>>",
                        "")
                    + """
                    SET 'table.local-time-zone' = 'Asia/Tokyo';
                    SELECT b, s, f, n, CAST(`raw` AS STRING), d, ts, tz, u, t, nest, m['k'], m['e'] FROM t ORDER BY b;
                    SELECT count(*) FROM t WHERE tz > CAST(TIMESTAMP '2024-03-10 16:30:00' AS TIMESTAMP_LTZ(6))
                      AND tz < CAST(TIMESTAMP '2024-03-10 16:30:01' AS TIMESTAMP_LTZ(6))
                      AND b AND s IN (7, 3000000) AND f >= 1.5 AND n > 1.0005 AND d < DATE '1600-01-01' AND u <> 'x';
                    """))
        .containsExactly(
            "null|".repeat(12) + "null",
            "true|7|1.5|12345678901234567.891|a|1500-03-01|1969-12-31T23:59:59.999999|2024-03-10T07:30:00.000001Z"
                + "|00000000-0000-0000-0000-00000000000a|01:02:03|{tags=[2020-01-02, null], at=2024-03-10T02:30}|[1, null]|[]",
            "1");
  }

  @Test
  void aFilterLeavesFilesUnopenedAndLosesNoRow() throws IOException {
    String path = path("t");
    tarn.load(path, text("id,name,ts\n9,zed,2030-01-01 00:00:00\n"), new LoadOptions());
    Version first = tarn.table(path).version().orElseThrow();
    String table = BATCH + declare("t", "id BIGINT, name STRING, ts TIMESTAMP(3)", "");
    List<Path> early;
    try (Stream<Path> files = Files.walk(Path.of(path))) {
      early = files.filter(file -> file.toString().endsWith(".parquet")).toList();
    }
    tarn.load(
        path,
        text("id,name,ts\n1,it's,2024-01-01 00:00:00.123456\n2,,2024-01-02 00:00:00\n"),
        new LoadOptions());
    assertThat(query(table + "SELECT id FROM t /*+ OPTIONS('scan.as-of' = '" + first + "') */"))
        .containsExactly("9");
    for (Path file : early) {
      Files.writeString(file, "damaged");
    }
    String each =
        Stream.of(
                "id < 2",
                "name = 'it''s'",
                "name LIKE 'it%'",
                "ts = TIMESTAMP '2024-01-01 00:00:00.123'",
                "name IS NULL OR 2 = id")
            .map(filter -> "SELECT id FROM t WHERE " + filter)
            .collect(joining(" UNION ALL "));
    assertThat(query(table + each)).containsExactlyInAnyOrder("1", "1", "1", "1", "2");
    assertThat(query(table + "EXPLAIN SELECT name FROM t WHERE id < 2").get(0))
        .contains("filter=[<(id, 2)], project=[id, name]");
    assertRefused(() -> run(table + "SELECT * FROM t"), ErrorCode.STORAGE_FAILED, ".parquet");
  }

  @Test
  void theDeclarationThatMadeATableReadsItThoughTheFormatWidensItsTypes() {
    String table =
        BATCH + declare("t", "n TINYINT, d ARRAY<DECIMAL(5,2)>", ", 'table-format' = 'hudi'");
    assertThat(query(table + "INSERT INTO t VALUES (CAST(-128 AS TINYINT), ARRAY[1.25]); TABLE t"))
        .containsExactly("-128|[1.25]");

    tarn.load(path("t"), text("{\"n\": 128, \"d\": []}\n"), new LoadOptions());
    assertRefused(() -> run(table + "TABLE t"), ErrorCode.JOB_FAILED, "128");
  }

  @Test
  void aDeclarationThatDoesNotFitIsRefused() {
    tarn.load(path("t"), text("id,note\n1,a\n,b\n"), new LoadOptions());
    assertRefused(
        () -> run(declare("t", "id INT", "") + "TABLE t"),
        ErrorCode.SCHEMA_MISMATCH,
        "Declare it as BIGINT");
    assertRefused(
        () -> run(declare("t", "di BIGINT", "") + "TABLE t"),
        ErrorCode.SCHEMA_MISMATCH,
        "no column di");
    assertRefused(
        () -> run(declare("none", "id INT", "") + "TABLE `none`"),
        ErrorCode.TABLE_NOT_FOUND,
        "none");
    assertRefused(
        () -> run(declare("t", "id BIGINT NOT NULL", "") + "TABLE t"),
        ErrorCode.JOB_FAILED,
        "holds a null");
  }
}
