package dev.tarn.format;

import dev.tarn.schema.DataType;
import dev.tarn.schema.Micros;
import dev.tarn.schema.Value;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * Spark 2, and later releases when asked, store very old days by the Julian calendar and old times
 * without the zone's history, and say so in a file's footer. Later values are the same either way.
 */
public final class SparkCalendar {
  /** In days since 1970. */
  public static final long FIRST_SURE_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

  /** In microseconds since 1970. */
  public static final long FIRST_SURE_TIME = Micros.of(Instant.parse("1900-01-01T00:00:00Z"));

  private SparkCalendar() {}

  /** Whether a type is, or holds, one whose values the calendar can change. */
  public static boolean affects(DataType type) {
    return type == DataType.Primitive.DATE
        || type == DataType.Primitive.TIMESTAMPTZ
        || type.children().stream().anyMatch(child -> affects(child.type()));
  }

  /** Whether a value of a scalar type is so old that the calendar matters. */
  public static boolean isOld(@Nullable Value value, DataType type) {
    return affects(type)
        && value instanceof Value.Int number
        && number.value() < (type == DataType.Primitive.DATE ? FIRST_SURE_DAY : FIRST_SURE_TIME);
  }
}
