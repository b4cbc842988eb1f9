package dev.tarn.storage;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.conf.Configuration;

/** Reaches the files of tables, wherever they are, through one {@link Store}. */
public final class Storage {
  private static final long MAX_PAUSE_MILLIS = 500;

  private final Store store;
  private final Set<String> checked = ConcurrentHashMap.newKeySet();

  /** A file or folder that a listing found. */
  public record Entry(Location location, long bytes, Instant modified, boolean folder) {
    /** A file. */
    public Entry(Location location, long bytes, Instant modified) {
      this(location, bytes, modified, false);
    }

    /** A folder. */
    public static Entry ofFolder(Location location) {
      return new Entry(location, 0, Instant.EPOCH, true);
    }
  }

  private interface Call<T> {
    T run() throws IOException;
  }

  /** Uses {@link Stores#standard()}. */
  public Storage() {
    this(Stores.standard());
  }

  public Storage(Store store) {
    this.store = store;
  }

  /** A new name for a file that is not published yet. Readers skip it, and vacuum sweeps it. */
  public static String draftName() {
    // The JDK's random UUIDs would start the security providers, which takes tens of milliseconds.
    return ".tarn-"
        + Long.toHexString(ThreadLocalRandom.current().nextLong())
        + "-"
        + ProcessHandle.current().pid()
        + ".tmp";
  }

  public Store store() {
    return store;
  }

  /**
   * New settings under which a format's library reaches every {@link Location#address} through this
   * storage. Creating a file without overwriting publishes it whole on close or fails, and a rename
   * never replaces a file; both hold across processes.
   */
  public Configuration hadoop() {
    return StoreFileSystem.configuration(this);
  }

  public boolean exists(Location location) {
    return stat(location).isPresent();
  }

  public Optional<Entry> stat(Location location) {
    return doing("looking for " + location, () -> store.stat(location));
  }

  /** The names directly inside a folder, sorted; none when there is no such folder. */
  public List<String> list(Location folder) {
    return entries(folder).stream().map(entry -> entry.location().name()).toList();
  }

  /** What is directly inside a folder, sorted by name, from one listing. */
  public List<Entry> entries(Location folder) {
    return sorted(doing("listing " + folder, () -> store.list(folder)));
  }

  /** Every regular file below a folder. Links below it are neither followed nor listed. */
  public List<Entry> walk(Location folder) {
    return sorted(walkUnsorted(folder));
  }

  /** As {@link #walk}, in any order. */
  public List<Entry> walkUnsorted(Location folder) {
    return doing("listing " + folder, () -> store.walk(folder));
  }

  private static List<Entry> sorted(List<Entry> entries) {
    return entries.stream().sorted(Comparator.comparing(entry -> entry.location().path())).toList();
  }

  /** A whole file. Throws {@link NoSuchFileException} if there is none. */
  public byte[] read(Location file) throws IOException {
    try (InputStream in = store.read(file)) {
      return in.readAllBytes();
    }
  }

  /** A file from its start. Throws {@link NoSuchFileException} if there is none. */
  public InputStream stream(Location file) throws IOException {
    return store.read(file);
  }

  /** A file, for reading here and there. Throws {@link NoSuchFileException} if there is none. */
  public SeekableFile open(Location file) throws IOException {
    return open(file, stat(file).orElseThrow(() -> new NoSuchFileException(file.path())).bytes());
  }

  /** The same when the length is known, which spares a request. */
  public SeekableFile open(Location file, long bytes) {
    return new SeekableFile(store, file, bytes);
  }

  /**
   * Durably writes a file under a unique name, for something else to point at afterwards. A loss of
   * power before it returns may leave the file incomplete.
   */
  public void putNew(Location location, byte[] content) throws IOException {
    store.putNew(location, content);
  }

  /**
   * Publishes a whole file unless one is there already. Of racing processes, exactly one wins. An
   * {@link IOException} means that the file was not written. When that cannot be told, the error is
   * {@link ErrorCode#COMMIT_UNKNOWN}, and nothing that the file refers to may be deleted.
   */
  public boolean putIfAbsent(Location location, byte[] content) throws IOException {
    try {
      return store.putIfAbsent(location, content);
    } catch (IOException e) {
      // HTTP clients repeat requests unseen, so only a refusal proves that none got through.
      if (e instanceof StoreFault fault && fault.kind() == StoreFault.Kind.REFUSED) {
        throw e;
      }
      try {
        return Arrays.equals(read(location), content);
      } catch (NoSuchFileException absent) {
        // A request to a remote store may still be on its way.
        if (location.isLocal()) {
          throw e;
        }
      } catch (IOException again) {
        e.addSuppressed(again);
      }
      throw new TarnException(
          ErrorCode.COMMIT_UNKNOWN,
          "it is not known whether "
              + location
              + " was written ("
              + e.getMessage()
              + "). Look at 'tarn timeline' before you try again; a load with a --batch-id is safe to repeat.",
          e);
    }
  }

  /** Publishes a whole file in place of any that is there. */
  public void put(Location location, byte[] content) throws IOException {
    store.put(location, content);
  }

  /** Publishes a local file, durably, under a name of its own. The source is used up. */
  public void upload(Path source, Location file) throws IOException {
    store.upload(source, file);
    Files.deleteIfExists(source);
  }

  public void download(Location file, Path target) throws IOException {
    store.download(file, target);
  }

  /** Makes an empty folder, where the store has such things. */
  public void makeFolder(Location folder) throws IOException {
    store.makeFolder(folder);
  }

  /** Deletes a file if it exists. */
  public void delete(Location file) {
    try {
      store.delete(file);
    } catch (IOException e) {
      throw failure("deleting " + file, e);
    }
  }

  /** Deletes a folder with all that is in it, if it exists. */
  public void deleteTree(Location folder) {
    if (!(folder.isLocal() && Files.isSymbolicLink(folder.toPath()))) {
      for (Entry entry : entries(folder)) {
        if (entry.folder()) {
          deleteTree(entry.location());
        } else {
          delete(entry.location());
        }
      }
    }
    delete(folder);
  }

  /**
   * Takes a lock if it is free, making its file. A local lock ends with its process, and a remote
   * one a minute later. The first lock in a remote store refuses one that lacks put-if-absent.
   */
  public Optional<Lock> tryLock(Location file) {
    if (store instanceof ReadOnlyStore) {
      throw ReadOnlyStore.refusal(file);
    } else if (file.isLocal()) {
      return ProcessLock.tryAcquire(file).map(Lock.class::cast);
    }
    boolean unchecked = !checked.contains(file.authority());
    Optional<Lock> lock =
        doing("locking " + file, () -> TicketLock.tryAcquire(store, file, unchecked));
    checked.add(file.authority());
    return lock;
  }

  /** Waits for a lock, and fails with {@link ErrorCode#CONFLICT} when patience runs out. */
  public Lock lock(Location file, Duration patience) {
    long start = System.nanoTime();
    long pause = 20;
    do {
      Optional<Lock> lock = tryLock(file);
      if (lock.isPresent()) {
        return lock.get();
      }
      // Remote bidders get in each other's way, so they spread out.
      pause = file.isLocal() ? pause : Math.min(2 * pause, MAX_PAUSE_MILLIS);
      LockSupport.parkNanos(
          Duration.ofMillis(pause / 4 + ThreadLocalRandom.current().nextLong(pause)).toNanos());
    } while (System.nanoTime() - start < patience.toNanos()
        && !Thread.currentThread().isInterrupted());
    throw new TarnException(
        ErrorCode.CONFLICT,
        "another writer holds " + file + ". Nothing was changed; try again when it has finished.");
  }

  private static <T> T doing(String what, Call<T> call) {
    try {
      return call.run();
    } catch (IOException e) {
      throw failure(what, e);
    }
  }

  static TarnException failure(String doing, Throwable cause) {
    return TarnException.wrap(ErrorCode.STORAGE_FAILED, doing, cause);
  }
}
