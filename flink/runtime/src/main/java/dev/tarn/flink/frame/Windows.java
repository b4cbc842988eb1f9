package dev.tarn.flink.frame;

import static dev.tarn.flink.frame.FlinkSql.name;
import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Calls Flink's window functions. */
final class Windows {
  private static final int MILLIS_DIGITS = 3;
  private static final String ROUNDED = "tarn_window_on";

  private Windows() {}

  static DataFrame over(
      DataFrame frame,
      String function,
      String column,
      List<String> partitionBy,
      Duration... times) {
    if (Stream.of(times).anyMatch(Duration::isZero)) {
      throw DataFrames.usage("a window's size, slide, step or gap must be above zero.");
    }
    LogicalType type = frame.require(column).getDataType().getLogicalType();
    if (type.is(LogicalTypeFamily.TIMESTAMP)
        && LogicalTypeChecks.getPrecision(type) > MILLIS_DIGITS) {
      // Flink's windows read any timestamp as one of milliseconds, whose binary form differs.
      String coarse =
          type.is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE)
              ? "TIMESTAMP(3)"
              : "TIMESTAMP_LTZ(3)";
      DataFrame timed = frame.withColumn(ROUNDED, "CAST(" + name(column) + " AS " + coarse + ")");
      return over(timed, function, ROUNDED, partitionBy, times).dropColumns(ROUNDED);
    }
    return frame.query(
        "SELECT * FROM TABLE(%s(TABLE %s%s, DESCRIPTOR(%s), %s))"
            .formatted(
                function,
                frame.view(),
                partitionBy.isEmpty() ? "" : " PARTITION BY (" + FlinkSql.names(partitionBy) + ")",
                name(column),
                Stream.of(times).map(FlinkSql::interval).collect(joining(", "))));
  }
}
