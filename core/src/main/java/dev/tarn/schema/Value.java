package dev.tarn.schema;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.HexFormat;

/** One scalar that is not null: a bound, a partition value or a constant in a filter. */
public sealed interface Value extends Comparable<Value>, Serializable {
  /** Orders two values of the same kind as readers do: NaN highest, text by code point. */
  @Override
  default int compareTo(Value other) {
    if (this instanceof Int a && other instanceof Int b) {
      return Long.compare(a.value(), b.value());
    } else if (this instanceof Real a && other instanceof Real b) {
      return a.value() == b.value() ? 0 : Double.compare(a.value(), b.value());
    } else if (this instanceof Text a && other instanceof Text b) {
      return compareText(a.value(), b.value());
    } else if (this instanceof Decimal a && other instanceof Decimal b) {
      return a.value().compareTo(b.value());
    } else if (this instanceof Bool a && other instanceof Bool b) {
      return Boolean.compare(a.value(), b.value());
    } else if (this instanceof Bytes a && other instanceof Bytes b) {
      return a.hex().compareTo(b.hex());
    }
    throw new IllegalArgumentException("cannot compare " + this + " with " + other);
  }

  private static int compareText(String a, String b) {
    for (int i = 0; i < Math.min(a.length(), b.length()); i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return Integer.compare(a.length(), b.length());
  }

  record Bool(boolean value) implements Value {}

  /** Any integer; a date as days since 1970; a timestamp as microseconds since 1970. */
  record Int(long value) implements Value {}

  /** A double, or a float widened exactly. */
  record Real(double value) implements Value {}

  /** A decimal, at its column's scale. */
  record Decimal(BigDecimal value) implements Value {}

  record Text(String value) implements Value {}

  /** Binary data, as lower-case hexadecimal. */
  record Bytes(String hex) implements Value {
    public static Bytes of(byte[] bytes) {
      return new Bytes(HexFormat.of().formatHex(bytes));
    }

    public byte[] toArray() {
      return HexFormat.of().parseHex(hex);
    }
  }
}
