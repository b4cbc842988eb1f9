package dev.tarn.plan;

import static java.util.Objects.requireNonNull;

import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;

/** Estimates from stored bounds alone how much the files of a partition overlap on a column. */
public final class BoundsOverlap {
  private BoundsOverlap() {}

  /** The share of the rows that an equality filter opens, for a value in the middle of a file. */
  public static double share(List<DataFile> files, ColumnPath column) {
    List<DataFile> bounded = new ArrayList<>();
    TreeMap<Value, Integer> points = new TreeMap<>();
    double unbounded = 0;
    for (DataFile file : files) {
      ColumnStats stats = file.statsOf(column);
      if (stats.min() != null && stats.max() != null) {
        bounded.add(file);
        points.put(stats.min(), 0);
        points.put(stats.max(), 0);
      } else if (!Objects.equals(stats.nulls(), file.rows())) {
        unbounded += file.rows();
      }
    }
    // Even places are the bounds themselves, and odd ones the gaps between them.
    int[] next = {0};
    points.replaceAll((point, unset) -> 2 * next[0]++);
    double[] depth = new double[2 * points.size() + 1];
    int[] middles = new int[bounded.size()];
    for (int i = 0; i < middles.length; i++) {
      ColumnStats stats = bounded.get(i).statsOf(column);
      int low = requireNonNull(points.get(stats.min()));
      int high = requireNonNull(points.get(stats.max()));
      depth[low] += bounded.get(i).rows();
      depth[high + 1] -= bounded.get(i).rows();
      middles[i] = low == high ? low : ((low + high) / 2) | 1;
    }
    Arrays.parallelPrefix(depth, Double::sum);
    double opened = 0;
    double weight = 0;
    for (int i = 0; i < middles.length; i++) {
      opened += depth[middles[i]] * bounded.get(i).rows();
      weight += bounded.get(i).rows();
    }
    double rows = files.stream().mapToLong(DataFile::rows).sum();
    return rows == 0 ? 0 : (unbounded + (weight == 0 ? 0 : opened / weight)) / rows;
  }
}
