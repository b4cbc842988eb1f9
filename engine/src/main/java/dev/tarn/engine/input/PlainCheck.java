package dev.tarn.engine.input;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.engine.input.PlainText.Plan;
import dev.tarn.engine.sql.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/**
 * Holds files to their plans in the background, so that DuckDB has work while the disk is read. Its
 * verdict is complete once it is closed.
 */
final class PlainCheck implements AutoCloseable {
  private final List<Plan> plans;
  private final List<Long> records = new ArrayList<>();
  private final List<Plan> refused = new CopyOnWriteArrayList<>();
  private final CompletableFuture<?> running;

  PlainCheck(List<Plan> plans) {
    this.plans = plans;
    this.running =
        CompletableFuture.runAsync(this::run, task -> new Thread(task, "tarn-check").start());
  }

  private void run() {
    plans.forEach(plan -> plan.count().ifPresentOrElse(records::add, () -> refused.add(plan)));
  }

  boolean hasFailed() {
    return !refused.isEmpty() || running.isCompletedExceptionally();
  }

  List<Plan> refused() {
    return refused;
  }

  /** Whether each plan has given a file, with a row for each record that is to have one. */
  boolean agreesWith(List<Scan.File> files) {
    return files.size() == plans.size()
        && IntStream.range(0, plans.size())
            .allMatch(i -> plans.get(i).leavesOut(records.get(i) - files.get(i).rows()));
  }

  @Override
  public void close() {
    try {
      running.join();
    } catch (CompletionException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "checking the input", e);
    }
  }
}
