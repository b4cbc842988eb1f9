package dev.tarn.locks;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Repeats a sign of life in the background until it is closed. */
public final class Pulse implements AutoCloseable {
  /** One sign of life. If it fails, the next is still tried. */
  public interface Beat {
    void run() throws IOException;
  }

  private final CountDownLatch closed = new CountDownLatch(1);

  /** The first beat comes after one period. */
  public Pulse(Duration period, Beat beat) {
    Thread thread = new Thread(() -> repeat(period, beat), "tarn-pulse");
    thread.setDaemon(true);
    thread.start();
  }

  private void repeat(Duration period, Beat beat) {
    try {
      while (!closed.await(period.toMillis(), TimeUnit.MILLISECONDS)) {
        once(beat);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void once(Beat beat) {
    try {
      if (closed.getCount() > 0) {
        beat.run();
      }
    } catch (IOException | RuntimeException e) {
      // The holder finds out before it commits whether it was taken for dead.
    }
  }

  /** Waits for a beat that is under way, so that none comes later. */
  @Override
  public synchronized void close() {
    closed.countDown();
  }
}
