package dev.tarn.interop;

import static dev.tarn.interop.Samples.adding;
import static dev.tarn.interop.Samples.events;
import static dev.tarn.interop.Samples.laterEvents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.OptimizeOptions;
import dev.tarn.OptimizeOptions.Strategy;
import dev.tarn.TableOptions;
import dev.tarn.core.TimelineEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class HudiInteropTest extends ForeignHudiTables {

  @Tag("pitfall-24")
  @Test
  void incrementalReadAcrossOptimizeIsEmpty() {
    table.create(new TableOptions().key("id"), events(1, 2));
    table.append(events(3, 4));
    String stamps = "SELECT id, _hoodie_commit_time, _hoodie_record_key FROM $t";
    List<String> before = table.spark(stamps).texts();
    // The read starts at a completion time, and includes it.
    Instant loaded =
        table.tarn().timeline().stream()
            .map(TimelineEntry::time)
            .max(Instant::compareTo)
            .orElseThrow();
    String changes =
        "SELECT id FROM hudi_table_changes('$t', 'latest_state', '%s')"
            .formatted(
                DateTimeFormatter.ofPattern("yyyyMMddHHmmssSSS")
                    .withZone(ZoneOffset.UTC)
                    .format(loaded.plusMillis(1)));

    table.optimize();
    assertThat(table.spark(stamps).texts()).isEqualTo(before);
    assertThat(table.spark(changes).values()).isEmpty();
    table.upsert(laterEvents(4, 5));
    assertThat(table.spark(changes).values()).containsExactlyInAnyOrder("4", "5");
  }

  @Test
  void sparkUpsertsIntoTheSameBuckets() {
    table.create(
        new TableOptions()
            .key("id")
            .eventTime("seen")
            .partitionKey("city")
            .bucketIndex("id:2")
            .property("hoodie.bucket.index.partition.expressions", "city=Oslo,4"),
        events(1, 20));
    table.assertPrunes("id = 1");
    assertSparkKeepsKeysAndGroups(laterEvents(1, 30), 4 + 2 + 2);
    table.upsert(laterEvents(25, 35));
    table.assertBothRead();
  }

  @Tag("pitfall-23")
  @Test
  void compositeKeysWithOddTextHashAlike() {
    String rows =
        """
        SELECT id, DATE '2024-01-01' AS born, 1.5::DECIMAL(4, 2) AS size,
  TIMESTAMPTZ '2024-01-01 00:00:00.000900Z' AS seen, %d AS hits, 'p' AS part
        FROM unnest(['a,b', 'a:b', 'é', 'plain', '2025-03-01 09:00:01', '2025-03-01 09:00:02',
          '2025-03-01 09:00:03', '2025-03-01 09:00:04']) AS s(id)""";
    table.create(
        new TableOptions()
            .key("id", "born", "size", "seen")
            .partitionKey("part")
            .bucketIndex("id:4"),
        rows.formatted(0));
    assertSparkKeepsKeysAndGroups(rows.formatted(1), table.files());
  }

  /** Spark's upsert finds rows by their key text and bucket alone, unlike MERGE, which joins. */
  private void assertSparkKeepsKeysAndGroups(String rows, int groups) {
    table.model().stage(rows);
    table.model().deleteBatch();
    table.withSparkSetting(
        "hoodie.spark.sql.insert.into.operation", "upsert", () -> table.sparkInserts(rows));
    table.assertBothRead();
    assertThat(table.files()).isEqualTo(groups);
  }

  @Test
  void timeGrainsPrune() {
    table.create(
        new TableOptions()
            .key("id")
            .eventTime("seen")
            .partitionedBy("year(seen)", "month(seen)", "day(seen)", "hour(seen)"),
        events(1, 5));
    table.assertScans(2, "year(seen) = 2023 AND seen < '2024-01-01'");
    Spark.Answer hour =
        table.spark("SELECT id FROM $t WHERE year = 2024 AND month = 1 AND day = 1 AND hour = 8");
    assertThat(hour.values()).containsExactly("4");
    assertThat(hour.files()).isEqualTo(1);

    // One key with several partition columns is spelled "id:1".
    assertSparkKeepsKeysAndGroups(
        adding(
            laterEvents(4, 6),
            "year(seen)::INT AS year, month(seen)::INT AS month, day(seen)::INT AS day, hour(seen)::INT AS hour"),
        6);
    assertThat(table.tarn().explain("seen >= '2024-01-02'").filesRead()).isEqualTo(1);
  }

  @Test
  void weeksAreSparksWeeks() {
    table.create(new TableOptions().eventTime("seen").partitionedBy("week(seen)"), events(0, 5));
    assertThat(table.spark("SELECT DISTINCT week, weekofyear(seen) FROM $t").texts())
        .containsExactly("[1, 1]", "[52, 52]");
  }

  @Test
  void mergeOnReadWithSparksLogs() throws IOException {
    table.create(
        new TableOptions()
            .key("id")
            .eventTime("seen")
            .property("hoodie.table.type", "MERGE_ON_READ"),
        events(1, 6));
    table.sparkChanges("UPDATE $t SET amount = 1.25 WHERE id = 1");
    table.sparkChanges("DELETE FROM $t WHERE id = 2");
    try (Stream<Path> files = Files.list(table.path())) {
      assertThat(files).anyMatch(file -> file.getFileName().toString().contains(".log."));
    }
    table.assertBothRead();
    table.assertBothRead("amount = 1.25");

    // Such a MERGE logs only the columns that it sets.
    Path keys =
        table.model().stage("SELECT id, seen FROM (" + events(1, 4) + ") WHERE id IN (1, 4)");
    for (String change : List.of("amount = 7.25", "city = 'Riga'")) {
      table.spark(
          "MERGE INTO $t AS t USING (SELECT * FROM parquet.`"
              + keys
              + "`) AS s ON t.id = s.id WHEN MATCHED THEN UPDATE SET seen = s.seen, "
              + change);
      table.model().run("UPDATE t SET " + change + " WHERE id IN (1, 4)");
    }
    table.assertBothRead();

    table.upsert(laterEvents(6, 7));
    table.assertBothRead();
    table.sparkMerges(laterEvents(3, 3));
    table.optimize();
    table.assertBothRead();
  }

  @Test
  void changesFromAListingOlderThanAnOptimizeAreKeptOnMergeOnRead() {
    table.create(
        new TableOptions().key("id").property("hoodie.table.type", "MERGE_ON_READ"), events(1, 4));
    table.append(events(5, 8));
    table.sparkChanges("DELETE FROM $t WHERE id = 1");
    for (String change :
        List.of(
            "DELETE FROM $t WHERE id IN (2, 7)",
            "UPDATE $t SET amount = 1.25 WHERE id IN (3, 6)")) {
      table.assertBothRead();
      // Sorting changes the rows' positions too.
      table.optimizeUnnoticed(
          new OptimizeOptions().rewriteAll().strategy(Strategy.SORT).columns("id desc"));
      table.sparkChanges(change);
    }

    table.tarn();
    table.assertBothRead();
    assertThat(table.files()).isEqualTo(2);
  }

  @Test
  void changesFromAListingOlderThanAnOptimizeFailOnCopyOnWrite() {
    table.create(new TableOptions().key("id"), events(1, 4));
    int id = 5;
    for (String change :
        List.of("DELETE FROM $t WHERE id = 2", "UPDATE $t SET amount = 1.25 WHERE id = 3")) {
      table.append(events(id, id++));
      table.assertBothRead();
      table.optimizeUnnoticed(new OptimizeOptions());

      assertThatThrownBy(() -> table.spark(change)).hasMessageFindingMatch("FileID .* not exist");
    }
    // Spark first rolls back its failed write, which Tarn's commits have passed.
    table.tarn();
    table.sparkChanges("DELETE FROM $t WHERE id = 2");
    table.assertBothRead();
  }

  @Test
  void sparksLegacyCalendarIsReadAndRewrittenRight() {
    table.withSparkSetting(
        "hoodie.spark.sql.insert.into.operation",
        "bulk_insert",
        () ->
            LegacyCalendar.write(
                table,
                "Asia/Tokyo",
                "LEGACY",
                "LEGACY",
                "CREATE TABLE $t USING hudi LOCATION '"
                    + table.path()
                    + "' TBLPROPERTIES (type = 'mor', primaryKey = 'id') AS"));
    table.spark("DELETE FROM $t WHERE id = 3");
    LegacyCalendar.assertSameBeforeAndAfterOptimize(table);
  }

  @Test
  void inlineClusteringCarriesOnWithTheZorder() {
    table.create(
        new TableOptions()
            .key("id")
            .zorderBy("amount", "city")
            .property("hoodie.clustering.inline.max.commits", "1"),
        events(1, 4));
    table.append(events(5, 8));
    table.sparkInserts(events(9, 10));
    assertThat(table.tarn().timeline()).anyMatch(entry -> entry.action().equals("replacecommit"));
    table.upsert(laterEvents(1, 2));
    table.assertBothRead();
  }

  @Tag("pitfall-24")
  @Test
  void archivedHistoryRevivesNoFile() {
    table.create(
        new TableOptions()
            .key("id")
            .property("hoodie.keep.min.commits", "4")
            .property("hoodie.keep.max.commits", "5"),
        events(1, 1));
    table.append(events(2, 2));
    table.optimize();
    for (int id = 3; id <= 18; id++) {
      table.append(events(id, id));
    }
    assertThat(table.path().resolve(".hoodie/timeline/history")).isNotEmptyDirectory();
    table.assertBothRead();
    table.assertScans(1, "id = 10");
    table.sparkChanges("UPDATE $t SET amount = 0 WHERE id = 1");
    table.assertBothRead();
  }
}
