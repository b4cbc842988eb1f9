package dev.tarn.engine.input;

import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** How types relate to each other. */
final class Types {
  /** The type of a column that holds only nulls. It fits any other, and is a string on its own. */
  static final DataType UNKNOWN = new DataType.Foreign("null");

  // These keep to the syntax that Java, DuckDB and RecordPattern share.
  static final Pattern UUID_TEXT =
      Pattern.compile("[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}");
  static final Pattern TIME_TEXT =
      Pattern.compile("([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,6}0{0,3})?)?");

  static final int BIGINT_DIGITS = 19;

  private static final List<DataType> INTEGERS =
      List.of(Primitive.TINYINT, Primitive.SMALLINT, Primitive.INT, Primitive.BIGINT);
  private static final List<Integer> INTEGER_DIGITS = List.of(3, 5, 10, BIGINT_DIGITS);

  private Types() {}

  static boolean isExact(DataType type) {
    return type.isInteger() || type instanceof DataType.Decimal;
  }

  static boolean isNumeric(DataType type) {
    return isExact(type) || type.isFloating();
  }

  static int bits(DataType integer) {
    return Byte.SIZE << INTEGERS.indexOf(integer);
  }

  /** The smallest integer type with this many bits, or else bigint. */
  static DataType integerOf(int bits) {
    return INTEGERS.stream()
        .filter(type -> bits(type) >= bits)
        .findFirst()
        .orElse(Primitive.BIGINT);
  }

  /** The smallest decimal that holds every value of an exact type. */
  static DataType.Decimal asDecimal(DataType exact) {
    return exact instanceof DataType.Decimal decimal
        ? decimal
        : new DataType.Decimal(INTEGER_DIGITS.get(INTEGERS.indexOf(exact)), 0);
  }

  static Optional<DataType> decimalOf(int integerDigits, int scale) {
    return integerDigits + scale > DataType.Decimal.MAX_PRECISION
        ? Optional.empty()
        : Optional.of(new DataType.Decimal(Math.max(1, integerDigits + scale), scale));
  }

  /** A scalar type for the values of both; the first, if there is none. */
  static DataType common(DataType first, DataType second) {
    if (first.equals(second) || second.equals(UNKNOWN)) {
      return first;
    } else if (first.equals(UNKNOWN)) {
      return second;
    } else if (first.isInteger() && second.isInteger()) {
      return integerOf(Math.max(bits(first), bits(second)));
    } else if (isExact(first) && isExact(second)) {
      DataType.Decimal a = asDecimal(first);
      DataType.Decimal b = asDecimal(second);
      return decimalOf(
              Math.max(a.precision() - a.scale(), b.precision() - b.scale()),
              Math.max(a.scale(), b.scale()))
          .orElse(first);
    } else if (isNumeric(first) && isNumeric(second)) {
      return Primitive.DOUBLE;
    }
    return first == Primitive.DATE && second == Primitive.TIMESTAMP ? second : first;
  }

  /** Whether both are structs, both lists or both maps. */
  static boolean nestAlike(DataType first, DataType second) {
    return !first.children().isEmpty() && first.getClass() == second.getClass();
  }
}
