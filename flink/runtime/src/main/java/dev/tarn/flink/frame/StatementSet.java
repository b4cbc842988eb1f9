package dev.tarn.flink.frame;

import dev.tarn.flink.frame.Sinks.Write;
import dev.tarn.flink.run.FlinkJob;
import dev.tarn.flink.run.JobResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.apache.flink.table.api.TablePipeline;
import org.apache.flink.util.FileUtils;

/**
 * Writes that are staged to run as one job, which reads a source that they share once. Each sink
 * commits on its own: after a failure, some may have their rows and others not.
 */
public final class StatementSet {
  private final DataFrames frames;
  private final List<Write> staged = new ArrayList<>();

  StatementSet(DataFrames frames) {
    this.frames = frames;
  }

  StatementSet stage(Write write) {
    if (!write.frames().equals(frames)) {
      throw DataFrames.usage(
          "the statement set is of another environment. Take it from the DataFrames that made the frame.");
    }
    staged.add(write);
    return this;
  }

  /** The targets of the staged writes, in their order. */
  public List<String> targets() {
    return staged.stream().map(Write::name).toList();
  }

  /** Flink's plan for all the writes. Nothing runs, and they stay staged. */
  public String explain() {
    Path unused =
        Path.of(System.getProperty("java.io.tmpdir"), "tarn-explain-" + UUID.randomUUID());
    try {
      return frames
          .tables()
          .withoutSecrets(
              frames.guarded(() -> inserts(write -> write.rehearsal().apply(unused)).explain()));
    } finally {
      FileUtils.deleteDirectoryQuietly(unused.toFile());
    }
  }

  /** Runs the writes and waits for their end, which an endless stream never reaches. */
  public JobResult execute() {
    return submit().await();
  }

  /** Starts the job, and empties the set. If Flink refuses it, the writes stay staged. */
  public FlinkJob submit() {
    FlinkJob job =
        frames.guarded(() -> frames.tables().job(inserts(Write::insert).execute(), targets()));
    staged.clear();
    return job;
  }

  private org.apache.flink.table.api.StatementSet inserts(Function<Write, TablePipeline> insert) {
    if (staged.isEmpty()) {
      throw DataFrames.usage("the statement set is empty. Give it to a frame's writer first.");
    }
    org.apache.flink.table.api.StatementSet inserts = frames.environment().createStatementSet();
    staged.forEach(write -> inserts.add(insert.apply(write)));
    return inserts;
  }
}
