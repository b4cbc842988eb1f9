package dev.tarn.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Ends the process: at once, unless a command has started something that needs tidying. */
final class Exit {
  private static final long PATIENCE_SECONDS = 60;
  private static final CountDownLatch ENDED = new CountDownLatch(1);
  private static @Nullable Thread command;
  private static boolean tidy;

  private Exit() {}

  static void after(IntSupplier work) {
    command = Thread.currentThread();
    int status = work.getAsInt();
    ENDED.countDown();
    if (tidy) {
      System.exit(status);
    }
    // The work is committed and flushed; the libraries' shutdown hooks would only cost time.
    Runtime.getRuntime().halt(status);
  }

  /** Has Ctrl-C interrupt the command and wait for it, and lets the libraries clean up. */
  static void tidily() {
    Thread running = command;
    if (running != null && !tidy) {
      tidy = true;
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(running), "tarn-stop"));
    }
  }

  private static void stop(Thread running) {
    if (ENDED.getCount() > 0) {
      running.interrupt();
      try {
        ENDED.await(PATIENCE_SECONDS, TimeUnit.SECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
