package dev.tarn.interop;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.tarn.OptimizeOptions;
import dev.tarn.Rows;
import java.nio.file.Files;
import java.util.List;

/**
 * Old dates and times that Spark writes in its legacy calendar, and must itself read back
 * unchanged.
 */
final class LegacyCalendar {
  /**
   * From the year 1 to 1930, and densely around the days on which the calendars' distance changes.
   */
  private static final String ROWS =
      """
      SELECT id, day, time, array(day, NULL) AS days, map('k', named_struct('at', time)) AS times
      FROM (SELECT id, day, timestamp_micros(unix_date(day) * 86400000000 + id * 7777777777 % 86400000000) AS time
        FROM (SELECT id, CASE WHEN id < 400 THEN DATE '0001-01-02' + int(id * 1763)
            WHEN id < 420 THEN DATE '1582-10-15' + int(id - 400) WHEN id < 440 THEN DATE '1582-10-03' - int(id - 420)
            WHEN id < 460 THEN DATE '1000-02-20' + int(id - 440) ELSE DATE '1899-12-29' + int((id - 460) / 4) END AS day
          FROM range(0, 480, 1, 1)))"""
          .replace('\n', ' ');

  private static final String SPARKS =
      "SELECT concat_ws(' ', id, unix_date(day), unix_micros(time), unix_date(days[0]), unix_micros(times['k'].at)) FROM $t";
  private static final String TARNS =
      "SELECT concat_ws(' ', id, day - DATE '1970-01-01', epoch_us(time), days[1] - DATE '1970-01-01', epoch_us(times['k']['at'])) FROM t";

  private LegacyCalendar() {}

  static void write(
      SharedTable table, String zone, String dateMode, String int96Mode, String statement) {
    table.withSparkSetting(
        "spark.sql.session.timeZone",
        zone,
        () ->
            table.withSparkSetting(
                "spark.sql.parquet.datetimeRebaseModeInWrite",
                dateMode,
                () ->
                    table.withSparkSetting(
                        "spark.sql.parquet.int96RebaseModeInWrite",
                        int96Mode,
                        () -> table.spark(statement + " " + ROWS))));
  }

  static void assertSameBeforeAndAfterOptimize(SharedTable table) {
    assertThat(table.path())
        .isDirectoryContaining(
            file ->
                file.toString().endsWith(".parquet")
                    && Files.isRegularFile(file)
                    && contentOf(file.toFile(), ISO_8859_1).contains("legacyDateTime"));
    List<String> expected = table.spark(SPARKS).texts();
    assertThat(tarnReads(table, "")).hasSizeGreaterThan(400).isEqualTo(expected);
    assertThat(tarnReads(table, " WHERE day = DATE '0001-01-02'")).isNotEmpty();

    table.optimize(new OptimizeOptions().rewriteAll());

    assertThat(table.spark(SPARKS).texts()).isEqualTo(expected);
    assertThat(tarnReads(table, "")).isEqualTo(expected);
  }

  private static List<String> tarnReads(SharedTable table, String where) {
    try (Rows rows = table.tarn().query(TARNS + where)) {
      return RowText.sorted(rows.toList());
    }
  }
}
