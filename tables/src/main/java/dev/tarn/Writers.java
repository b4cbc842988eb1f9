package dev.tarn;

import dev.tarn.core.Location;
import dev.tarn.storage.ProcessLock;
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
  static final class Lease implements AutoCloseable {
    private final Location file;
    private final ProcessLock lock;

    private Lease(Location file) {
      this.file = file;
      this.lock = ProcessLock.acquire(file, PATIENCE);
    }

    @Override
    public void close() {
      lock.close();
      // A leftover is swept by vacuum; an error here would hide how the write ended.
      boolean unused = file.toPath().toFile().delete();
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
    ProcessLock lock = ProcessLock.acquire(folder.resolve(name), PATIENCE);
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
    for (String name : storage.list(folder.resolve("writers"))) {
      Location file = folder.resolve("writers/" + name);
      if (name.matches("\\d{1,18}-.*")) {
        ProcessLock.tryAcquire(file)
            .ifPresentOrElse(
                abandoned -> {
                  abandoned.close();
                  storage.delete(file);
                },
                () ->
                    starts.add(
                        Instant.ofEpochMilli(
                            Long.parseLong(name.substring(0, name.indexOf('-'))))));
      }
    }
    return starts.stream().min(Comparator.naturalOrder());
  }
}
