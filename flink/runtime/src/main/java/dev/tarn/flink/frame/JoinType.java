package dev.tarn.flink.frame;

/** Which rows a join keeps. */
public enum JoinType {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  /** The left rows that have a match, with their own columns only. */
  SEMI,
  /** The left rows that have none. */
  ANTI
}
