package dev.tarn.engine.sql;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.storage.ProcessLock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Comparator;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A private folder that lasts as long as one operation. Those of dead processes are swept away. */
final class Scratch implements AutoCloseable {
  private static final String LOCK = ".lock";

  private final Path folder;
  private final ProcessLock lock;
  private final AtomicInteger names = new AtomicInteger();

  Scratch(Path parent) {
    try {
      Files.createDirectories(parent);
      sweep(parent);
      folder =
          parent
              .toAbsolutePath()
              .resolve(
                  "run-"
                      + ProcessHandle.current().pid()
                      + "-"
                      + Long.toHexString(ThreadLocalRandom.current().nextLong()));
      lock = ProcessLock.acquire(lockOf(folder), Duration.ofSeconds(10));
      Files.createDirectory(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (IOException e) {
      throw TarnException.wrap(
          ErrorCode.STORAGE_FAILED,
          "making scratch space under " + parent + " (set TARN_HOME to move it)",
          e);
    }
  }

  Path folder() {
    return folder;
  }

  Path newPath(String suffix) {
    return folder.resolve(names.incrementAndGet() + suffix);
  }

  private static Location lockOf(Path folder) {
    return new Location(folder + LOCK);
  }

  // A folder is made only once its lock is held, so a folder with a free lock has no owner.
  private static void sweep(Path parent) throws IOException {
    try (Stream<Path> entries = Files.list(parent)) {
      for (Path folder :
          entries
              .filter(path -> path.getFileName().toString().matches("run-\\d+-\\p{XDigit}+"))
              .toList()) {
        ProcessLock.tryAcquire(lockOf(folder)).ifPresent(lock -> remove(folder, lock));
      }
    }
  }

  private static void remove(Path folder, ProcessLock lock) {
    try (lock) {
      deleteTree(folder);
      deleteTree(lockOf(folder).toPath());
    }
  }

  static void deleteTree(Path top) {
    try (Stream<Path> tree = Files.walk(top)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
    } catch (IOException | UncheckedIOException e) {
      // What is left is swept by a later operation.
    }
  }

  @Override
  public void close() {
    remove(folder, lock);
  }
}
