package dev.tarn.server.console;

import dev.tarn.OptimizeOptions;
import dev.tarn.Table;
import dev.tarn.Tarn;
import dev.tarn.catalog.Entry;
import dev.tarn.server.http.Failure;
import io.javalin.http.ConflictResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Runs the console's optimizes one at a time, as each may take all of the engine's memory. */
final class OptimizeJobs implements AutoCloseable {
  private static final int MAX_KEPT = 100;

  private final Tarn tarn;
  private final Consumer<String> log;
  private final ExecutorService worker =
      Executors.newSingleThreadExecutor(task -> new Thread(task, "tarn-console-optimize"));

  /** The latest of each table, by the id of its entry. */
  private final Map<Long, OptimizeJob> jobs = new HashMap<>();

  OptimizeJobs(Tarn tarn, Consumer<String> log) {
    this.tarn = tarn;
    this.log = log;
  }

  synchronized Optional<OptimizeJob> latest(Entry table) {
    return Optional.ofNullable(jobs.get(table.revision().id()));
  }

  synchronized OptimizeJob start(Entry table, OptimizeOptions options) {
    if (jobs.size() >= MAX_KEPT) {
      jobs.values().removeIf(OptimizeJob::isOver);
    }
    if (latest(table).filter(job -> !job.isOver()).isPresent()) {
      throw new ConflictResponse("this table is being optimized already. Wait for that to end.");
    } else if (jobs.size() >= MAX_KEPT) {
      throw new ConflictResponse(
          MAX_KEPT + " optimizes are waiting. Try again when some are done.");
    }
    OptimizeJob job = new OptimizeJob();
    jobs.put(table.revision().id(), job);
    worker.execute(() -> run(job, table, options));
    return job;
  }

  private void run(OptimizeJob job, Entry entry, OptimizeOptions options) {
    try {
      Table table = tarn.withListener(job).table(entry);
      job.begin(table.version());
      job.finish(table.optimize(options));
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      Failure failure = Failure.of(e);
      job.fail(failure);
      if (failure.status() >= 500) {
        log.accept("optimizing " + entry.name().brief() + ": " + failure.forLog());
      }
    }
  }

  /** An optimize that is cut short keeps the commits that it has made, and changes no row. */
  @Override
  public void close() {
    worker.shutdownNow();
  }
}
