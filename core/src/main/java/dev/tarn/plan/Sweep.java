package dev.tarn.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Passes that each write the files in one range of a column. Where the input is roughly in that
 * column's order, a pass skips most of it.
 *
 * @param reads how many times over the input is likely to be read
 */
public record Sweep(int column, List<Pass> passes, double reads) {
  /** The high end of a range that has none. */
  public static final int OPEN = Integer.MAX_VALUE;

  /**
   * Ranks from and to, both included.
   *
   * @param low {@link Sample#NULL} if there is no low end
   */
  public record Range(int low, int high) {
    Range plus(Range other) {
      return new Range(Math.min(low, other.low), Math.max(high, other.high));
    }

    boolean overlaps(Range other) {
      return low <= other.high && other.low <= high;
    }
  }

  /** Some of the files, by their numbers, and a range that holds all of their rows. */
  public record Pass(List<Integer> files, Range range) {}

  /**
   * Plans at most so many passes.
   *
   * @param blocks for each sampled row, the part of the input that is read or skipped with it
   */
  public static Sweep along(int column, Cell tree, int count, Sample sample, int[] blocks) {
    Map<Integer, Range> files = new TreeMap<>();
    collect(tree, column, new Range(Sample.NULL, OPEN), files);
    Map<Integer, Range> input = new TreeMap<>();
    int[] ranks = IntStream.range(0, sample.size()).map(row -> sample.rank(column, row)).toArray();
    for (int row = 0; row < ranks.length; row++) {
      input.merge(blocks[row], new Range(ranks[row], ranks[row]), Range::plus);
    }
    long top = Arrays.stream(ranks).max().orElse(0);
    List<Map.Entry<Integer, Range>> ordered =
        files.entrySet().stream()
            .sorted(
                Map.Entry.comparingByValue(
                    Comparator.comparingLong(range -> range.low() + Math.min(top, range.high()))))
            .toList();
    List<Pass> passes = new ArrayList<>();
    long read = 0;
    int most = Math.min(count, ordered.size());
    for (int pass = 0; pass < most; pass++) {
      List<Map.Entry<Integer, Range>> own =
          ordered.subList(ordered.size() * pass / most, ordered.size() * (pass + 1) / most);
      Range range = own.stream().map(Map.Entry::getValue).reduce(Range::plus).orElseThrow();
      passes.add(new Pass(own.stream().map(Map.Entry::getKey).sorted().toList(), range));
      read += input.values().stream().filter(range::overlaps).count();
    }
    return new Sweep(column, passes, read / (double) Math.max(1, input.size()));
  }

  private static void collect(Cell cell, int column, Range range, Map<Integer, Range> files) {
    if (cell instanceof Cell.Cut cut) {
      boolean along = cut.column() == column;
      collect(cut.low(), column, along ? new Range(range.low(), cut.rank()) : range, files);
      collect(cut.high(), column, along ? new Range(cut.rank(), range.high()) : range, files);
    } else {
      files.merge(((Cell.Leaf) cell).file(), range, Range::plus);
    }
  }
}
