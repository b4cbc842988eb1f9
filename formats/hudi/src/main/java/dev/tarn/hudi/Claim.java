package dev.tarn.hudi;

import static java.util.Objects.requireNonNull;

import dev.tarn.core.Location;
import dev.tarn.storage.ProcessLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A Tarn writer's hold on one pending instant. Its lock file shows that the instant is Tarn's, and
 * the lock on that file that the writer is alive.
 */
final class Claim implements AutoCloseable {
  static final String FOLDER = ".tarn";
  private static final String SUFFIX = ".writer";
  private static final String MARKER = ".marker.";

  private final TableFolder table;
  private final String instant;
  private final ProcessLock lock;

  private Claim(TableFolder table, String instant, ProcessLock lock) {
    this.table = table;
    this.instant = instant;
    this.lock = lock;
  }

  /** The instants that Tarn's writers, alive or dead, have claimed. */
  static List<String> list(TableFolder table) {
    return table.storage().list(table.meta(FOLDER)).stream()
        .filter(name -> name.matches("\\d+\\" + SUFFIX))
        .map(name -> name.substring(0, name.length() - SUFFIX.length()))
        .toList();
  }

  /** Empty while another writer holds it. Only for the holder of the table's write lock. */
  static Optional<Claim> tryTake(TableFolder table, String instant) {
    return ProcessLock.tryAcquire(lockFile(table, instant))
        .map(lock -> new Claim(table, instant, lock));
  }

  private static Location lockFile(TableFolder table, String instant) {
    return table.meta(FOLDER + "/" + instant + SUFFIX);
  }

  String instant() {
    return instant;
  }

  private Location markers() {
    return table.meta(".temp/" + instant);
  }

  /** Leaves Hudi's marker for a file to come, by which any engine's rollback finds it. */
  void mark(Location file, String kind) throws IOException {
    Path marker = markers().resolve(table.relative(file) + MARKER + kind).toPath();
    Files.createDirectories(requireNonNull(marker.getParent()));
    Files.write(marker, new byte[0]);
  }

  List<Location> markedFiles() {
    return table.storage().walk(markers()).stream()
        .map(marker -> markers().toPath().relativize(marker.location().toPath()).toString())
        .filter(path -> path.contains(MARKER))
        .map(path -> table.root().resolve(path.substring(0, path.lastIndexOf(MARKER))))
        .toList();
  }

  /** Removes the traces of an instant that is no longer pending. */
  void retire() throws IOException {
    table.deleteTree(markers());
    table.storage().delete(lockFile(table, instant));
    close();
  }

  @Override
  public void close() {
    lock.close();
  }
}
