package dev.tarn.format;

/**
 * Something in a table that Tarn can describe but not work through.
 *
 * @param feature reads after "it uses", such as "row tracking"
 */
public record Limitation(String feature, Blocks blocks) {
  /** What has to be refused. */
  public enum Blocks {
    /** Reading rows, and so every write too. */
    READING,
    /** Every commit. */
    WRITING,
    /** Commits that bring new rows or remove some; optimize is safe. */
    CHANGING_ROWS,
    /** Commits that remove rows; appends and optimize are safe. */
    REMOVING_ROWS,
    /** Commits that remove files, optimize included; appends are safe. */
    REMOVING_FILES
  }
}
