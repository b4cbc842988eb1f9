package dev.tarn.plan;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToIntFunction;

/** Seeded samples of the shapes that layouts have to cope with. */
final class Samples {
  static final ToIntFunction<Random> DISTINCT = random -> 1 + random.nextInt(1 << 30);

  private Samples() {}

  static Sample of(Random random, int rows, List<ToIntFunction<Random>> columns) {
    int[][] ranks = new int[columns.size()][rows];
    for (int column = 0; column < ranks.length; column++) {
      for (int row = 0; row < rows; row++) {
        ranks[column][row] = columns.get(column).applyAsInt(random);
      }
    }
    return new Sample(ranks);
  }

  /** The share of rows opened by an equality filter on the value of a random row. */
  static double share(Sample sample, int column, List<int[]> files) {
    int[] values =
        files.stream()
            .flatMapToInt(Arrays::stream)
            .map(row -> sample.rank(column, row))
            .filter(rank -> rank != Sample.NULL)
            .toArray();
    int[] probes = new Random(1).ints(2_000, 0, values.length).map(i -> values[i]).toArray();
    double opened = 0;
    for (int[] file : files) {
      var bounds =
          Arrays.stream(file)
              .map(row -> sample.rank(column, row))
              .filter(rank -> rank != Sample.NULL)
              .summaryStatistics();
      opened +=
          file.length
              * (double)
                  Arrays.stream(probes)
                      .filter(value -> bounds.getMin() <= value && value <= bounds.getMax())
                      .count();
    }
    return opened / probes.length / files.stream().mapToInt(file -> file.length).sum();
  }
}
