package dev.tarn;

import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.storage.Lock;
import dev.tarn.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/**
 * How Tarn's processes on one table know of each other, through locks under {@code .tarn} in its
 * folder. Commits are atomic without them: they spare retries, and tell vacuum who is at work.
 */
final class Writers {
  static final String FOLDER = ".tarn";
  private static final Duration PATIENCE = Duration.ofMinutes(30);

  private final Storage storage;
  private final Location folder;

  /** A running writer's entry. */
  final class Lease implements AutoCloseable {
    private final Location file;
    private final Lock lock;

    private Lease(Location file) {
      this.file = file;
      this.lock = storage.lock(file, PATIENCE);
    }

    /** Fails if vacuum may have taken this writer for dead, and deleted its files. */
    void requireHeld() {
      lock.requireHeld();
    }

    @Override
    public void close() {
      lock.close();
      try {
        storage.delete(file);
      } catch (TarnException e) {
        // A leftover is swept by vacuum; an error here would hide how the write ended.
      }
    }
  }

  Writers(Storage storage, Location table) {
    this.storage = storage;
    this.folder = table.resolve(FOLDER);
  }

  /** Runs a commit while no other Tarn process commits, starts to write or vacuums. */
  <T> T inTurn(Supplier<T> work) {
    return holding("commit.lock", work);
  }

  /** Runs work that has lost a race before, one writer at a time, so that they stop colliding. */
  <T> T inQueue(Supplier<T> work) {
    return holding("retry.lock", work);
  }

  private <T> T holding(String name, Supplier<T> work) {
    Lock lock = storage.lock(folder.resolve(name), PATIENCE);
    try (lock) {
      return work.get();
    }
  }

  Lease register() {
    return inTurn(
        () ->
            new Lease(
                folder.resolve(
                    "writers/"
                        + System.currentTimeMillis()
                        + "-"
                        + Long.toHexString(ThreadLocalRandom.current().nextLong()))));
  }

  /** When the oldest running writer began. Call it in turn. */
  Optional<Instant> oldestRunning() {
    List<Instant> starts = new ArrayList<>();
    for (Storage.Entry entry : storage.entries(folder.resolve("writers"))) {
      Location file = entry.location();
      if (file.name().matches("\\d{1,18}-.*")) {
        Optional<Lock> abandoned = storage.tryLock(file);
        if (abandoned.isPresent()) {
          abandoned.get().close();
          storage.delete(file);
        } else {
          // Files are dated by the store's clock, and commits by the writer's.
          starts.add(entry.modified());
          starts.add(Instant.ofEpochMilli(Long.parseLong(file.name().split("-", 2)[0])));
        }
      }
    }
    return starts.stream().min(Comparator.naturalOrder());
  }
}
