package dev.tarn.delta;

import static java.util.stream.Collectors.joining;

import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Random;

/** Values of every size, for property tests. */
final class RandomValues {
  private static final int[] POINTS =
      "az?%+ /:=*#\"\\\né€\ufffd😀\udbff\udfff".codePoints().toArray();

  private RandomValues() {}

  static Value of(DataType type, Random random) {
    if (type instanceof DataType.Decimal decimal) {
      BigInteger digits = new BigInteger(random.nextInt(3 * decimal.precision()), random);
      return new Value.Decimal(
          new BigDecimal(random.nextBoolean() ? digits : digits.negate(), decimal.scale()));
    }
    return switch ((Primitive) type) {
      case BOOLEAN -> new Value.Bool(random.nextBoolean());
      case FLOAT -> new Value.Real(Float.intBitsToFloat(random.nextInt()));
      case DOUBLE -> new Value.Real(Double.longBitsToDouble(random.nextLong()));
      case STRING ->
          new Value.Text(
              random
                  .ints(1 + random.nextInt(50), 0, POINTS.length)
                  .mapToObj(i -> Character.toString(POINTS[i]))
                  .collect(joining()));
      case DATE -> new Value.Int(random.nextInt(-750_000, 3_000_000));
      case TIMESTAMP, TIMESTAMPTZ -> new Value.Int(random.nextLong() >> random.nextInt(6, 60));
      default -> new Value.Int(random.nextLong());
    };
  }
}
