package dev.tarn.interop;

import static dev.tarn.interop.Samples.SMALL_FILES;
import static dev.tarn.interop.Samples.allNull;
import static dev.tarn.interop.Samples.events;
import static dev.tarn.interop.Samples.everyType;
import static dev.tarn.interop.Samples.laterEvents;
import static dev.tarn.interop.Samples.points;
import static dev.tarn.interop.Samples.replacing;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Alteration;
import dev.tarn.LoadOptions;
import dev.tarn.OptimizeOptions;
import dev.tarn.TableOptions;
import dev.tarn.schema.ColumnChange;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IcebergInteropTest extends ForeignIcebergTables {
  @Test
  void timeTransforms() {
    String rows =
        """
        SELECT n AS id, (instant + to_years(n::INT))::DATE AS y, instant + to_months(n::INT) AS m,
          (instant + to_days(n::INT))::TIMESTAMP AS d, instant + to_hours(n) AS h
        FROM range(-2, 3) AS s(n), (SELECT TIMESTAMPTZ '1969-12-31 23:59:59.999999Z' AS instant)""";
    assertSamePartitions(
        rows,
        List.of("year(y)", "month(m)", "day(d) as d_date", "hour(h)"),
        "y = '1971-12-31'",
        "m >= '1970-02-01'",
        "d >= '1970-01-02'",
        "h = '1970-01-01 01:59:59.999999'");
    // Before 1970 Iceberg's reader keeps the next partition too, for the sake of old writers.
    table.assertScans(
        2, "y = '1968-12-31'", "d < '1969-12-30'", "h = '1969-12-31 23:59:59.999999'");
  }

  @Test
  void bucketTransforms() {
    assertSamePartitions(
        everyType(1, 6) + " UNION ALL (" + allNull(0) + ")",
        Stream.of("whole", "big", "dec4", "dec38", "words", "bytes", "born", "wall", "instant")
            .map(column -> "bucket(1000, " + column + ")")
            .toList(),
        "whole = -500",
        "big = 30000000000",
        "dec4 = -1.25",
        "words = 'é😀3'",
        "born = '1969-12-31'",
        "instant = '1969-12-31 23:59:59.999999'");
  }

  @Test
  void truncateAndVoidTransforms() {
    assertSamePartitions(
        replacing(everyType(1, 6), "words || 'tail' AS words"),
        List.of(
            "truncate(1000, whole)",
            "truncate(7, big)",
            "truncate(50, dec4)",
            "truncate(3, words)",
            "truncate(3, bytes)",
            "void(flag)"),
        "whole = -500",
        "big > 50000000000",
        "dec4 < -1",
        "words = 'é😀3tail'");
  }

  /** Files have no bounds here, so that only their partition values can prune them. */
  private void assertSamePartitions(String rows, List<String> transforms, String... filters) {
    table.create(
        new TableOptions().partitionedBy(transforms.toArray(String[]::new)),
        "FROM (" + rows + ") LIMIT 0");
    String noBounds =
        table.model().query("DESCRIBE t").stream()
            .map(column -> "'write.metadata.metrics.column." + column.get(0) + "' = 'none'")
            .collect(joining(", "));
    table.spark("ALTER TABLE $t SET TBLPROPERTIES (" + noBounds + ")");
    table.append(rows);
    table.assertScans(1, filters);
    int partitions = table.files();

    table.sparkInserts(rows);
    assertThat(table.spark("SELECT file_count FROM $t.partitions").values())
        .hasSize(partitions)
        .containsOnly("2");
    table.optimize();
    assertThat(table.files()).isEqualTo(partitions);
    table.assertBothRead();
  }

  @Test
  void partitionsEvolve() {
    table.create(
        new TableOptions().key("id").partitionedBy("month(seen)", "bucket(2, id)"), events(0, 11));
    table
        .tarn()
        .alter(
            new Alteration()
                .dropPartition("month(seen)")
                .dropPartition("bucket(2, id)")
                .addPartition("day(seen)"));
    table.append(events(12, 14));
    table.assertPrunes("seen < '2024-01-01'", "seen >= '2024-01-04'");
    table.sparkMerges(laterEvents(11, 12));
    table.upsert(laterEvents(1, 1));
    table.assertBothRead();

    table.optimize();
    assertThat(table.spark("SELECT DISTINCT spec_id FROM $t.files").values()).containsExactly("1");
    table.assertScans(1, "seen >= '2024-01-02' AND seen < '2024-01-03'");

    table.spark("ALTER TABLE $t REPLACE PARTITION FIELD seen_day WITH city");
    table.append(events(15, 17));
    table.optimize();
    table.assertScans(1, "city = 'Lima'");
    table.assertBothRead();
  }

  @Test
  void sortOrderEvolves() {
    table.create(
        new TableOptions().sortOrder("x desc nulls last").targetFileSize(SMALL_FILES),
        points(1, 5000));
    assertThat(table.spark("SHOW TBLPROPERTIES $t").texts())
        .contains("['sort-order', 'x DESC NULLS LAST']");
    table.assertPrunes("x BETWEEN 500 AND 505");

    table.tarn().alter(new Alteration().sortOrder("y"));
    table.sparkInserts(points(5001, 5100));
    table.optimize();
    table.assertPrunes("y BETWEEN 500 AND 505");
    table.spark(
        "CALL ice.system.rewrite_data_files(table => '$t', strategy => 'sort', options => map('rewrite-all', 'true'))");
    table.assertBothRead();
  }

  @Test
  void sparkFollowsColumnsThatTarnChanges() {
    table.create(new TableOptions(), "SELECT 1 AS id, 'old' AS a, 'kept' AS b");
    table
        .tarn()
        .alter(
            new Alteration()
                .changeColumn(new ColumnChange.Drop(ColumnPath.of("a")))
                .changeColumn(new ColumnChange.Rename(ColumnPath.of("b"), "a"))
                .changeColumn(new ColumnChange.Add(ColumnPath.of("b"), DataType.Primitive.STRING))
                .changeColumn(
                    new ColumnChange.Widen(ColumnPath.of("id"), DataType.Primitive.BIGINT))
                .changeColumn(new ColumnChange.Move(ColumnPath.of("id"), Optional.of("a"))));
    table.spark("INSERT INTO $t VALUES ('new', 5000000000, 'more')");
    assertThat(table.spark("SELECT concat_ws(' ', a, id, nvl(b, '-')) FROM $t").values())
        .containsExactlyInAnyOrder("kept 1 -", "new 5000000000 more");
  }

  @Test
  void columnsAreFollowedByFieldId() {
    table.create(
        new TableOptions(), "SELECT 1 AS id, 'old' AS a, 'kept' AS b, {'x': 1, 'y': 2} AS nest");
    table.spark("ALTER TABLE $t DROP COLUMNS a, nest.x");
    table.spark("ALTER TABLE $t RENAME COLUMN b TO a");
    table.spark("ALTER TABLE $t RENAME COLUMN nest.y TO x");
    table.spark("ALTER TABLE $t ADD COLUMN b string");
    table
        .model()
        .run(
            "CREATE OR REPLACE TABLE t AS SELECT 1 AS id, 'kept' AS a, {'x': 2} AS nest, NULL::VARCHAR AS b");
    table.append("SELECT 2 AS id, 'new' AS a, {'x': 3} AS nest, 'again' AS b");
    table.assertBothRead();
    table.optimize();
    table.assertBothRead();
  }

  @Test
  void widenedColumnsStillPrune() {
    table.create(new TableOptions(), "SELECT 1 AS id, 1.5::FLOAT AS f, 1.75::DECIMAL(4, 2) AS d");
    table
        .model()
        .run(
            "CREATE OR REPLACE TABLE t AS SELECT id::BIGINT AS id, f::DOUBLE AS f, d::DECIMAL(20, 2) AS d FROM t");
    table.append(
        new LoadOptions().mergeSchema(),
        "SELECT 5000000000 AS id, 0.1::DOUBLE AS f, 123456789012345678.25::DECIMAL(20, 2) AS d");
    table.assertScans(1, "id = 1", "f > 1", "d > 100");
    table.optimize();
    table.assertBothRead();
  }

  @Test
  void sparksDeleteFilesAreNeverIgnored() {
    table.create(new TableOptions().property("write.delete.mode", "merge-on-read"), events(1, 3));
    table.append(events(4, 6));
    table.sparkChanges("DELETE FROM $t WHERE id = 2");
    table.optimize(new OptimizeOptions().rewriteAll());
    assertThat(table.spark("SELECT count(*) FROM $t.delete_files").values()).containsExactly("0");
    table.append(events(7, 7));
    assertThat(table.spark("SELECT id FROM $t").values())
        .containsExactlyInAnyOrder("1", "3", "4", "5", "6", "7");
  }

  @Test
  void rowIdsOfVersionThreeStay() {
    table.sparkCreates("TBLPROPERTIES ('format-version' = '3')", events(1, 3));
    table.append(events(4, 6));
    String lineage = "SELECT concat_ws(' ', id, _row_id, _last_updated_sequence_number) FROM $t";
    List<String> before = table.spark(lineage).values();
    table.optimize(new OptimizeOptions().rewriteAll());
    table.assertBothRead();
    assertThat(table.spark(lineage).values()).containsExactlyInAnyOrderElementsOf(before);
    assertThat(table.spark("SELECT _row_id FROM $t").values())
        .containsExactlyInAnyOrder("0", "1", "2", "3", "4", "5");
  }
}
