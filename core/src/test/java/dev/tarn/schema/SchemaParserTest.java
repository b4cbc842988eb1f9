package dev.tarn.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SchemaParserTest {
  private final Random random = new Random(3);

  @Test
  void whatASchemaPrintsParsesBackToIt() {
    for (int round = 0; round < 500; round++) {
      Schema schema = new Schema(fields(3));
      assertThat(Schema.parse(schema.toString())).isEqualTo(schema);
    }
  }

  @Test
  void otherEnginesSpellingsAreUnderstood() {
    assertThat(
            Schema.parse(
                "a LONG Not Null,b Timestamp With Time Zone, c array<struct<x:integer>>, d varchar[], e NUMERIC(5)"))
        .hasToString(
            "a bigint not null, b timestamptz, c list<struct<x int>>, d list<string>, e decimal(5,0)");
  }

  @Test
  void damagedTextGivesOnlyTarnsOwnError() {
    int refused = 0;
    for (int round = 0; round < 2_000; round++) {
      StringBuilder text = new StringBuilder(new Schema(fields(2)).toString());
      text.setCharAt(random.nextInt(text.length()), "`<>(), x9".charAt(random.nextInt(9)));
      try {
        Schema.parse(text.toString());
      } catch (TarnException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.INVALID_SCHEMA);
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(1_000);
    assertThatThrownBy(() -> Schema.parse("a " + "list<".repeat(100_000)))
        .hasMessageContaining("nest more than");
  }

  private List<Field> fields(int depth) {
    return Stream.generate(() -> Field.of(RandomNames.next(random), type(depth)))
        .limit(1 + random.nextInt(3))
        .map(field -> random.nextBoolean() ? field : field.required())
        .toList();
  }

  private DataType type(int depth) {
    return switch (random.nextInt(depth == 0 ? 3 : 6)) {
      case 0 -> new DataType.Decimal(10 + random.nextInt(29), random.nextInt(11));
      case 3 -> new DataType.Struct(fields(depth - 1));
      case 4 -> DataType.ListOf.of(type(depth - 1));
      case 5 -> DataType.MapOf.of(type(0), type(depth - 1));
      default -> DataType.Primitive.values()[random.nextInt(DataType.Primitive.values().length)];
    };
  }
}
