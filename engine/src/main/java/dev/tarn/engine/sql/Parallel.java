package dev.tarn.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** Runs independent pieces of work side by side. */
public final class Parallel {
  private Parallel() {}

  /** Keeps the order. After a failure it starts nothing new, and waits for what is running. */
  public static <T, R> List<R> map(List<T> items, int threads, Function<T, R> work) {
    if (threads == 1 || items.size() < 2) {
      return items.stream().map(work).toList();
    }
    ExecutorService pool = Executors.newFixedThreadPool(Math.min(threads, items.size()));
    AtomicReference<Throwable> failure = new AtomicReference<>();
    List<CompletableFuture<Optional<R>>> results = new ArrayList<>();
    for (T item : items) {
      results.add(CompletableFuture.supplyAsync(() -> attempt(work, item, failure), pool));
    }
    pool.shutdown();
    List<R> done = results.stream().flatMap(result -> result.join().stream()).toList();
    if (failure.get() instanceof Error error) {
      throw error;
    } else if (failure.get() instanceof RuntimeException exception) {
      throw exception;
    }
    return done;
  }

  private static <T, R> Optional<R> attempt(
      Function<T, R> work, T item, AtomicReference<Throwable> failure) {
    try {
      return failure.get() == null ? Optional.of(work.apply(item)) : Optional.empty();
    } catch (RuntimeException | Error e) {
      failure.compareAndSet(null, e);
      return Optional.empty();
    }
  }
}
