package dev.tarn.engine.sql;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Moves files to and from a store on threads of its own, while the work goes on. */
public final class Transfers implements AutoCloseable {
  /** They wait on the network, so their number does not follow the cores. */
  public static final int THREADS = 8;

  private final ExecutorService pool =
      Executors.newFixedThreadPool(
          THREADS,
          work -> {
            Thread thread = new Thread(work, "tarn-transfer");
            thread.setDaemon(true);
            return thread;
          });
  private final Semaphore places = new Semaphore(THREADS);
  private final List<CompletableFuture<?>> queued = new ArrayList<>();
  private volatile boolean closed;

  /** One transfer. */
  public interface Move {
    void run() throws IOException;
  }

  /** Starts a transfer once a thread is free, so that files do not pile up behind a slow store. */
  public void add(String doing, Move move) {
    places.acquireUninterruptibly();
    CompletableFuture<?> transfer =
        start(doing, move).whenComplete((done, failure) -> places.release());
    synchronized (queued) {
      queued.add(transfer);
      queued.stream().filter(CompletableFuture::isCompletedExceptionally).forEach(Transfers::await);
      queued.removeIf(each -> each.isDone() && !each.isCompletedExceptionally());
    }
  }

  /** Waits for all that were added, and throws the first failure. */
  public void finish() {
    synchronized (queued) {
      queued.forEach(Transfers::await);
    }
  }

  CompletableFuture<?> start(String doing, Move move) {
    return CompletableFuture.runAsync(
        () -> {
          if (closed) {
            throw new CancellationException();
          }
          try {
            move.run();
          } catch (IOException e) {
            throw TarnException.wrap(ErrorCode.STORAGE_FAILED, doing, e);
          }
        },
        pool);
  }

  static void await(CompletableFuture<?> transfer) {
    try {
      transfer.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Starts no more, and waits for those under way: none may land after its caller cleared up. */
  @Override
  public void close() {
    closed = true;
    pool.shutdown();
    try {
      pool.awaitTermination(1, TimeUnit.DAYS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
