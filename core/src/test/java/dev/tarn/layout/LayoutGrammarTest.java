package dev.tarn.layout;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.schema.Names;
import dev.tarn.schema.RandomNames;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutGrammarTest {
  private final Random random = new Random(4);

  @Test
  void canonicalTextParsesBackToItsValue() {
    for (int round = 0; round < 2_000; round++) {
      List<PartitionField> fields = List.of(partitionField(), partitionField());
      String text = fields.stream().map(PartitionField::toString).collect(joining(", "));
      assertThat(Names.split(text).stream().map(PartitionField::parse))
          .as(text)
          .containsExactlyElementsOf(fields);
      SortField sort =
          new SortField(
              RandomNames.next(random),
              SortField.Direction.values()[random.nextInt(2)],
              SortField.Nulls.values()[random.nextInt(2)]);
      assertThat(SortField.parse(sort.toString())).isEqualTo(sort);
      BucketIndex index = new BucketIndex(RandomNames.next(random), 1 + random.nextInt(99));
      assertThat(BucketIndex.parse(index.toString())).isEqualTo(index);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a|a asc nulls first",
        "a DESC|a desc nulls last",
        "unit price nulls LAST|`unit price` asc nulls last"
      })
  void nullsGoWhereTheDirectionPutsThem(String typed, String canonical) {
    assertThat(SortField.parse(typed)).hasToString(canonical);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Day", "year as y", "WEEK"})
  void aBareGrainIsRefusedWithItsHint(String text) {
    assertThatThrownBy(() -> PartitionField.parse(text))
        .hasMessageContaining("(<event time column>)")
        .hasMessageContaining("identity(");
  }

  private PartitionField partitionField() {
    List<Transform> transforms =
        List.of(
            new Transform.Identity(),
            new Transform.Bucket(1 + random.nextInt(99)),
            new Transform.Truncate(1 + random.nextInt(99)),
            new Transform.Time(Grain.values()[random.nextInt(5)]),
            new Transform.AlwaysNull());
    PartitionField field =
        PartitionField.of(
            transforms.get(random.nextInt(transforms.size())), RandomNames.next(random));
    return random.nextBoolean()
        ? field
        : new PartitionField(field.transform(), field.column(), RandomNames.next(random));
  }
}
