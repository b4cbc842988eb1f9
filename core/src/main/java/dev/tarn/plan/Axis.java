package dev.tarn.plan;

/** How likely an equality filter on one column is to ask for a value within a range. */
final class Axis {
  private final double[] before;
  private final double[] through;
  private final double floor;

  /**
   * Weighs each value by its share of the rows.
   *
   * @param cap the most weight that one value gets, so that a dominant one does not hide the rest
   */
  Axis(Sample sample, int column, int[] order, double cap) {
    before = new double[order.length];
    through = new double[order.length];
    double total = 0;
    double unavoidable = 0;
    int start = 0;
    while (start < order.length) {
      int rank = sample.rank(column, order[start]);
      int end = start;
      while (end < order.length && sample.rank(column, order[end]) == rank) {
        end++;
      }
      double share = (end - start) / (double) order.length;
      double weight = rank == Sample.NULL ? 0 : Math.min(share, cap);
      for (int i = start; i < end; i++) {
        before[order[i]] = total;
        through[order[i]] = total + weight;
      }
      total += weight;
      unavoidable += weight * share;
      start = end;
    }
    double scale = total == 0 ? 0 : 1 / total;
    for (int row = 0; row < order.length; row++) {
      before[row] *= scale;
      through[row] *= scale;
    }
    floor = unavoidable * scale;
  }

  /** The chance for the range from one row's value to another's. */
  double width(int lowestRow, int highestRow) {
    return through[highestRow] - before[lowestRow];
  }

  /** The share of rows that a filter must open under any layout: those that match it. */
  double floor() {
    return floor;
  }
}
