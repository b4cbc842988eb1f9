package dev.tarn.locks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The operating system's lock on a local file, which ends when its process does. */
public final class DiskLock implements Hold {
  // Closing any channel to a file drops all of the process's locks on it, so a held file must not
  // be opened again.
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;

  private DiskLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Takes the lock if no thread or process has it, making the file and its folder. */
  public static Optional<Hold> tryAcquire(Path path) throws IOException {
    Path folder = Files.createDirectories(requireNonNull(path.getParent()));
    Path file = folder.toRealPath().resolve(path.getFileName());
    if (!HELD.add(file)) {
      return Optional.empty();
    }
    DiskLock lock = null;
    try {
      lock = open(file);
      return Optional.ofNullable(lock);
    } finally {
      if (lock == null) {
        HELD.remove(file);
      }
    }
  }

  private static @Nullable DiskLock open(Path file) throws IOException {
    FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    FileLock lock = null;
    try {
      lock = channel.tryLock();
      return lock == null ? null : new DiskLock(file, channel);
    } finally {
      if (lock == null) {
        channel.close();
      }
    }
  }

  @Override
  public void confirm() throws IOException {
    if (!channel.isOpen()) {
      throw new IOException("the lock on " + file + " was released");
    }
  }

  /** Leaves the file, as others may be waiting on it. */
  @Override
  public synchronized void close() throws IOException {
    if (channel.isOpen()) {
      try {
        channel.close();
      } finally {
        HELD.remove(file);
      }
    }
  }
}
