package dev.tarn.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.schema.DataType;
import dev.tarn.schema.Micros;
import dev.tarn.schema.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.IsoFields;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;

/** Applies transforms to single values, as Iceberg's specification defines them. */
public final class TransformValues {
  private static final int EPOCH_YEAR = 1970;

  private TransformValues() {}

  /** The partition value; null for void, and for a transform that Tarn does not know. */
  public static @Nullable Value apply(Transform transform, DataType source, Value value) {
    if (transform instanceof Transform.Identity) {
      return value;
    } else if (transform instanceof Transform.Bucket bucket) {
      return new Value.Int(bucket(value, bucket.count()));
    } else if (transform instanceof Transform.Truncate truncate) {
      return truncate(value, truncate.width());
    } else if (transform instanceof Transform.Time time) {
      return new Value.Int(sinceEpoch(time.grain(), dateTime(value, source)));
    } else if (transform instanceof Transform.Calendar calendar) {
      return new Value.Int(calendarPart(calendar.grain(), dateTime(value, source)));
    }
    return null;
  }

  /** The bucket of an integer, date or timestamp. */
  public static int bucket(long value, int count) {
    // Iceberg hashes the little-endian bytes; the library takes a long's big-endian ones.
    return (MurmurHash3.hash32(Long.reverseBytes(value), 0) & Integer.MAX_VALUE) % count;
  }

  public static int bucket(Value value, int count) {
    if (value instanceof Value.Int number) {
      return bucket(number.value(), count);
    }
    byte[] bytes;
    if (value instanceof Value.Text text) {
      bytes = text.value().getBytes(UTF_8);
    } else if (value instanceof Value.Decimal decimal) {
      bytes = decimal.value().unscaledValue().toByteArray();
    } else {
      bytes = ((Value.Bytes) value).toArray();
    }
    return (MurmurHash3.hash32x86(bytes) & Integer.MAX_VALUE) % count;
  }

  private static Value truncate(Value value, int width) {
    if (value instanceof Value.Int number) {
      return new Value.Int(number.value() - Math.floorMod(number.value(), width));
    } else if (value instanceof Value.Decimal decimal) {
      BigInteger unscaled = decimal.value().unscaledValue();
      return new Value.Decimal(
          new BigDecimal(
              unscaled.subtract(unscaled.mod(BigInteger.valueOf(width))), decimal.value().scale()));
    } else if (value instanceof Value.Text text) {
      int[] points = text.value().codePoints().limit(width).toArray();
      return new Value.Text(new String(points, 0, points.length));
    }
    String hex = ((Value.Bytes) value).hex();
    return new Value.Bytes(hex.substring(0, (int) Math.min(hex.length(), 2L * width)));
  }

  private static LocalDateTime dateTime(Value value, DataType source) {
    long count = ((Value.Int) value).value();
    return source == DataType.Primitive.DATE
        ? LocalDate.ofEpochDay(count).atStartOfDay()
        : Micros.toDateTime(count);
  }

  private static long sinceEpoch(Grain grain, LocalDateTime time) {
    long days = time.toLocalDate().toEpochDay();
    return switch (grain) {
      case YEAR -> time.getYear() - (long) EPOCH_YEAR;
      case MONTH -> (time.getYear() - EPOCH_YEAR) * 12L + time.getMonthValue() - 1;
      case DAY -> days;
      case HOUR -> days * 24 + time.getHour();
      case WEEK -> throw new IllegalArgumentException("Iceberg has no week transform");
    };
  }

  private static int calendarPart(Grain grain, LocalDateTime time) {
    return switch (grain) {
      case YEAR -> time.getYear();
      case MONTH -> time.getMonthValue();
      case WEEK -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case DAY -> time.getDayOfMonth();
      case HOUR -> time.getHour();
    };
  }
}
