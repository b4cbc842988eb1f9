package dev.tarn.flink.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Table;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class CatalogTest extends Scripts {
  private String use() {
    return BATCH
        + "CREATE CATALOG lake WITH ('type' = 'tarn', 'home' = '"
        + folder
        + "'); USE CATALOG lake;\n";
  }

  private Table table(String name) {
    return tarn.withHome(folder).table(name);
  }

  @Test
  void tablesThatFlinkMakesAreTarnsOwn() {
    List<JobResult> jobs =
        run(
            use()
                + """
                CREATE DATABASE sales; USE sales;
                CREATE TABLE i (id BIGINT, ts TIMESTAMP(6)) WITH ('partitioned-by' = 'day(ts)', 'sort-order' = 'id desc');
                CREATE TABLE y (id BIGINT, ts TIMESTAMP(6)) WITH ('table-format' = 'hudi', 'event-time' = 'ts', 'partitioned-by' = 'year(ts)');
                CREATE TABLE h (id BIGINT, city STRING, PRIMARY KEY (id) NOT ENFORCED) COMMENT 'keyed' PARTITIONED BY (city)
                  WITH ('table-format' = 'hudi', 'sink.parallelism' = '1');
                CREATE TABLE IF NOT EXISTS h (other INT);
                BEGIN STATEMENT SET;
                INSERT INTO i VALUES (1, TIMESTAMP '2024-01-01 00:00:00'), (2, TIMESTAMP '2024-01-02 00:00:00');
                INSERT INTO y VALUES (1, TIMESTAMP '2024-01-01 00:00:00');
                INSERT INTO h VALUES (1, 'Oslo'), (2, 'Rome');
                END;
                CREATE TABLE d WITH ('table-format' = 'delta', 'clustered-by' = 'city') AS SELECT city, ts FROM i JOIN h USING (id);
                CREATE TABLE twin WITH ('sink.parallelism' = '2') LIKE i;
                """);
    assertThat(jobs.get(1).sinks())
        .containsExactly(
            new JobResult.Sink("lake.sales.d", OptionalLong.of(2), table("sales.d").version()));
    assertThat(table("sales.d").format()).isEqualTo(Format.DELTA);
    assertThat(table("sales.d").definition().layout().clusteredBy()).containsExactly("city");
    assertThat(table("sales.h").definition().key()).containsExactly("id");
    assertThat(table("sales.twin").definition().layout())
        .isEqualTo(table("sales.i").definition().layout());
    assertThat(query(use() + "SHOW CREATE TABLE sales.h").get(0))
        .contains(
            "PRIMARY KEY (`id`)",
            "COMMENT 'keyed'",
            "PARTITIONED BY (`city`)",
            "'sink.parallelism' = '1'");

    Path dropped = table("sales.d").location().toPath();
    assertThat(
            query(
                use()
                    + """
                    SHOW DATABASES; USE sales;
                    ALTER TABLE i ADD (note INT, tags ARRAY<INT> FIRST);
                    ALTER TABLE i RENAME note TO n;
                    ALTER TABLE i DROP tags;
                    ALTER TABLE i RESET ('sort-order');
                    ALTER TABLE i SET ('partitioned-by' = 'month(ts)', 'zorder-by' = 'n', 'property.owner' = 'me');
                    ALTER TABLE h RENAME TO cities;
                    DROP TABLE d; DROP TABLE twin; DROP TABLE IF EXISTS d;
                    SHOW TABLES;
                    SELECT * FROM i WHERE id = 2;
                    """))
        .containsExactly("default", "sales", "cities", "i", "y", "2|2024-01-02T00:00|null");
    assertThat(table("sales.i").definition().layout())
        .hasToString("--partitioned-by 'month(ts)' --zorder-by n");
    assertThat(table("sales.i").definition().properties()).containsEntry("owner", "me");
    assertThat(dropped.resolve("_delta_log")).exists();
  }

  @Test
  void aTableIsReplacedByAQueryOverItself() {
    assertThat(
            query(
                use()
                    + """
                    CREATE TABLE t AS SELECT 1 AS id;
                    REPLACE TABLE t AS SELECT id + 1 AS bigger FROM t;
                    TABLE t;
                    """))
        .containsExactly("2");
  }

  @Test
  void whatItCannotKeepIsRefused() {
    run(use() + "CREATE TABLE d (id BINARY(2), n INT) WITH ('table-format' = 'delta')");
    Map.of(
            "CREATE VIEW v AS SELECT 1", "TEMPORARY VIEW",
            "CREATE TABLE t (id INT) WITH ('connector' = 'datagen')", "other connectors",
            "CREATE TABLE t (id INT, b AS id + 1)", "computed columns",
            "CREATE TABLE t (id INT) WITH ('zorder_by' = 'id')", "'zorder_by'",
            "ALTER TABLE d SET ('table-format' = 'hudi')", "cannot be changed",
            "ALTER TABLE d DROP n", "column")
        .forEach(
            (sql, message) ->
                assertRefused(() -> run(use() + sql), ErrorCode.UNSUPPORTED, message));
    assertThat(query(use() + "SHOW TABLES")).containsExactly("d");
    assertThat(table("default.d").definition().schema().names()).containsExactly("id", "n");
  }
}
