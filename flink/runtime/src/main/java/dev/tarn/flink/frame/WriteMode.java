package dev.tarn.flink.frame;

/** What a write does to the rows of a catalog table. */
public enum WriteMode {
  /** As INSERT INTO. */
  APPEND,
  /** As INSERT OVERWRITE: replaces the partitions that get rows. Only in batch. */
  OVERWRITE
}
