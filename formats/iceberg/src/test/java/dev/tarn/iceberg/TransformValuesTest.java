package dev.tarn.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.layout.Grain;
import dev.tarn.layout.Transform;
import dev.tarn.layout.TransformValues;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Micros;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.types.Type;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tarn computes partition values without Iceberg; readers prune by Iceberg's own. */
class TransformValuesTest {
  private static final int[] CODE_POINTS = {0, ' ', 'a', 'z', 0xe9, 0x20ac, 0xffff, 0x1f600};

  @ParameterizedTest
  @ValueSource(
      strings = {
        "int",
        "bigint",
        "decimal(9,2)",
        "decimal(18,0)",
        "decimal(38,10)",
        "string",
        "binary",
        "date",
        "timestamp",
        "timestamptz"
      })
  void valuesEqualIcebergs(String name) {
    Schema schema = Schema.parse("c " + name);
    DataType source = schema.field("c").type();
    Type type = Schemas.write(schema).findType("c");
    Random random = new Random(name.hashCode());
    int compared = 0;
    for (int i = 0; i < 3_000; i++) {
      Value value = value(source, random);
      for (Transform transform : transforms(random)) {
        var theirs = Partitions.transform(transform);
        if (theirs.canTransform(type) && !wrapsAround(transform, source, value)) {
          assertThat(TransformValues.apply(transform, source, value))
              .as("%s of %s", transform, value)
              .isEqualTo(apply(theirs, type, value));
          compared++;
        }
      }
    }
    assertThat(compared).isGreaterThan(5_000);
  }

  /** Iceberg's truncate overflows just above the lowest int. Tarn refuses to load such values. */
  private static boolean wrapsAround(Transform transform, DataType source, Value value) {
    return source == DataType.Primitive.INT
        && transform instanceof Transform.Truncate truncate
        && value instanceof Value.Int number
        && number.value() - Math.floorMod(number.value(), truncate.width()) < Integer.MIN_VALUE;
  }

  @SuppressWarnings("unchecked")
  private static <S> Value apply(
      org.apache.iceberg.transforms.Transform<S, ?> transform, Type type, Value value) {
    return Values.read(transform.bind(type).apply((S) Values.write(type, value)));
  }

  private static List<Transform> transforms(Random random) {
    return List.of(
        new Transform.Bucket(random.nextBoolean() ? Integer.MAX_VALUE : 1 + random.nextInt(64)),
        new Transform.Truncate(1 + random.nextInt(random.nextBoolean() ? 8 : 100_000)),
        new Transform.Time(Grain.YEAR),
        new Transform.Time(Grain.MONTH),
        new Transform.Time(Grain.DAY),
        new Transform.Time(Grain.HOUR));
  }

  private static Value value(DataType type, Random random) {
    if (type instanceof DataType.Decimal decimal) {
      BigInteger digits =
          new BigInteger(random.nextInt(128), random).mod(BigInteger.TEN.pow(decimal.precision()));
      return new Value.Decimal(
          new BigDecimal(random.nextBoolean() ? digits : digits.negate(), decimal.scale()));
    }
    long days = random.nextInt(-700_000, 2_900_000) >> random.nextInt(22);
    return switch ((DataType.Primitive) type) {
      case INT -> new Value.Int((int) integer(random, Integer.MIN_VALUE));
      case BIGINT -> new Value.Int(integer(random, Long.MIN_VALUE));
      case DATE -> new Value.Int(days);
      case TIMESTAMP, TIMESTAMPTZ ->
          new Value.Int(
              days * Micros.PER_DAY
                  + (random.nextBoolean()
                      ? random.nextInt(-1, 2)
                      : random.nextLong(Micros.PER_DAY)));
      case BINARY -> {
        byte[] bytes = new byte[random.nextInt(20)];
        random.nextBytes(bytes);
        yield Value.Bytes.of(bytes);
      }
      default -> {
        int[] points =
            random
                .ints(random.nextInt(20), 0, CODE_POINTS.length)
                .map(i -> CODE_POINTS[i])
                .toArray();
        yield new Value.Text(new String(points, 0, points.length));
      }
    };
  }

  /** Of any size, and now and then at either end of the type. */
  private static long integer(Random random, long lowest) {
    return random.nextInt(10) == 0
        ? lowest + random.nextInt(-3, 3)
        : random.nextLong() >> random.nextInt(64);
  }
}
