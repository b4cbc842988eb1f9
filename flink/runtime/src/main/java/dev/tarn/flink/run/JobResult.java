package dev.tarn.flink.run;

import dev.tarn.core.Version;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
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
   * @param version of a Tarn table, after the job's last commit
   */
  public record Sink(String name, OptionalLong rows, Optional<Version> version) {}

  public JobResult {
    sinks = List.copyOf(sinks);
  }
}
