package dev.tarn.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StretchTest {
  private final Random random = new Random(7);

  @Test
  void eachFileIsInOneStretchThatHoldsItsRows() {
    for (int round = 0; round < 200; round++) {
      List<Stretch> files = IntStream.range(0, 1 + random.nextInt(40)).mapToObj(this::any).toList();
      int count = 1 + random.nextInt(9);

      List<Stretch> joined = Stretch.joined(files, count);

      assertThat(joined).hasSizeLessThanOrEqualTo(count);
      assertThat(joined.stream().flatMap(stretch -> stretch.files().stream()).sorted())
          .containsExactlyElementsOf(IntStream.range(0, files.size()).boxed().toList());
      for (Stretch stretch : joined) {
        assertThat(stretch.files())
            .isSorted()
            .map(files::get)
            .allMatch(file -> stretch.first() <= file.first() && file.last() <= stretch.last());
      }
    }
  }

  private Stretch any(int file) {
    long first = random.nextInt(1000);
    return new Stretch(List.of(file), random.nextInt(50), first, first + random.nextInt(300));
  }

  @Test
  void partitionsThatFollowEachOtherAreReadOnceWhateverTheirNumbers() {
    List<Integer> numbers = new ArrayList<>(IntStream.range(0, 30).boxed().toList());
    Collections.shuffle(numbers, random);
    List<Stretch> days =
        numbers.stream()
            .map(day -> new Stretch(List.of(numbers.get(day)), 100, 100L * day, 100L * day + 99))
            .toList();

    assertThat(Stretch.joined(days, 5)).map(Stretch::length).containsOnly(600L).hasSize(5);
  }
}
