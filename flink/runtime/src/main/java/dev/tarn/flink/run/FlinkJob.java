package dev.tarn.flink.run;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.core.Version;
import dev.tarn.flink.sink.SinkReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.TableResult;
import org.jspecify.annotations.Nullable;

/** A job that writes to sinks, from its submission on. */
public final class FlinkJob {
  private static final Duration FIRST_REPORT = Duration.ofSeconds(5);
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);
  private static final double ROUNDING = 1e-9;

  private final FlinkSession session;
  private final Redactor redactor;
  private final JobClient client;
  private final List<String> sinks;
  private final List<String> identifiers;
  private final boolean bounded;
  private final long start = System.nanoTime();
  private Duration nextReport = FIRST_REPORT;
  private @Nullable CompletableFuture<JobExecutionResult> ending;

  FlinkJob(
      FlinkSession session,
      Redactor redactor,
      TableResult submitted,
      List<String> sinks,
      boolean bounded) {
    this.session = session;
    this.redactor = redactor;
    this.client = submitted.getJobClient().orElseThrow();
    this.identifiers = submitted.getResolvedSchema().getColumnNames();
    this.sinks = List.copyOf(sinks);
    this.bounded = bounded;
    session
        .listener()
        .notice(
            "Job %s writes %s on %s.".formatted(id(), String.join(", ", sinks), session.backend()));
  }

  public String id() {
    return client.getJobID().toString();
  }

  /** Whether all its sources end. */
  public boolean isBounded() {
    return bounded;
  }

  /** Waits for the end, and reports progress to the session's listener. An interrupt cancels. */
  public JobResult await() {
    while (true) {
      Optional<JobResult> result = poll();
      if (result.isPresent()) {
        return result.get();
      }
    }
  }

  /** Stops the job. What its sinks have committed stays. */
  public void cancel() {
    session.cancel(client);
  }

  /** Lets the job go on after the session is closed, which only a session cluster can do. */
  public JobResult detach() {
    if (!session.backend().outlivesClient()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "the embedded cluster ends with its session. Wait for the job, or run it on a session cluster.");
    }
    session.release(client);
    return result(JobResult.State.RUNNING, Map.of());
  }

  synchronized Optional<JobResult> poll() {
    if (ending == null) {
      ending = client.getJobExecutionResult();
    }
    try {
      return session
          .poll(client, ending, this::report)
          .map(ended -> result(JobResult.State.FINISHED, ended.getAllAccumulatorResults()));
    } catch (TarnException e) {
      throw redactor.hide(e);
    }
  }

  private Duration age() {
    return Duration.ofNanos(System.nanoTime() - start);
  }

  private JobResult result(JobResult.State state, Map<String, Object> counts) {
    List<JobResult.Sink> results = new ArrayList<>();
    for (int i = 0; i < sinks.size(); i++) {
      boolean whole =
          counts.get(RowCounter.COVERED + i) instanceof Double share
              && Math.abs(share - 1) < ROUNDING;
      results.add(
          new JobResult.Sink(
              sinks.get(i),
              whole ? OptionalLong.of(rows(counts, i)) : OptionalLong.empty(),
              version(counts, i)));
    }
    return new JobResult(id(), state, age(), results);
  }

  private Optional<Version> version(Map<String, Object> counts, int sink) {
    return SinkReport.of(counts).stream()
        .filter(report -> report.identifier().equals(identifiers.get(sink)))
        .findFirst()
        .flatMap(SinkReport::version);
  }

  private static long rows(Map<String, Object> counts, int sink) {
    return counts.get(RowCounter.ROWS + sink) instanceof Long rows ? rows : 0;
  }

  private void report(Map<String, Object> counts) {
    Duration age = age();
    if (age.compareTo(nextReport) < 0) {
      return;
    }
    nextReport = age.plus(Collections.min(List.of(age, LONGEST_SILENCE)));
    StringJoiner line = new StringJoiner(", ");
    for (int i = 0; i < sinks.size(); i++) {
      line.add(String.format(Locale.ROOT, "%,d rows to %s", rows(counts, i), sinks.get(i)));
    }
    String state =
        client
            .getJobStatus()
            .handle((status, failure) -> status == null ? "not answering" : status.name())
            .join();
    session
        .listener()
        .notice("%d s, %s: %s".formatted(age.toSeconds(), state.toLowerCase(Locale.ROOT), line));
  }
}
