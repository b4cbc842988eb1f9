package dev.tarn.iceberg;

import dev.tarn.schema.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/** Converts between Tarn's values and the Java objects that Iceberg holds them in. */
final class Values {
  private Values() {}

  /** Null for null, and for a value of a type that Tarn lacks. */
  static @Nullable Value read(@Nullable Object object) {
    if (object instanceof Integer || object instanceof Long) {
      return new Value.Int(((Number) object).longValue());
    } else if (object instanceof Float || object instanceof Double) {
      return new Value.Real(((Number) object).doubleValue());
    } else if (object instanceof CharSequence text) {
      return new Value.Text(text.toString());
    } else if (object instanceof BigDecimal decimal) {
      return new Value.Decimal(decimal);
    } else if (object instanceof Boolean bool) {
      return new Value.Bool(bool);
    } else if (object instanceof UUID uuid) {
      return Value.Bytes.of(UUIDUtil.convert(uuid));
    } else if (object instanceof byte[] bytes) {
      return Value.Bytes.of(bytes);
    }
    return object instanceof ByteBuffer bytes
        ? Value.Bytes.of(ByteBuffers.toByteArray(bytes))
        : null;
  }

  static Object write(Type type, Value value) {
    return switch (type.typeId()) {
      case BOOLEAN -> ((Value.Bool) value).value();
      case INTEGER, DATE -> Math.toIntExact(((Value.Int) value).value());
      case LONG, TIME, TIMESTAMP -> ((Value.Int) value).value();
      case FLOAT -> (float) ((Value.Real) value).value();
      case DOUBLE -> ((Value.Real) value).value();
      case STRING -> ((Value.Text) value).value();
      case UUID -> UUIDUtil.convert(((Value.Bytes) value).toArray());
      case BINARY, FIXED -> ByteBuffer.wrap(((Value.Bytes) value).toArray());
      // Only the digits are stored, so another scale would be another number.
      case DECIMAL ->
          ((Value.Decimal) value)
              .value()
              .setScale(((Types.DecimalType) type).scale(), RoundingMode.UNNECESSARY);
      default -> throw new IllegalArgumentException("cannot store a value of type " + type);
    };
  }
}
