package dev.tarn.flink.spread;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Listener;
import dev.tarn.core.TarnException;
import dev.tarn.core.Workers;
import dev.tarn.flink.run.FlinkCluster;
import dev.tarn.flink.run.FlinkSession;
import dev.tarn.flink.worker.TaskOperator;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/**
 * The slots of a Flink cluster, as workers for loads and optimizes.
 *
 * <pre>{@code
 * try (FlinkWorkers workers = FlinkWorkers.on(FlinkCluster.at("jobmanager:8081"))) {
 *   Tarn.open().withWorkers(workers).table("s3://lake/events").optimize(new OptimizeOptions());
 * }
 * }</pre>
 */
public final class FlinkWorkers implements Workers, AutoCloseable {
  /** Beyond this, starting a subtask for each task costs more than the evenness that it brings. */
  private static final int SUBTASKS_PER_SLOT = 16;

  private static final int MAX_PARALLELISM = 32_768;

  /** With growing pauses, they outlast the 50 seconds in which Flink misses a silent machine. */
  private static final int RESTARTS = 10;

  private final FlinkCluster cluster;
  private final FlinkSession session;

  private FlinkWorkers(FlinkCluster cluster, FlinkSession session) {
    this.cluster = cluster;
    this.session = session;
  }

  /** Refuses a cluster that does not answer, or has no task manager. */
  public static FlinkWorkers on(FlinkCluster cluster) {
    FlinkSession session = cluster.open(Listener.SILENT);
    if (session.slots() == 0) {
      session.close();
      throw new TarnException(
          ErrorCode.INVALID_USAGE, cluster + " has no slots. Start its task managers first.");
    }
    return new FlinkWorkers(cluster, session);
  }

  @Override
  public int slots() {
    return session.slots();
  }

  @Override
  @SuppressWarnings("unchecked") // Each result is what the task at its position returned.
  public <R extends Serializable> List<R> run(
      String name, List<? extends Task<R>> tasks, IntConsumer finished) {
    StreamExecutionEnvironment job = session.environment(settings());
    job.setParallelism(
        Math.min(tasks.size(), Math.min(MAX_PARALLELISM, SUBTASKS_PER_SLOT * slots())));
    job.fromSequence(1, job.getParallelism())
        .transform("Tarn's tasks", Types.LONG, new TaskOperator(tasks))
        .sinkTo(new DiscardingSink<>());
    BitSet heard = new BitSet();
    Consumer<Map<String, Object>> progress =
        accumulators -> {
          for (int task = 0; task < tasks.size(); task++) {
            if (!heard.get(task) && TaskOperator.isDone(accumulators, task)) {
              heard.set(task);
              finished.accept(task);
            }
          }
        };
    try {
      Map<String, Object> results =
          session.run(job, "Tarn: " + name, progress).getAllAccumulatorResults();
      progress.accept(results);
      return IntStream.range(0, tasks.size())
          .mapToObj(task -> (R) TaskOperator.result(results, task))
          .toList();
    } catch (RuntimeException e) {
      throw TaskOperator.failureIn(e).orElseGet(() -> uncommitted(e));
    }
  }

  private static Configuration settings() {
    return new Configuration()
        .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH)
        .set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay")
        .set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS, RESTARTS);
  }

  /** These jobs commit nothing themselves, so even one that is out of reach has a known outcome. */
  private TarnException uncommitted(RuntimeException failure) {
    TarnException known = TarnException.wrap(ErrorCode.JOB_FAILED, "running tasks", failure);
    return known.code() == ErrorCode.COMMIT_UNKNOWN
        ? new TarnException(
            ErrorCode.JOB_FAILED,
            "lost contact with "
                + cluster
                + ". What its tasks wrote was not committed. Try again when it is back.",
            failure)
        : known;
  }

  /** Cancels the jobs that still run, and stops an embedded cluster. */
  @Override
  public void close() {
    session.close();
  }
}
