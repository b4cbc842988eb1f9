package dev.tarn.storage;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.locks.DiskLock;
import dev.tarn.locks.Hold;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A lock on a file that excludes other threads and processes. The operating system releases it when
 * its process dies, so it also tells whether its holder is alive. It is not reentrant.
 */
public final class ProcessLock implements Lock {
  private static final int POLL_MILLIS = 5;

  private final Location file;
  private final Hold hold;

  private ProcessLock(Location file, Hold hold) {
    this.file = file;
    this.hold = hold;
  }

  /** Takes the lock if it is free, making the file and its folder. */
  public static Optional<ProcessLock> tryAcquire(Location location) {
    try {
      return DiskLock.tryAcquire(location.toPath()).map(hold -> new ProcessLock(location, hold));
    } catch (IOException e) {
      throw Storage.failure("locking " + location, e);
    }
  }

  /** Waits for the lock, and fails with {@link ErrorCode#CONFLICT} when patience runs out. */
  public static ProcessLock acquire(Location location, Duration patience) {
    long start = System.nanoTime();
    do {
      Optional<ProcessLock> lock = tryAcquire(location);
      if (lock.isPresent()) {
        return lock.get();
      }
      try {
        Thread.sleep(POLL_MILLIS + ThreadLocalRandom.current().nextInt(4 * POLL_MILLIS));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        break;
      }
    } while (System.nanoTime() - start < patience.toNanos());
    throw new TarnException(
        ErrorCode.CONFLICT,
        "another writer holds "
            + location
            + ". Nothing was changed; try again when it has finished.");
  }

  @Override
  public void requireHeld() {
    // It is held for as long as the process lives.
  }

  /** Releases the lock and leaves the file, as others may be waiting on it. */
  @Override
  public void close() {
    try {
      hold.close();
    } catch (IOException e) {
      throw Storage.failure("unlocking " + file, e);
    }
  }
}
