package dev.tarn.hudi;

import dev.tarn.core.Location;
import dev.tarn.storage.Lock;
import java.io.IOException;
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
  private final Lock lock;
  private Optional<Heartbeat> heartbeat = Optional.empty();

  private Claim(TableFolder table, String instant, Lock lock) {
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
    return table
        .storage()
        .tryLock(lockFile(table, instant))
        .map(lock -> new Claim(table, instant, lock));
  }

  private static Location lockFile(TableFolder table, String instant) {
    return table.meta(FOLDER + "/" + instant + SUFFIX);
  }

  String instant() {
    return instant;
  }

  /** Keeps other engines from taking the instant for a failed write. */
  void startHeartbeat() throws IOException {
    heartbeat = Optional.of(new Heartbeat(table, instant));
  }

  boolean hasLapsed() {
    return heartbeat.filter(Heartbeat::hasLapsed).isPresent();
  }

  Location markers() {
    return table.meta(".temp/" + instant);
  }

  /** Leaves Hudi's marker for a file to come, by which any engine's rollback finds it. */
  void mark(Location file, String kind) throws IOException {
    table.storage().put(markers().resolve(table.relative(file) + MARKER + kind), new byte[0]);
  }

  List<Location> markedFiles() {
    return table.storage().walk(markers()).stream()
        .map(marker -> markers().relativize(marker.location()))
        .filter(path -> path.contains(MARKER))
        .map(path -> table.root().resolve(path.substring(0, path.lastIndexOf(MARKER))))
        .toList();
  }

  /** Removes the traces of an instant that is no longer pending. */
  void retire() {
    heartbeat.ifPresent(Heartbeat::close);
    table.storage().deleteTree(markers());
    table.storage().delete(Heartbeat.file(table, instant));
    table.storage().delete(lockFile(table, instant));
    close();
  }

  @Override
  public void close() {
    heartbeat.ifPresent(Heartbeat::close);
    lock.close();
  }
}
