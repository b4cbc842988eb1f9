package dev.tarn.storage;

import static java.util.Objects.requireNonNull;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A lock on a file that excludes other threads and processes. The operating system releases it when
 * its process dies, so it also tells whether its holder is alive. It is not reentrant.
 */
public final class ProcessLock implements Lock {
  // Closing any channel to a file drops all of the process's locks on it, so a held file must not
  // be opened again.
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();
  private static final int POLL_MILLIS = 5;

  private final Path file;
  private final FileChannel channel;

  private ProcessLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Takes the lock if it is free, making the file and its folder. */
  public static Optional<ProcessLock> tryAcquire(Location location) {
    try {
      Path folder = Files.createDirectories(requireNonNull(location.toPath().getParent()));
      Path file = folder.toRealPath().resolve(location.name());
      if (!HELD.add(file)) {
        return Optional.empty();
      }
      ProcessLock lock = null;
      try {
        lock = open(file);
        return Optional.ofNullable(lock);
      } finally {
        if (lock == null) {
          HELD.remove(file);
        }
      }
    } catch (IOException e) {
      throw Storage.failure("locking " + location, e);
    }
  }

  private static @Nullable ProcessLock open(Path file) throws IOException {
    FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    FileLock lock = null;
    try {
      lock = channel.tryLock();
      return lock == null ? null : new ProcessLock(file, channel);
    } finally {
      if (lock == null) {
        channel.close();
      }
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
  public synchronized void close() {
    if (channel.isOpen()) {
      try {
        channel.close();
      } catch (IOException e) {
        throw Storage.failure("unlocking " + file, e);
      } finally {
        HELD.remove(file);
      }
    }
  }
}
