package dev.tarn.engine.read;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Scan;
import dev.tarn.format.SparkCalendar;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.stream.IntStream;

/**
 * How to turn the values of a file in the {@link SparkCalendar} into those that Spark shows.
 *
 * @param days whether the file's dates are in that calendar
 * @param times whether its times are
 * @param zone the writer's, which Spark records from 3.2 on
 */
record Rebase(boolean days, boolean times, Optional<ZoneId> zone) {
  static final Rebase NONE = new Rebase(false, false, Optional.empty());

  private static final String PREFIX = "org.apache.spark.";
  private static final long SECOND = 1_000_000;
  private static final long DAY = 86_400 * SECOND;

  /** Days from the Julian 1 March of the year 0 to 1970. Its centuries all have the same length. */
  private static final int JULIAN_EPOCH = 719_470;

  private static final int JULIAN_CENTURY = 36_525;

  /** What the footers of files say, in their order. */
  static List<Rebase> of(Database database, List<Scan.File> files) {
    if (files.isEmpty()) {
      return List.of();
    }
    Map<String, Map<String, String>> footers = new HashMap<>();
    database.forEach(
        "SELECT file_name, decode(key), decode(value) FROM parquet_kv_metadata(%s) WHERE key IN ('%2$sversion', '%2$slegacyDateTime', '%2$slegacyINT96', '%2$stimeZone')"
            .formatted(paths(files), PREFIX),
        row ->
            footers
                .computeIfAbsent(row.getString(1), file -> new HashMap<>())
                .put(
                    row.getString(2).substring(PREFIX.length()),
                    requireNonNullElse(row.getString(3), "")));
    List<Rebase> found = new ArrayList<>();
    for (Scan.File file : files) {
      Map<String, String> footer = footers.getOrDefault(file.location().path(), Map.of());
      boolean days = isLegacy(footer, "3.0.0", "legacyDateTime");
      boolean int96 = isLegacy(footer, "3.1.0", "legacyINT96");
      // Spark stores all times of a file in one way, and those in 64 bits follow the dates.
      boolean times = (days != int96 && hasInt96(database, file)) ? int96 : days;
      found.add(new Rebase(days, times, times ? zone(footer) : Optional.empty()));
    }
    return found;
  }

  private static String paths(List<Scan.File> files) {
    return new Scan(files, List.of(), List.of()).paths();
  }

  /** Spark's own rule, which compares versions as text. */
  private static boolean isLegacy(Map<String, String> footer, String since, String mark) {
    String version = footer.get("version");
    return version != null && (version.compareTo(since) < 0 || footer.containsKey(mark));
  }

  private static boolean hasInt96(Database database, Scan.File file) {
    return database.count(
            "SELECT count(*) FROM parquet_schema("
                + paths(List.of(file))
                + ") WHERE type = 'INT96'")
        > 0;
  }

  private static Optional<ZoneId> zone(Map<String, String> footer) {
    try {
      return Optional.ofNullable(footer.get("timeZone")).map(id -> ZoneId.of(id, ZoneId.SHORT_IDS));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** The part that {@link #apply} cannot do: an old time depends on its writer's zone. */
  Rebase unsure() {
    return times && zone.isEmpty() ? new Rebase(false, true, zone) : NONE;
  }

  private boolean covers(DataType type) {
    return (days && type == DataType.Primitive.DATE)
        || (times && type == DataType.Primitive.TIMESTAMPTZ)
        || type.children().stream().anyMatch(child -> covers(child.type()));
  }

  /** A stored value, at any depth, in today's calendar. */
  String apply(String value, DataType type) {
    Rebase sure = zone.isPresent() ? this : new Rebase(days, false, zone);
    return Reshape.scalars(
        value,
        type,
        sure::covers,
        (scalar, kind, path) ->
            kind == DataType.Primitive.DATE ? day(scalar) : time(scalar, zone.orElseThrow()));
  }

  /** A condition: a stored value holds one that this would have to change. */
  String holdsOld(String value, DataType type) {
    List<Field> parts = type.children();
    if (!covers(type)) {
      return "false";
    } else if (type instanceof DataType.Struct) {
      return IntStream.range(0, parts.size())
          .mapToObj(
              i ->
                  holdsOld(
                      "struct_extract_at(" + value + ", " + (i + 1) + ")", parts.get(i).type()))
          .collect(joining(" OR ", "(", ")"));
    } else if (type instanceof DataType.ListOf) {
      return "len(list_filter("
          + value
          + ", lambda __tarn_old: "
          + holdsOld("__tarn_old", parts.get(0).type())
          + ")) > 0";
    } else if (type instanceof DataType.MapOf) {
      return holdsOld("map_entries(" + value + ")", DataType.ListOf.of(new DataType.Struct(parts)));
    }
    return type == DataType.Primitive.DATE
        ? dayNumber(value) + " < " + SparkCalendar.FIRST_SURE_DAY
        : "epoch_us(" + value + ") < " + SparkCalendar.FIRST_SURE_TIME;
  }

  private static String dayNumber(String date) {
    return "(" + date + " - DATE '1970-01-01')";
  }

  private static String day(String date) {
    return "(" + date + " + " + shift(dayNumber(date)) + ")";
  }

  /** The days from a Julian date to the Gregorian one of the same name. */
  private static String shift(String day) {
    return "CAST(CASE WHEN %1$s < %2$d THEN 2 - floor((%1$s + %3$d) / %4$d) + floor((%1$s + %3$d) / %5$d) ELSE 0 END AS INT)"
        .formatted(
            day, SparkCalendar.FIRST_SURE_DAY, JULIAN_EPOCH, JULIAN_CENTURY, 4 * JULIAN_CENTURY);
  }

  /** The same time on the wall clock. Java's old classes know no change of offset before 1900. */
  private static String time(String time, ZoneId zone) {
    long flat =
        1000L * TimeZone.getTimeZone(zone).getOffset(SparkCalendar.FIRST_SURE_TIME / 1000 - 1);
    String wall = "(epoch_us(" + time + ") + " + flat + ")";
    String offset =
        Long.toString(zone.getRules().getOffset(Instant.MIN).getTotalSeconds() * SECOND);
    // No zone changed its offset while the calendars still differed.
    for (ZoneOffsetTransition change : zone.getRules().getTransitions()) {
      long from = change.getDateTimeAfter().toEpochSecond(ZoneOffset.UTC) * SECOND;
      if (from < SparkCalendar.FIRST_SURE_TIME + DAY) {
        offset =
            "if(%s >= %d, %d, %s)"
                .formatted(wall, from, change.getOffsetAfter().getTotalSeconds() * SECOND, offset);
      }
    }
    // Raised first, as DuckDB's whole division rounds towards zero.
    String day =
        "(("
            + wall
            + " + "
            + DAY * JULIAN_EPOCH * 100
            + ") // "
            + DAY
            + " - "
            + JULIAN_EPOCH * 100
            + ")";
    return "CASE WHEN epoch_us(%1$s) < %2$d THEN make_timestamptz(%3$s + %4$s * %5$d - (%6$s)) ELSE %1$s END"
        .formatted(time, SparkCalendar.FIRST_SURE_TIME, wall, shift(day), DAY, offset);
  }
}
