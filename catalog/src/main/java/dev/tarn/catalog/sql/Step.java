package dev.tarn.catalog.sql;

/** The points of a change at which a test can hold it, to stage a race. */
enum Step {
  /** The entry is read, and nothing is locked or written. */
  OBSERVED,
  /** A cascade has listed what it will delete. */
  SNAPSHOT,
  /** All is written, and only the commit is left. */
  WRITTEN
}
