package dev.tarn.plan;

import static dev.tarn.plan.Samples.DISTINCT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SweepTest {
  private final Random random = new Random(7);

  @Test
  void eachFileHasOnePassWhoseRangeHoldsItsRows() {
    List<ToIntFunction<Random>> shapes =
        List.of(
            DISTINCT,
            r -> r.nextInt(3),
            r -> r.nextInt(10) < 7 ? Sample.NULL : DISTINCT.applyAsInt(r),
            r -> r.nextBoolean() ? 1 << 29 : DISTINCT.applyAsInt(r));
    for (int round = 0; round < 40; round++) {
      int files = 1 + random.nextInt(40);
      Sample sample =
          Samples.of(random, files * 50, List.of(shapes.get(round % shapes.size()), DISTINCT));
      Cell tree = CellPlanner.plan(sample, files, 1 + random.nextInt(3));

      Sweep sweep = Sweep.along(0, tree, 1 + random.nextInt(9), sample, new int[sample.size()]);

      assertThat(sweep.passes().stream().flatMap(pass -> pass.files().stream()).sorted())
          .containsExactlyElementsOf(IntStream.range(0, files).boxed().toList());
      for (int row = 0; row < sample.size(); row++) {
        int file = fileOf(tree, sample, row);
        Sweep.Range range =
            sweep.passes().stream()
                .filter(pass -> pass.files().contains(file))
                .findAny()
                .orElseThrow()
                .range();
        assertThat(sample.rank(0, row)).isBetween(range.low(), range.high());
      }
    }
  }

  private int fileOf(Cell tree, Sample sample, int row) {
    Cell cell = tree;
    while (cell instanceof Cell.Cut cut) {
      int rank = sample.rank(cut.column(), row);
      boolean low = rank == cut.rank() ? random.nextDouble() < cut.tieShare() : rank < cut.rank();
      cell = low ? cut.low() : cut.high();
    }
    return ((Cell.Leaf) cell).file();
  }

  @Test
  void onlyTheColumnThatInputIsOrderedBySparesReads() {
    Sample sample = Samples.of(random, 20_000, List.of(DISTINCT, DISTINCT));
    int[] order = sample.order(1);
    int[] blocks = new int[order.length];
    IntStream.range(0, order.length).forEach(place -> blocks[order[place]] = place / 200);
    Cell tree = CellPlanner.plan(sample, 64, 1);

    assertThat(Sweep.along(1, tree, 4, sample, blocks).reads()).isLessThan(1.3);
    assertThat(Sweep.along(0, tree, 4, sample, blocks).reads()).isEqualTo(4);
  }
}
