package dev.tarn.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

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
    double total = 1 + stretches.stream().mapToLong(Stretch::rows).sum();
    Map<Integer, List<Stretch>> shares = new TreeMap<>();
    long before = 0;
    for (Stretch next :
        stretches.stream().sorted(Comparator.comparingLong(s -> s.first + s.last)).toList()) {
      int share = (int) ((before + next.rows / 2.0) / total * count);
      shares.computeIfAbsent(share, unseen -> new ArrayList<>()).add(next);
      before += next.rows;
    }
    return shares.values().stream().map(Stretch::around).toList();
  }

  private static Stretch around(List<Stretch> some) {
    return new Stretch(
        some.stream().flatMap(stretch -> stretch.files.stream()).sorted().toList(),
        some.stream().mapToLong(Stretch::rows).sum(),
        some.stream().mapToLong(Stretch::first).min().orElseThrow(),
        some.stream().mapToLong(Stretch::last).max().orElseThrow());
  }
}
