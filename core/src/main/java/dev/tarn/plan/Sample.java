package dev.tarn.plan;

import java.util.Arrays;

/**
 * Sampled rows, in random order, as ranks: only the order of a column's values matters to a layout,
 * so skew, type and common prefixes play no part.
 */
public final class Sample {
  /** The rank of null, which is below every value. */
  public static final int NULL = 0;

  private final int[][] ranks;
  private final int[] weights;

  /** Takes, for each column, the rank of each row: from 1 up for values, equal for equal ones. */
  public Sample(int[][] ranks) {
    this(ranks, Arrays.stream(ranks).mapToInt(column -> 1).toArray());
  }

  /** Also takes how finely each column is to be cut. */
  public Sample(int[][] ranks, int[] weights) {
    this.ranks = ranks;
    this.weights = weights;
  }

  int weight(int column) {
    return weights[column];
  }

  public int columns() {
    return ranks.length;
  }

  public int size() {
    return ranks[0].length;
  }

  public int rank(int column, int row) {
    return ranks[column][row];
  }

  /** Some of the rows, renumbered from 0. */
  public Sample select(int[] rows) {
    int[][] selected = new int[ranks.length][rows.length];
    for (int column = 0; column < ranks.length; column++) {
      for (int i = 0; i < rows.length; i++) {
        selected[column][i] = ranks[column][rows[i]];
      }
    }
    return new Sample(selected, weights);
  }

  /** The rows in the order of a column; equal ones keep their random order. */
  int[] order(int column) {
    long[] keyed = new long[size()];
    for (int row = 0; row < keyed.length; row++) {
      keyed[row] = ((long) ranks[column][row] << Integer.SIZE) | row;
    }
    Arrays.sort(keyed);
    int[] order = new int[keyed.length];
    Arrays.setAll(order, i -> (int) keyed[i]);
    return order;
  }
}
