package dev.tarn.locks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.LockManager;

/**
 * For a Hadoop catalog's {@code lock-impl}. That catalog commits by renaming, which on the local
 * disk replaces another writer's commit. With this it waits for Tarn's commit lock.
 */
public final class IcebergLockManager implements LockManager {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final Map<String, Hold> holds = new ConcurrentHashMap<>();

  @Override
  public void initialize(Map<String, String> properties) {}

  /** Iceberg passes the name of the next metadata file, and that of its draft. */
  @Override
  public boolean acquire(String metadataFile, String draft) {
    Path file = new Path(metadataFile);
    if (Stores.isHdfs(file)) {
      return true;
    } else if (file.toUri().getScheme() != null && !Stores.isLocal(file)) {
      throw new IllegalArgumentException(
          "A Hadoop catalog cannot commit safely to an object store. Use a REST catalog.");
    }
    java.nio.file.Path lock = Stores.onDisk(file.getParent().getParent()).resolve(LockPaths.COMMIT);
    try {
      Optional<Hold> hold = Hold.await(() -> DiskLock.tryAcquire(lock), PATIENCE);
      hold.ifPresent(held -> holds.put(draft, held));
      return hold.isPresent();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot lock " + lock, e);
    }
  }

  @Override
  public boolean release(String metadataFile, String draft) {
    Hold hold = holds.remove(draft);
    try {
      if (hold != null) {
        hold.close();
      }
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void close() {}
}
