package dev.tarn.plan;

import static dev.tarn.plan.Samples.DISTINCT;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CellPlannerTest {
  private final Random random = new Random(20270102);

  @Test
  void everyColumnGetsItsShareForAnyNumberOfFiles() {
    for (int columns = 1; columns <= 4; columns++) {
      for (int files = 64; files <= 300; files += 1 + random.nextInt(24)) {
        Sample sample = Samples.of(random, files * 200, Collections.nCopies(columns, DISTINCT));
        List<int[]> boxes = CellPlanner.files(sample, files);
        assertEvenSizes(sample, boxes, files);
        for (int column = 0; column < columns; column++) {
          assertThat(Samples.share(sample, column, boxes) / Math.pow(files, -1.0 / columns))
              .as("column %d of %d, %d files", column, columns, files)
              .isLessThan(1.12);
        }
      }
    }
  }

  @Test
  void nullsAndFewValuesStarveNoOtherColumn() {
    List<ToIntFunction<Random>> awkward =
        List.of(
            r -> 1 + r.nextInt(2),
            r -> 1 + r.nextInt(5),
            r -> r.nextInt(100) < 97 ? 1 : 2,
            r -> 1,
            r -> Sample.NULL,
            r -> r.nextInt(10) < 9 ? Sample.NULL : DISTINCT.applyAsInt(r),
            r -> r.nextBoolean() ? 1 << 29 : DISTINCT.applyAsInt(r));
    for (int shape = 0; shape < awkward.size(); shape++) {
      int files = 64 + random.nextInt(64);
      Sample sample =
          Samples.of(random, files * 300, List.of(awkward.get(shape), DISTINCT, DISTINCT));
      List<int[]> boxes = CellPlanner.files(sample, files);
      assertEvenSizes(sample, boxes, files);
      double fair = 1.15 * Math.pow(files, -1.0 / 3);
      if (commonestShare(sample) > 0) {
        assertThat(Samples.share(sample, 0, boxes))
            .as("shape %d", shape)
            .isLessThan(fair + commonestShare(sample));
      }
      assertThat(Samples.share(sample, 1, boxes)).as("shape %d", shape).isLessThan(fair);
      assertThat(Samples.share(sample, 2, boxes)).as("shape %d", shape).isLessThan(fair);
    }
  }

  @Test
  void cutsRouteEachRowToOneOfEvenRowGroups() {
    Sample sample = Samples.of(random, 30_000, List.of(DISTINCT, DISTINCT));
    Cell tree = CellPlanner.plan(sample, 10, 3);
    int[] sizes = new int[30];
    for (int row = 0; row < sample.size(); row++) {
      Cell cell = tree;
      while (cell instanceof Cell.Cut cut) {
        cell = sample.rank(cut.column(), row) < cut.rank() ? cut.low() : cut.high();
      }
      sizes[((Cell.Leaf) cell).number()]++;
    }
    assertThat(sizes).containsOnly(1_000);
    assertThat(tree.leaves()).allMatch(leaf -> leaf.file() == leaf.number() / 3);
  }

  @Test
  void aSampleSmallerThanThePlanGivesFewerBoxes() {
    assertThat(CellPlanner.plan(Samples.of(random, 3, List.of(DISTINCT)), 10, 4).leaves())
        .hasSize(3);
    assertThat(CellPlanner.plan(Samples.of(random, 0, List.of(DISTINCT)), 10, 4).leaves())
        .hasSize(1);
  }

  private static double commonestShare(Sample sample) {
    Map<Integer, Long> counts =
        IntStream.range(0, sample.size())
            .map(row -> sample.rank(0, row))
            .filter(rank -> rank != Sample.NULL)
            .boxed()
            .collect(groupingBy(rank -> rank, Collectors.counting()));
    return counts.values().stream().mapToLong(Long::longValue).max().orElse(0)
        / (double) sample.size();
  }

  private static void assertEvenSizes(Sample sample, List<int[]> boxes, int files) {
    assertThat(boxes).hasSize(files);
    assertThat(boxes)
        .allSatisfy(
            box -> assertThat(box.length * (double) files / sample.size()).isBetween(0.85, 1.15));
  }

  @Test
  void aColumnIsCutMoreFinelyByItsWeight() {
    Random random = new Random(8);
    int[][] ranks = {
      random.ints(20_000, 1, 1 << 30).toArray(), random.ints(20_000, 1, 1 << 30).toArray()
    };
    Sample sample = new Sample(ranks, new int[] {1, 4});

    List<int[]> files = CellPlanner.files(sample, 64);

    assertThat(Samples.share(sample, 0, files)).isBetween(0.22, 0.28);
    assertThat(Samples.share(sample, 1, files)).isBetween(0.05, 0.07);
  }
}
