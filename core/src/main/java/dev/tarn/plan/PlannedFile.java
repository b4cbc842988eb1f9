package dev.tarn.plan;

import dev.tarn.core.Location;
import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import dev.tarn.schema.ColumnPath;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A file that a simulation would write, with its bounds as places on each sampled column. */
final class PlannedFile {
  /**
   * A sample of k rows falls short of a file's ends by about 1/k of its range. A gap of up to this
   * many times that is put down to chance, and the file is taken to reach as far as it may.
   */
  private static final int CHANCE_GAP = 5;

  final Partition partition;
  final double rows;

  /** The lowest place is above the highest in a column that has only nulls. */
  final int[] low;

  final int[] high;
  final boolean[] nulls;

  /**
   * The places between which cuts confine some rows.
   *
   * @param low 0 where nulls are among them
   * @param exact the columns whose sampled bounds need no widening, as rows are grouped by them
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Limits(int[] low, int[] high, boolean[] exact) {
    static Limits none(List<SampledColumn> columns, Set<String> grouped) {
      boolean[] exact = new boolean[columns.size()];
      for (int i = 0; i < exact.length; i++) {
        exact[i] = grouped.contains(columns.get(i).field().name());
      }
      return new Limits(
          new int[columns.size()],
          columns.stream().mapToInt(SampledColumn::highest).toArray(),
          exact);
    }

    Limits from(int column, int place) {
      int[] raised = low.clone();
      raised[column] = place;
      return new Limits(raised, high, exact);
    }

    Limits upTo(int column, int place) {
      int[] lowered = high.clone();
      lowered[column] = place;
      return new Limits(low, lowered, exact);
    }
  }

  PlannedFile(
      Partition partition, double rows, List<SampledColumn> columns, int[] sampled, Limits limits) {
    this.partition = partition;
    this.rows = rows;
    low = new int[columns.size()];
    high = new int[columns.size()];
    nulls = new boolean[columns.size()];
    for (int i = 0; i < columns.size(); i++) {
      measure(i, columns.get(i), sampled, limits);
    }
  }

  private void measure(int at, SampledColumn column, int[] sampled, Limits limits) {
    int[] ranks = column.ranks();
    int min = Integer.MAX_VALUE;
    int max = Sample.NULL;
    int values = 0;
    for (int row : sampled) {
      int rank = ranks[row];
      if (rank != Sample.NULL) {
        values++;
        min = Math.min(min, rank);
        max = Math.max(max, rank);
      }
    }
    boolean exact = limits.exact()[at];
    boolean rareNulls =
        column.hasNulls()
            && (double) column.rowsBetween(Sample.NULL, 1) * sampled.length
                < CHANCE_GAP * (double) ranks.length;
    nulls[at] = values < sampled.length || (rareNulls && !exact && limits.low()[at] == 0);
    int floor = Math.max(limits.low()[at], column.lowest());
    int ceiling = limits.high()[at];
    if (values == 0) {
      boolean unknown = sampled.length == 0;
      low[at] = unknown ? floor : Integer.MAX_VALUE;
      high[at] = unknown ? ceiling : Integer.MIN_VALUE;
      return;
    }
    double slack = exact ? 0 : CHANCE_GAP * (double) column.rowsBetween(min, max + 1) / values;
    low[at] = column.rowsBetween((floor + 1) / 2, min) <= slack ? floor : 2 * min;
    high[at] = column.rowsBetween(max + 1, ceiling / 2 + 1) <= slack ? ceiling : 2 * max;
  }

  /** The file as a table would list it. */
  DataFile described(List<SampledColumn> columns) {
    long count = Math.max(2, Math.round(rows));
    Map<ColumnPath, ColumnStats> stats = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      SampledColumn column = columns.get(i);
      stats.put(
          ColumnPath.of(column.field().name()),
          low[i] > high[i]
              ? new ColumnStats(null, null, count, 0L)
              : new ColumnStats(
                  column.bound(low[i]), column.bound(high[i]), nulls[i] ? 1L : 0L, 0L));
    }
    return new DataFile(new Location("/"), count, 0, partition, stats, DataFile.Pending.NONE);
  }
}
