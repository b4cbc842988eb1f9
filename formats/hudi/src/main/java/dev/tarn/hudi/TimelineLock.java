package dev.tarn.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.locks.DiskLock;
import dev.tarn.locks.Hold;
import dev.tarn.locks.Lease;
import dev.tarn.locks.LockPaths;
import dev.tarn.locks.NumberedFiles;
import dev.tarn.locks.Register;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Store;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Takes the lock that a table's writers share, Tarn's and other engines' alike. */
final class TimelineLock {
  private TimelineLock() {}

  static Hold acquire(TableFolder table, Duration patience) throws IOException {
    return Hold.await(attempt(table.storage(), table.root()), patience)
        .orElseThrow(
            () ->
                new TarnException(
                    ErrorCode.CONFLICT,
                    "another writer holds the lock of "
                        + table.root()
                        + ". Nothing was changed; try again when it has finished."));
  }

  private static Hold.Attempt attempt(Storage storage, Location root) {
    return switch (root.scheme()) {
      case LOCAL -> () -> DiskLock.tryAcquire(root.resolve(LockPaths.HUDI_ON_DISK).toPath());
      case S3 -> lease(new TaggedFile(storage.store(), root.resolve(LockPaths.HUDI_ON_S3)));
      case WEBHDFS -> lease(new Folder(storage, root.resolve(LockPaths.HUDI_ON_HDFS)));
    };
  }

  private static Hold.Attempt lease(Register register) {
    return () -> Lease.tryAcquire(register, Clock.systemUTC());
  }

  /** One object, changed by S3's conditional writes. */
  private record TaggedFile(Store store, Location file) implements Register {
    @Override
    public Optional<Register.Reading> read() throws IOException {
      return store
          .readTagged(file)
          .map(found -> new Register.Reading(new String(found.content(), UTF_8), found.tag()));
    }

    @Override
    public void offer(Optional<String> tag, String text) throws IOException {
      if (tag.isPresent()) {
        store.replace(file, text.getBytes(UTF_8), tag.get());
      } else {
        store.putIfAbsent(file, text.getBytes(UTF_8));
      }
    }
  }

  private static final class Folder extends NumberedFiles {
    private final Storage storage;
    private final Location folder;

    Folder(Storage storage, Location folder) {
      this.storage = storage;
      this.folder = folder;
    }

    @Override
    protected List<String> list() {
      return storage.list(folder);
    }

    @Override
    protected Optional<String> get(String name) throws IOException {
      try {
        return Optional.of(new String(storage.read(folder.resolve(name)), UTF_8));
      } catch (IOException e) {
        // A file that is deleted while it is read fails in more ways than one.
        if (storage.exists(folder.resolve(name))) {
          throw e;
        }
        return Optional.empty();
      }
    }

    @Override
    protected void putIfAbsent(String name, String text) throws IOException {
      storage.store().putIfAbsent(folder.resolve(name), text.getBytes(UTF_8));
    }

    @Override
    protected void delete(String name) {
      storage.delete(folder.resolve(name));
    }
  }
}
