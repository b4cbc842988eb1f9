package dev.tarn.model;

import static java.util.stream.Collectors.toSet;

import dev.tarn.core.Location;
import dev.tarn.locks.LockPaths;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Store;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** An object store with conditional writes, as S3 is. */
final class MemoryStore implements Store {
  @SuppressWarnings("ArrayRecordComponent")
  private record Blob(byte[] content, Instant modified, String tag) {}

  private final NavigableMap<String, Blob> blobs = new TreeMap<>();
  private long tags;

  static boolean isLease(Location file) {
    return file.path().contains("/.tickets") || file.path().endsWith(LockPaths.HUDI_ON_S3);
  }

  synchronized Set<String> leases() {
    return blobs.keySet().stream().filter(key -> isLease(new Location(key))).collect(toSet());
  }

  /** Stands for the time in which the leases of dead processes run out. */
  synchronized void endLeasesBut(Set<String> living) {
    blobs
        .keySet()
        .removeIf(
            key -> isLease(new Location(key)) && !(key.contains("~") && living.contains(key)));
  }

  synchronized MemoryStore copy() {
    MemoryStore copy = new MemoryStore();
    copy.blobs.putAll(blobs);
    copy.tags = tags;
    return copy;
  }

  @Override
  public synchronized List<Storage.Entry> list(Location folder) {
    String prefix = folder.canonical() + "/";
    return blobs.subMap(prefix, prefix + Character.MAX_VALUE).entrySet().stream()
        .map(
            each -> {
              int slash = each.getKey().indexOf('/', prefix.length());
              Blob blob = each.getValue();
              return slash >= 0
                  ? Storage.Entry.ofFolder(new Location(each.getKey().substring(0, slash)))
                  : new Storage.Entry(
                      new Location(each.getKey()), blob.content().length, blob.modified());
            })
        .distinct()
        .toList();
  }

  @Override
  public InputStream read(Location file) throws IOException {
    return new ByteArrayInputStream(
        readTagged(file).orElseThrow(() -> new NoSuchFileException(file.path())).content());
  }

  @Override
  public synchronized Optional<Store.Tagged> readTagged(Location file) {
    return Optional.ofNullable(blobs.get(file.canonical()))
        .map(blob -> new Store.Tagged(blob.content(), blob.tag()));
  }

  @Override
  public synchronized void put(Location file, byte[] content) {
    blobs.put(file.canonical(), new Blob(content.clone(), Instant.now(), Long.toString(++tags)));
  }

  @Override
  public synchronized boolean putIfAbsent(Location file, byte[] content) {
    boolean absent = !blobs.containsKey(file.canonical());
    if (absent) {
      put(file, content);
    }
    return absent;
  }

  @Override
  public synchronized boolean replace(Location file, byte[] content, String tag) {
    boolean same = readTagged(file).filter(now -> now.tag().equals(tag)).isPresent();
    if (same) {
      put(file, content);
    }
    return same;
  }

  @Override
  public void upload(Path source, Location file) throws IOException {
    put(file, Files.readAllBytes(source));
  }

  @Override
  public synchronized void delete(Location location) {
    blobs.remove(location.canonical());
  }
}
