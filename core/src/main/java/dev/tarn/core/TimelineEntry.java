package dev.tarn.core;

import java.time.Instant;

/**
 * One event in a table's history.
 *
 * @param time when it completed, or began if it is pending
 * @param action the format's own word, such as append, OPTIMIZE or replacecommit
 * @param commit whether the event makes a version that can be read; a Hudi clean does not
 */
public record TimelineEntry(Version id, Instant time, String action, State state, boolean commit) {
  /** How far an event has come. Only Hudi records unfinished ones. */
  public enum State {
    REQUESTED,
    INFLIGHT,
    COMPLETED
  }

  public boolean isCompletedCommit() {
    return commit && state == State.COMPLETED;
  }
}
