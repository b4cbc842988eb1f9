package dev.tarn.flink.run;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/**
 * What became of one Flink job.
 *
 * @param id Flink's id of the job
 * @param sinks in the order of their inserts
 */
public record JobResult(String id, State state, Duration time, List<Sink> sinks) {
  /** A job that failed has no result, but an exception. */
  public enum State {
    FINISHED,
    /** It reads a stream, and was left on its session cluster. */
    RUNNING
  }

  /**
   * One target of the job.
   *
   * @param rows how many inserts, updates and deletes it was sent; unknown while the job runs, and
   *     after a streaming job was restarted
   */
  public record Sink(String name, OptionalLong rows) {}

  public JobResult {
    sinks = List.copyOf(sinks);
  }
}
