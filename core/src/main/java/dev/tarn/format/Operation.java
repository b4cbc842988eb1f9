package dev.tarn.format;

/** What a transaction does to a table's rows. */
public enum Operation {
  /** Adds rows. In a table with a bucket index it also rewrites the buckets that get them. */
  APPEND,
  /** Replaces every row, or every row of some partitions. */
  OVERWRITE,
  /** Replaces and adds rows by key. */
  UPSERT,
  /** Removes rows by key. */
  DELETE,
  /** Moves rows between files and changes none. */
  OPTIMIZE
}
