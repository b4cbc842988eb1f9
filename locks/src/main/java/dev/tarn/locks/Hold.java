package dev.tarn.locks;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** A lock that is held. No lock is reentrant. */
public interface Hold extends Closeable {
  /** One try at a lock; empty while another has it. */
  interface Attempt {
    Optional<Hold> tryAcquire() throws IOException;
  }

  /** Fails unless the lock is still held, and will be for long enough to commit. */
  void confirm() throws IOException;

  /** Lets go only once a request that is still on its way to the store can no longer arrive. */
  default void abandon() throws IOException {
    close();
  }

  /** Tries until the lock is free; empty when patience runs out or the thread is interrupted. */
  static Optional<Hold> await(Attempt attempt, Duration patience) throws IOException {
    long start = System.nanoTime();
    while (true) {
      long asked = System.nanoTime();
      Optional<Hold> hold = attempt.tryAcquire();
      long now = System.nanoTime();
      if (hold.isPresent() || now - start >= patience.toNanos()) {
        return hold;
      }
      // A store that is slow to answer is asked less often.
      long pause = Math.min(500, 5 + (now - asked) / 1_000_000);
      try {
        Thread.sleep(pause + ThreadLocalRandom.current().nextLong(4 * pause));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return Optional.empty();
      }
    }
  }
}
