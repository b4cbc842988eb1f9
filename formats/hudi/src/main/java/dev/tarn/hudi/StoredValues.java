package dev.tarn.hudi;

import dev.tarn.format.ColumnStats;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Micros;
import dev.tarn.schema.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.apache.hudi.avro.model.BooleanWrapper;
import org.apache.hudi.avro.model.BytesWrapper;
import org.apache.hudi.avro.model.DateWrapper;
import org.apache.hudi.avro.model.DecimalWrapper;
import org.apache.hudi.avro.model.DoubleWrapper;
import org.apache.hudi.avro.model.FloatWrapper;
import org.apache.hudi.avro.model.HoodieValueTypeInfo;
import org.apache.hudi.avro.model.IntWrapper;
import org.apache.hudi.avro.model.LongWrapper;
import org.apache.hudi.avro.model.StringWrapper;
import org.apache.hudi.stats.ValueType;
import org.jspecify.annotations.Nullable;

/** Converts between Tarn's values and the bounds in Hudi's column statistics. */
final class StoredValues {
  /** Longer than any bound that the engine gives, so above all but absurd values. */
  private static final int TOP_LENGTH = 65;

  private static final Value.Text TOP_TEXT =
      new Value.Text(Character.toString(Character.MAX_CODE_POINT).repeat(TOP_LENGTH));

  /** About as many days from 1970 as a timestamp in microseconds can reach. */
  private static final long FAR_DAYS = 100_000_000;

  private static final int UNTYPED_SCALE = 15;
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  private StoredValues() {}

  static byte[] bytes(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }

  static HoodieValueTypeInfo typeInfo(DataType type) {
    return new HoodieValueTypeInfo(
        valueType(type).ordinal(),
        type instanceof DataType.Decimal decimal
            ? decimal.precision() + "," + decimal.scale()
            : null);
  }

  private static ValueType valueType(DataType type) {
    if (type instanceof DataType.Decimal) {
      return ValueType.DECIMAL;
    }
    return switch ((Primitive) type) {
      case BOOLEAN -> ValueType.BOOLEAN;
      case TINYINT, SMALLINT, INT -> ValueType.INT;
      case BIGINT -> ValueType.LONG;
      case FLOAT -> ValueType.FLOAT;
      case DOUBLE -> ValueType.DOUBLE;
      case STRING -> ValueType.STRING;
      case BINARY -> ValueType.BYTES;
      case DATE -> ValueType.DATE;
      case TIMESTAMP -> ValueType.LOCAL_TIMESTAMP_MICROS;
      case TIMESTAMPTZ -> ValueType.TIMESTAMP_MICROS;
    };
  }

  static Object wrap(Value value, DataType type) {
    if (value instanceof Value.Int number) {
      return type == Primitive.BIGINT || type.isTimestamp()
          ? new LongWrapper(number.value())
          : new IntWrapper(Math.toIntExact(number.value()));
    } else if (value instanceof Value.Real real) {
      return type == Primitive.FLOAT
          ? new FloatWrapper((float) real.value())
          : new DoubleWrapper(real.value());
    } else if (value instanceof Value.Decimal number && type instanceof DataType.Decimal decimal) {
      BigDecimal scaled = number.value().setScale(decimal.scale(), RoundingMode.UNNECESSARY);
      return new BytesWrapper(ByteBuffer.wrap(scaled.unscaledValue().toByteArray()));
    } else if (value instanceof Value.Bytes bytes) {
      return new BytesWrapper(ByteBuffer.wrap(bytes.toArray()));
    }
    return value instanceof Value.Bool bool
        ? new BooleanWrapper(bool.value())
        : new StringWrapper(((Value.Text) value).value());
  }

  /** Whether statistics from before table version 9 have room for a type's values. */
  static boolean fitsUntyped(DataType type) {
    return !(type instanceof DataType.Decimal decimal)
        || Math.max(decimal.scale(), decimal.precision() - decimal.scale()) <= UNTYPED_SCALE;
  }

  /** A bound as it was stored before table version 9, when its wrapper told its type. */
  static Object wrapUntyped(Value value, DataType type) {
    if (value instanceof Value.Decimal number) {
      return new DecimalWrapper(
          ByteBuffer.wrap(
              number
                  .value()
                  .setScale(UNTYPED_SCALE, RoundingMode.UNNECESSARY)
                  .unscaledValue()
                  .toByteArray()));
    } else if (type == Primitive.DATE && value instanceof Value.Int days) {
      // Readers pass it through java.sql.Date, which turns years outside the common era around.
      return new DateWrapper((int) Math.max(FIRST_DAY, Math.min(LAST_DAY, days.value())));
    }
    return wrap(value, type);
  }

  /** A bound as the library unwraps it; null unless it is certain to mean the same in this type. */
  static @Nullable Value read(@Nullable Object bound, DataType type) {
    if (type.isInteger() && (bound instanceof Integer || bound instanceof Long)) {
      return new Value.Int(((Number) bound).longValue());
    } else if ((type == Primitive.DOUBLE && bound instanceof Double)
        || (type == Primitive.FLOAT && bound instanceof Float)) {
      return new Value.Real(((Number) bound).doubleValue());
    } else if (type == Primitive.STRING && bound instanceof CharSequence text) {
      return new Value.Text(text.toString());
    } else if (type == Primitive.BOOLEAN && bound instanceof Boolean bool) {
      return new Value.Bool(bool);
    } else if (type == Primitive.BINARY && bound instanceof ByteBuffer buffer) {
      return Value.Bytes.of(bytes(buffer));
    } else if (type == Primitive.DATE && bound instanceof LocalDate date) {
      return new Value.Int(date.toEpochDay());
    } else if (type == Primitive.DATE && bound instanceof java.sql.Date date) {
      long days = date.toLocalDate().toEpochDay();
      return days > FIRST_DAY && days < LAST_DAY ? new Value.Int(days) : null;
    } else if (type == Primitive.TIMESTAMPTZ && bound instanceof Instant instant) {
      return new Value.Int(Micros.of(instant));
    } else if (type == Primitive.TIMESTAMP && bound instanceof LocalDateTime time) {
      return new Value.Int(Micros.of(time));
    } else if (type instanceof DataType.Decimal decimal
        && bound instanceof BigDecimal number
        && number.stripTrailingZeros().scale() <= decimal.scale()) {
      return new Value.Decimal(number.setScale(decimal.scale(), RoundingMode.UNNECESSARY));
    }
    return null;
  }

  /** Bounds that hold every value of a type. Spark skips a file whose bounds are missing. */
  static ColumnStats widest(DataType type) {
    if (type instanceof DataType.Decimal decimal) {
      BigDecimal top =
          new BigDecimal(
              BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE), decimal.scale());
      return between(new Value.Decimal(top.negate()), new Value.Decimal(top));
    }
    return switch ((Primitive) type) {
      case BOOLEAN -> between(new Value.Bool(false), new Value.Bool(true));
      case TINYINT, SMALLINT, INT -> between(Integer.MIN_VALUE, Integer.MAX_VALUE);
      case BIGINT -> between(Long.MIN_VALUE, Long.MAX_VALUE);
      case DATE -> between(-FAR_DAYS, FAR_DAYS);
      case TIMESTAMP, TIMESTAMPTZ -> between(-FAR_DAYS * Micros.PER_DAY, FAR_DAYS * Micros.PER_DAY);
      case FLOAT, DOUBLE ->
          between(
              new Value.Real(Double.NEGATIVE_INFINITY), new Value.Real(Double.POSITIVE_INFINITY));
      case STRING -> between(new Value.Text(""), TOP_TEXT);
      case BINARY -> between(new Value.Bytes(""), new Value.Bytes("ffffffff".repeat(TOP_LENGTH)));
    };
  }

  /**
   * Hudi merges bounds in Java's order, which parts from the readers' for bytes above 127 and for
   * text from U+D800 on. These bounds are loosened until both orders agree on them.
   */
  static ColumnStats orderProof(ColumnStats stats) {
    if (stats.min() instanceof Value.Text min && stats.max() instanceof Value.Text max) {
      String head = lowPrefix(max.value());
      return new ColumnStats(
          new Value.Text(lowPrefix(min.value())),
          head.equals(max.value()) ? max : ColumnStats.above(head),
          stats.nulls(),
          null);
    }
    return stats.min() instanceof Value.Bytes
        ? new ColumnStats(null, null, stats.nulls(), null)
        : stats;
  }

  /** Stops one short of the surrogates, so that rounding up stays below them. */
  private static String lowPrefix(String text) {
    int end = 0;
    while (end < text.length() && text.charAt(end) < Character.MIN_SURROGATE - 1) {
      end++;
    }
    return text.substring(0, end);
  }

  private static ColumnStats between(long min, long max) {
    return between(new Value.Int(min), new Value.Int(max));
  }

  private static ColumnStats between(Value min, Value max) {
    return new ColumnStats(min, max, null, null);
  }
}
