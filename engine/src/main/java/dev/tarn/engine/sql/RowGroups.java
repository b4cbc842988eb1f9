package dev.tarn.engine.sql;

/** How large the row groups of a table's files may be. */
public final class RowGroups {
  /** Small enough for readers to skip most of a large file, and large enough to compress well. */
  public static final long MAX_ROWS = 147_456;

  private static final long USUAL_BYTES = 128L << 20;

  /** Less would leave a very wide table's columns too few values for a dictionary to pay. */
  private static final long COLUMN_BYTES = 1_500_000;

  /** The share of a thread's memory that its rows may take, as they are copied several times. */
  private static final int COPIES = 10;

  private RowGroups() {}

  /** The most bytes of rows that a thread should hold at once. */
  public static long heldBytes(Resources resources) {
    return resources.memoryLimit().bytes() / resources.threads() / COPIES;
  }

  /** The most that a group of so many columns may take in memory. */
  public static long maxBytes(Resources resources, int columns) {
    return Math.min(heldBytes(resources), Math.max(USUAL_BYTES, columns * COLUMN_BYTES));
  }
}
