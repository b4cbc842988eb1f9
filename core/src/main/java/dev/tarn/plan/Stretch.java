package dev.tarn.plan;

import java.util.Comparator;
import java.util.List;

/**
 * A part of the input that holds all the rows of some files, among others. Input in order of time
 * has a short one for each day's partition.
 *
 * @param files their numbers, in order
 * @param rows how many rows those files get
 * @param first the number of the first row of the stretch
 * @param last that of its last row
 */
public record Stretch(List<Integer> files, long rows, long first, long last) {
  public long length() {
    return last - first + 1;
  }

  /** Joins neighbours into at most so many stretches, with about equal shares of the rows. */
  public static List<Stretch> joined(List<Stretch> stretches, int count) {
    List<Stretch> inOrder =
        stretches.stream().sorted(Comparator.comparingLong(s -> s.first + s.last)).toList();
    return Shares.of(inOrder, Stretch::rows, count).stream().map(Stretch::around).toList();
  }

  /** The shortest stretch that holds these. */
  public static Stretch around(List<Stretch> some) {
    return new Stretch(
        some.stream().flatMap(stretch -> stretch.files.stream()).sorted().toList(),
        some.stream().mapToLong(Stretch::rows).sum(),
        some.stream().mapToLong(Stretch::first).min().orElseThrow(),
        some.stream().mapToLong(Stretch::last).max().orElseThrow());
  }
}
