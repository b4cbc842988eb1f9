package dev.tarn.delta;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.format.Change;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Micros;
import dev.tarn.schema.Value;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/**
 * Spark 2, and later releases when asked, count very old days by the Julian calendar and say so in
 * a file's footer. Copied to a file without that note, such a number would mean another day.
 */
final class JulianDates {
  private static final long FIRST_SURE_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
  private static final long FIRST_SURE_TIME = Micros.of(Instant.parse("1900-01-01T00:00:00Z"));

  private JulianDates() {}

  /** Opens the replaced files only when the new ones turn out to hold such old values. */
  static void refuseRewrite(DeltaSnapshot base, Change change) {
    List<StatsColumn> columns = StatsColumn.of(base.definition());
    boolean days = holds(change, columns, Primitive.DATE, FIRST_SURE_DAY);
    boolean times = holds(change, columns, Primitive.TIMESTAMPTZ, FIRST_SURE_TIME);
    if (!days && !times) {
      return;
    }
    DeltaLog log = base.log();
    if (log.readEach(
            change.removed(),
            file -> isJulian(Footers.properties(log.storage(), file.location()), times))
        .contains(true)) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          log.table()
              + " has dates before 1582 or times before 1900 in files that use Spark's legacy calendar, and a rewrite would shift them. Nothing was changed. Rewrite those files once with Spark 3.1 or later.");
    }
  }

  private static boolean holds(
      Change change, List<StatsColumn> columns, Primitive type, long before) {
    return columns.stream()
        .filter(column -> column.type() == type)
        .flatMap(column -> change.added().stream().map(file -> file.statsOf(column.path())))
        .anyMatch(stats -> stats.min() instanceof Value.Int min && min.value() < before);
  }

  /** Spark's own rule, which compares versions as text. Its INT96 times changed a release later. */
  private static boolean isJulian(Map<String, String> footer, boolean times) {
    String version = footer.get("org.apache.spark.version");
    return version != null
        && (version.compareTo(times ? "3.1.0" : "3.0.0") < 0
            || footer.containsKey("org.apache.spark.legacyDateTime")
            || (times && footer.containsKey("org.apache.spark.legacyINT96")));
  }
}
