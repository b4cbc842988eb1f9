package dev.tarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.engine.sql.Sql;
import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Value;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class StatisticsContractTest extends Lake {
  @Tag("pitfall-01")
  @Tag("pitfall-02")
  @Contract
  void nanAndInfinityHideNoRow(Format format) {
    // The NaN is in the first of several row groups, for which DuckDB writes no bounds at all.
    make(
        in(format),
        "SELECT CASE i WHEN 0 THEN CAST('nan' AS DOUBLE) WHEN 1 THEN -7 ELSE 300 + i % 2 END AS d FROM range(320000) r(i)");
    append("SELECT CAST(unnest(['-inf', '1', 'inf']) AS DOUBLE) AS d");
    append("SELECT CAST('-0.0' AS DOUBLE) AS d");
    assertThat(query("SELECT d FROM t WHERE d > 5000 ORDER BY d"))
        .containsExactly("Infinity", "NaN");
    assertThat(query("SELECT d FROM t WHERE d = 'nan'")).containsExactly("NaN");
    assertThat(query("SELECT d FROM t WHERE d <= 0 ORDER BY d"))
        .containsExactly("-Infinity", "-7.0", "-0.0");
    if (format == Format.ICEBERG) {
      assertThat(files())
          .extracting(file -> file.statsOf(ColumnPath.of("d")))
          .contains(new ColumnStats(new Value.Real(-7), new Value.Real(301), 0L, 1L));
    }
  }

  @Tag("pitfall-03")
  @Tag("pitfall-04")
  @Contract
  void shortenedBoundsHideNoRow(Format format) {
    List<String> texts =
        List.of(
            "x".repeat(15) + "€uro",
            "x".repeat(31) + "😀😀",
            "é".repeat(200),
            "z".repeat(13_000),
            "\uDBFF\uDFFF".repeat(70));
    for (String text : texts) {
      make(
          in(format),
          "SELECT " + Sql.text(text) + " AS s, TIMESTAMPTZ '2024-01-01 00:00:00.000900Z' AS ts");
    }
    for (String text : texts) {
      assertThat(
              query(
                  "SELECT count(*) FROM t WHERE s = "
                      + Sql.text(text)
                      + " AND ts = '2024-01-01 00:00:00.000900'"))
          .containsExactly("1");
    }
  }

  @Contract
  void pruningChangesNoAnswer(Format format) {
    make(
        clustered(format, "n", "s").targetFileSize(ByteSize.parse("8KB")),
        """
        SELECT nullif(i % 100, 7) AS n, 'k' || lpad(CAST(hash(i) % 100 AS VARCHAR), 2, '0') AS s, CAST(i % 100 / 10 AS DECIMAL(4, 1)) AS m,
          CAST(i % 100 / 10 AS FLOAT) AS f, DATE '2024-01-01' + CAST(i % 100 AS INT) AS day, i % 100 < 30 AS flag, CAST(hash(i, 1) // 2 AS BIGINT) AS noise
        FROM range(6000) r(i)
        """);
    Random random = new Random(format.ordinal());
    int pruned = 0;
    for (int round = 0; round < 25; round++) {
      String filter = filter(random, 2);
      try (Rows rows = table().query("SELECT count(*) FROM t WHERE " + filter)) {
        assertThat(String.valueOf(rows.toList().get(0).get(0)))
            .as(filter)
            .isEqualTo(query("SELECT count(*) FILTER (" + filter + ") FROM t").get(0));
        pruned += rows.scan().filesRead() < rows.scan().files() ? 1 : 0;
      }
    }
    assertThat(pruned).isGreaterThan(5);
  }

  private static String filter(Random random, int depth) {
    if (depth > 0 && random.nextBoolean()) {
      return (random.nextInt(3) == 0 ? "NOT " : "")
          + "("
          + filter(random, depth - 1)
          + (random.nextBoolean() ? " AND " : " OR ")
          + filter(random, depth - 1)
          + ")";
    }
    String is = List.of(" = ", " <> ", " < ", " <= ", " > ", " >= ").get(random.nextInt(6));
    int value = random.nextInt(100);
    List<String> forms =
        List.of(
            "n" + is + value,
            value + ".5" + is + "t.N",
            "s" + is + "'k%02d'".formatted(value),
            "s LIKE 'k" + value / 10 + "%'",
            "m" + is + value / 10 + ".25",
            "f" + is + value / 10.0,
            "day" + is + "TIMESTAMP '2024-01-01 12:00:00' + INTERVAL " + value + " DAY",
            "n IN (" + value + ", NULL, 3)",
            "n NOT BETWEEN 10 AND " + value,
            "n IS NULL",
            "flag",
            "n + 1" + is + value);
    return forms.get(random.nextInt(forms.size()));
  }

  @Test
  void aFilterOnOneUseOfTheTableDoesNotPruneAnother() {
    make(in(Format.ICEBERG).partitionKey("n"), "SELECT i AS n FROM range(3) r(i)");
    assertThat(query("SELECT n, (SELECT count(*) FROM t) FROM t WHERE n = 1"))
        .containsExactly("1|3");
    assertThat(query("SELECT n + 1 AS m FROM t WHERE n < m AND m = 2; -- an alias"))
        .containsExactly("2");
    assertThat(query("WITH t AS (SELECT 5 AS n) FROM t WHERE n = 5")).containsExactly("5");
    assertRefused(ErrorCode.INVALID_QUERY, () -> table().explain("nope > 1"), "nope");
    assertRefused(ErrorCode.INVALID_QUERY, () -> table().explain("n > 'many'"), "many");
    assertRefused(ErrorCode.INVALID_QUERY, () -> query("DROP VIEW t"), "SELECT");
  }

  @Tag("pitfall-24")
  @Test
  void hudiFilesHaveWideDecimalsBareIntegersAndTheirOwnName() {
    make(
        in(Format.HUDI).key("id"),
        "SELECT i AS id, CAST(1.75 AS DECIMAL(10, 2)) AS amount FROM range(2) r(i)");
    String carried =
        "SELECT concat_ws('|', _hoodie_commit_time, _hoodie_commit_seqno, _hoodie_record_key) FROM read_parquet(%s) ORDER BY 1";
    List<String> before = duck(carried.formatted(reader(files().get(0))));
    rewriteAll();
    DataFile file = files().get(0);
    assertThat(duck(carried.formatted(reader(file)))).isEqualTo(before);
    assertThat(duck("SELECT DISTINCT _hoodie_file_name FROM read_parquet(" + reader(file) + ")"))
        .containsExactly(file.location().name());
    assertThat(
            duck(
                "SELECT concat_ws('|', name, converted_type, precision) FROM parquet_schema("
                    + reader(file)
                    + ") WHERE name IN ('id', 'amount')"))
        .containsExactly("id", "amount|DECIMAL|38");
  }

  @Test
  void hudiWritesNestedDecimalsWideFromTheFirstLoad() {
    make(in(Format.HUDI), "SELECT [CAST(1.5 AS DECIMAL(5, 1))] AS amounts");
    assertThat(
            duck(
                "SELECT precision FROM parquet_schema("
                    + reader(files().get(0))
                    + ") WHERE converted_type = 'DECIMAL'"))
        .containsExactly("38");
  }

  @Test
  void icebergFieldsAreReadByIdAfterAnotherEngineSwapsTheirNames() {
    make(in(Format.ICEBERG), "SELECT 1 AS a, 2 AS b, [{'x': 3, 'y': 4}] AS points");
    var other = new org.apache.iceberg.hadoop.HadoopTables(tarn.storage().hadoop()).load(path());
    other
        .updateSchema()
        .renameColumn("a", "c")
        .renameColumn("points.x", "z")
        .deleteColumn("b")
        .commit();
    other
        .updateSchema()
        .renameColumn("points.y", "x")
        .addColumn("b", org.apache.iceberg.types.Types.IntegerType.get())
        .commit();
    String sql = "SELECT c, b, points[1].z, points[1].x FROM t";
    assertThat(query(sql)).containsExactly("1|null|3|4");
    rewriteAll();
    assertThat(query(sql)).containsExactly("1|null|3|4");
  }

  @Tag("pitfall-10")
  @Test
  void everyNodeOfAnIcebergFileHasItsFieldId() {
    make(in(Format.ICEBERG), "SELECT {'a': [{'b': 1}], 'm': MAP {'k': 2}} AS s");
    rewriteAll();
    assertThat(
            duck(
                "SELECT name FROM parquet_schema("
                    + reader(files().get(0))
                    + ") WHERE field_id IS NOT NULL"))
        .containsExactly("s", "a", "element", "b", "m", "key", "value");
  }
}
