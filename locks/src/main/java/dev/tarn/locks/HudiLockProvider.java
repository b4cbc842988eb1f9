package dev.tarn.locks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.config.LockConfiguration;
import org.apache.hudi.common.lock.LockProvider;
import org.apache.hudi.storage.StorageConfiguration;

/**
 * For {@code hoodie.write.lock.provider}: the lock that Tarn takes on a Hudi table on the local
 * disk or HDFS. Hudi's own file lock will not do, as closing it frees whoever holds it by then.
 */
public final class HudiLockProvider implements LockProvider<String> {
  private final Path table;
  private final Hold.Attempt attempt;

  // Hudi shares a provider between threads, and closes it from those that never locked.
  private final Map<Thread, Hold> holds = new ConcurrentHashMap<>();

  public HudiLockProvider(LockConfiguration settings, StorageConfiguration<?> storage)
      throws IOException {
    Path path = new Path(settings.getConfig().getString("hoodie.base.path"));
    FileSystem files = path.getFileSystem(storage.unwrapAs(Configuration.class));
    table = files.makeQualified(path);
    if (Stores.isLocal(table)) {
      java.nio.file.Path file = Stores.onDisk(table).resolve(LockPaths.HUDI_ON_DISK);
      attempt = () -> DiskLock.tryAcquire(file);
    } else if (Stores.isHdfs(table)) {
      Register register = new HdfsFiles(files, new Path(table, LockPaths.HUDI_ON_HDFS));
      attempt = () -> Lease.tryAcquire(register, Clock.systemUTC());
    } else {
      throw new IllegalArgumentException(
          "Tarn's Hudi lock is for the local disk and HDFS. On S3, use"
              + " org.apache.hudi.client.transaction.lock.StorageBasedLockProvider.");
    }
  }

  @Override
  public boolean tryLock(long time, TimeUnit unit) {
    if (holds.containsKey(Thread.currentThread())) {
      return true;
    }
    try {
      Optional<Hold> hold = Hold.await(attempt, Duration.ofNanos(unit.toNanos(time)));
      hold.ifPresent(held -> holds.put(Thread.currentThread(), held));
      if (hold.isPresent()) {
        // Hudi does not say when it is about to commit.
        hold.get().confirm();
      }
      return hold.isPresent();
    } catch (IOException e) {
      unlock();
      throw new UncheckedIOException("cannot lock " + table, e);
    }
  }

  @Override
  public void unlock() {
    Hold hold = holds.remove(Thread.currentThread());
    if (hold != null) {
      try {
        hold.close();
      } catch (IOException e) {
        // The lease runs out by itself, and Hudi would take a commit that has landed for failed.
      }
    }
  }

  @Override
  public String getLock() {
    return table.toString();
  }

  @Override
  public void close() {
    unlock();
  }
}
