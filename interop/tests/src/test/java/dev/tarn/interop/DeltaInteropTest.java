package dev.tarn.interop;

import static dev.tarn.interop.Samples.SMALL_FILES;
import static dev.tarn.interop.Samples.adding;
import static dev.tarn.interop.Samples.events;
import static dev.tarn.interop.Samples.points;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tarn.Alteration;
import dev.tarn.LoadOptions;
import dev.tarn.OptimizeOptions;
import dev.tarn.Rows;
import dev.tarn.Table;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.Format;
import dev.tarn.core.TarnException;
import dev.tarn.core.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeltaInteropTest extends InteropContract {
  DeltaInteropTest() {
    super(Format.DELTA);
  }

  @Test
  void sparkCarriesOnWithLiquidClustering() {
    table.create(
        new TableOptions().clusteredBy("x", "y").targetFileSize(SMALL_FILES), points(1, 2000));
    assertThat(table.spark("DESCRIBE DETAIL $t").texts().get(0)).contains("['x', 'y']");
    table.optimize(new OptimizeOptions().rewriteAll());
    Version clustered = table.version();
    table.spark("OPTIMIZE $t");
    assertThat(table.version()).isEqualTo(clustered);

    table.sparkInserts(points(2001, 2100));
    table.spark("OPTIMIZE $t");
    assertThat(table.spark("DESCRIBE HISTORY $t").rows().stream().map(row -> (String) row.get(4)))
        .containsExactly("OPTIMIZE", "WRITE", "OPTIMIZE", "WRITE");
    table.append(points(2101, 2200));
    table.assertBothRead();

    table.tarn().alter(new Alteration().noClustering());
    assertThat(table.spark("DESCRIBE DETAIL $t").texts().get(0)).doesNotContain("['x', 'y']");
  }

  @Test
  void clusteringColumnPastTheIndexedOnesPrunes() {
    String padding = IntStream.range(0, 35).mapToObj(i -> "0 AS c" + i).collect(joining(", "));
    String rows = "SELECT 1 AS id, " + padding + ", %d AS late";
    table.create(new TableOptions().clusteredBy("late"), rows.formatted(1));
    table.sparkInserts(rows.formatted(2));
    table.assertScans(1, "late = 1", "late = 2");
  }

  @Test
  void columnMappingFollowsSparksRenames() {
    table.sparkCreates(
        "TBLPROPERTIES ('delta.columnMapping.mode' = 'id')",
        "SELECT 1 AS id, 'one' AS a, [{'x': 1}] AS items");
    table.spark("ALTER TABLE $t RENAME COLUMN a TO `b c`");
    table.model().run("ALTER TABLE t RENAME a TO `b c`");
    table.append("SELECT 2 AS id, 'two' AS `b c`, [{'x': 2}] AS items");
    table.assertScans(1, "`b c` = 'two'");
    table.optimize();
    table.assertBothRead();
  }

  @Test
  void columnMappingStartsWithTheFirstOddName() {
    table.create(new TableOptions(), events(1, 2));
    table.model().run("ALTER TABLE t ADD `a note` VARCHAR");
    table.append(new LoadOptions().mergeSchema(), adding(events(3, 4), "'n' AS `a note`"));
    table.assertBothRead();
  }

  @Test
  void eachReadsTheOthersCheckpoint() throws IOException {
    table.create(
        new TableOptions().clusteredBy("id").property("delta.checkpointInterval", "2"),
        events(1, 1));
    table.append(events(2, 2));
    table.append(events(3, 3));
    keepOnlyCheckpoint(2);
    table.assertScans(1, "id = 2");

    table.append(events(4, 4));
    table.sparkInserts(events(5, 5));
    keepOnlyCheckpoint(4);
    assertThat(table.tarn().explain("id = 2").filesRead()).isEqualTo(1);
    assertThat(table.tarn().describe().definition().layout().clusteredBy()).containsExactly("id");
    table.optimize();
    table.assertBothRead();
  }

  private void keepOnlyCheckpoint(int version) throws IOException {
    Path log = table.path().resolve("_delta_log");
    assertThat(log.resolve("%020d.checkpoint.parquet".formatted(version))).exists();
    for (int earlier = 0; earlier < version; earlier++) {
      Files.deleteIfExists(log.resolve("%020d.json".formatted(earlier)));
    }
  }

  @Tag("pitfall-12")
  @Tag("pitfall-17")
  @Test
  void rewritesApplyDeletionVectorsAndKeepRowIdsAndVersions() {
    table.sparkCreates(
        """
        TBLPROPERTIES ('delta.enableRowTracking' = 'true', 'delta.enableDeletionVectors' = 'true',
          'delta.columnMapping.mode' = 'id', 'delta.enableInCommitTimestamps' = 'true', 'tarn.key' = 'id')
        """,
        "SELECT n AS id, 'old' AS v FROM range(6) t(n)");
    table.sparkChanges("UPDATE $t SET v = 'spark' WHERE id = 1");
    table.append("SELECT n AS id, 'tarn' AS v FROM range(6, 8) t(n)");
    table.assertTarnReads("true");
    String lineage = "SELECT id, _metadata.row_id, _metadata.row_commit_version FROM $t";
    List<String> before = table.spark(lineage).texts();
    assertThat(before)
        .isEqualTo(texts("0 0 0", "1 1 1", "2 2 0", "3 3 0", "4 4 0", "5 5 0", "6 7 2", "7 8 2"));

    table.optimize(new OptimizeOptions().rewriteAll());
    assertThat(table.tarn().describe().health().filesWithDeletes()).isZero();
    table.upsert("SELECT 2::BIGINT AS id, 'new' AS v");
    table.sparkChanges("DELETE FROM $t WHERE id IN (0, 7)");
    table.optimize(new OptimizeOptions().rewriteAll());
    table.tarn().vacuum(Duration.ZERO);
    assertThat(table.path()).isDirectoryNotContaining("glob:**.bin");
    assertThat(table.spark(lineage).texts())
        .isEqualTo(texts("1 1 1", "2 2 4", "3 3 0", "4 4 0", "5 5 0", "6 7 2"));
    table.assertBothRead();
  }

  @Test
  void sparkReadsTarnsChangesFromTheFeed() {
    table.create(
        new TableOptions()
            .key("id")
            .partitionKey("p")
            .property("delta.enableChangeDataFeed", "true")
            .property("delta.enableDeletionVectors", "true")
            .property("delta.columnMapping.mode", "id"),
        "FROM (VALUES (1, 'a', 10), (2, 'a', 20), (3, 'a', 30), (4, 'b', 40), (5, 'b', 50), (5, 'b', 51), (7, 'b', 70)) t(id, p, v)");
    table.sparkChanges("DELETE FROM $t WHERE id = 3");
    table.upsert(
        "FROM (VALUES (1, 'a', 11), (2, 'b', 21), (3, 'a', 31), (5, 'b', 52)) t(id, p, v)");
    table.delete("SELECT 4 AS id");
    table.optimize(new OptimizeOptions().rewriteAll());
    table.upsert("SELECT 6 AS id, 'a' AS p, 60 AS v");
    table.overwrite("SELECT 9 AS id, 'c' AS p, 90 AS v");
    assertThat(
            table
                .spark("SELECT _commit_version, _change_type, id, p, v FROM table_changes('$t', 2)")
                .texts())
        .isEqualTo(
            texts(
                "2 'update_preimage' 1 'a' 10",
                "2 'update_postimage' 1 'a' 11",
                "2 'update_preimage' 2 'a' 20",
                "2 'update_postimage' 2 'b' 21",
                "2 'insert' 3 'a' 31",
                "2 'update_preimage' 5 'b' 50",
                "2 'update_postimage' 5 'b' 52",
                "2 'delete' 5 'b' 51",
                "3 'delete' 4 'b' 40",
                "5 'insert' 6 'a' 60",
                "6 'delete' 1 'a' 11",
                "6 'delete' 2 'b' 21",
                "6 'delete' 3 'a' 31",
                "6 'delete' 5 'b' 52",
                "6 'delete' 6 'a' 60",
                "6 'delete' 7 'b' 70",
                "6 'insert' 9 'c' 90"));
  }

  @Test
  void defaultsAreFilledInAndConstraintsAllowOnlyOptimize() {
    table.spark(
        """
        CREATE TABLE $t (id INT, note STRING DEFAULT 'none', day DATE DEFAULT DATE '2026-01-02') USING delta
          TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported')
        """);
    table.append("SELECT 1 AS id");
    table.spark("ALTER TABLE $t ADD CONSTRAINT positive CHECK (id > 0)");
    assertThatThrownBy(() -> table.append("SELECT -1 AS id"))
        .isInstanceOf(TarnException.class)
        .hasMessageContaining("CHECK constraints");
    table.optimize(new OptimizeOptions().rewriteAll());
    assertThat(table.spark("SELECT concat_ws(' ', id, note, day) FROM $t").values())
        .containsExactly("1 none 2026-01-02");
  }

  @Test
  void veryOldDatesKeepTheirDay() {
    table.create(new TableOptions(), "SELECT 2 AS id, DATE '0001-01-01' AS day");
    table.optimize(new OptimizeOptions().rewriteAll());
    assertThat(table.spark("SELECT string(day) FROM $t").values()).containsExactly("0001-01-01");
  }

  @Test
  void sparksLegacyCalendarIsReadAndRewrittenRight() {
    // INT96 is Spark's default for times, and has a setting of its own.
    LegacyCalendar.write(
        table, "America/Los_Angeles", "LEGACY", "LEGACY", "CREATE TABLE $t USING delta AS");
    LegacyCalendar.write(table, "Europe/Amsterdam", "CORRECTED", "LEGACY", "INSERT INTO $t");
    LegacyCalendar.write(table, "UTC", "LEGACY", "CORRECTED", "INSERT INTO $t");
    LegacyCalendar.assertSameBeforeAndAfterOptimize(table);
  }

  /** Spark 3.5 cannot read the one table with widened types, nor write the off-spec one. */
  @Test
  void otherEnginesTablesKeepTheirRows(@TempDir Path folder) throws Exception {
    Path shared = Path.of(System.getProperty("tarn.shared", ""));
    Path archive = shared.resolve("tables/delta.tar.gz");
    assumeTrue(Files.exists(archive), "the tables of other engines are not at " + archive);
    assertThat(
            new ProcessBuilder("tar", "xzf", archive.toString(), "-C", folder.toString())
                .start()
                .waitFor())
        .isZero();
    for (String line : Files.readAllLines(shared.resolve("SOURCES.tsv"))) {
      String[] source = line.split("\t", -1);
      if (!source[0].startsWith("delta/")) {
        continue;
      }
      Table other = Tarn.open().table(folder.resolve(source[0]).toString());
      List<String> rows = rowsOf(other);
      assertThat(rows).as(source[0]).hasSize(Integer.parseInt(source[1]));
      OptimizeOptions all = new OptimizeOptions().rewriteAll();
      if (line.contains("off-spec")) {
        assertThat(other.describe().unsupported()).contains("the table feature liquid");
        assertThatThrownBy(() -> other.optimize(all))
            .hasMessageContaining("the table feature liquid");
        continue;
      }
      String query = "SELECT to_json(struct(*)) FROM delta.`" + other.location() + "`";
      List<String> before = source[2].contains("Spark") ? table.spark(query).texts() : null;
      assertThat(other.optimize(all).rewrittenFiles()).as(source[0]).isPositive();
      assertThat(rowsOf(other)).as(source[0]).isEqualTo(rows);
      if (before != null) {
        assertThat(table.spark(query).texts()).as(source[0]).hasSameSizeAs(rows).isEqualTo(before);
      }
    }
  }

  private static List<String> rowsOf(Table table) {
    try (Rows rows = table.query("SELECT t::VARCHAR FROM t")) {
      return RowText.sorted(rows.toList());
    }
  }

  /** Rows as {@link RowText} spells them, from values between spaces. */
  private static List<String> texts(String... rows) {
    return Stream.of(rows).map(row -> "[" + row.replace(" ", ", ") + "]").sorted().toList();
  }
}
