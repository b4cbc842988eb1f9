package dev.tarn.flink.frame;

import static java.util.stream.Collectors.joining;

import dev.tarn.schema.Names;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Spells names and intervals in Flink's SQL. */
final class FlinkSql {
  private static final int MAX_DAYS = 999;

  private FlinkSql() {}

  static String name(String name) {
    return Names.backticked(name);
  }

  static String names(List<String> names) {
    return names.stream().map(FlinkSql::name).collect(joining(", "));
  }

  static String interval(Duration time) {
    if (time.isNegative() || time.toDays() > MAX_DAYS || time.toNanos() % 1_000_000 != 0) {
      throw DataFrames.usage(
          "Flink cannot count with "
              + time
              + ". Give whole milliseconds, from 0 to "
              + MAX_DAYS
              + " days.");
    }
    return String.format(
        Locale.ROOT,
        "INTERVAL '%d %02d:%02d:%02d.%03d' DAY(3) TO SECOND(3)",
        time.toDays(),
        time.toHoursPart(),
        time.toMinutesPart(),
        time.toSecondsPart(),
        time.toMillisPart());
  }
}
