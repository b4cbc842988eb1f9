package dev.tarn.server.iceberg;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * Group commit: callers take turns, and one does the work of all who arrived during the turn
 * before, so that they share a flush to disk. A caller who is alone does not wait.
 */
final class Batcher<T, R> {
  /** One caller's part of a batch. */
  record Job<T, R>(T input, CompletableFuture<R> result) {}

  private final Queue<Job<T, R>> waiting = new ConcurrentLinkedQueue<>();
  private final Lock turn = new ReentrantLock(true);
  private final Consumer<List<Job<T, R>>> work;

  /**
   * @param work completes each job; what it throws goes to those that it has not
   */
  Batcher(Consumer<List<Job<T, R>>> work) {
    this.work = work;
  }

  /** No batch runs while this is held. */
  Lock turn() {
    return turn;
  }

  R run(T input) {
    Job<T, R> own = new Job<>(input, new CompletableFuture<>());
    waiting.add(own);
    List<Job<T, R>> batch = new ArrayList<>();
    turn.lock();
    try {
      if (!own.result().isDone()) {
        for (Job<T, R> job = waiting.poll(); job != null; job = waiting.poll()) {
          batch.add(job);
        }
        work.accept(batch);
      }
    } catch (RuntimeException | Error e) {
      batch.forEach(job -> job.result().completeExceptionally(e));
    } finally {
      turn.unlock();
    }
    try {
      return own.result().join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
