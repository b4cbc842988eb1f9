package dev.tarn.metadata;

import dev.tarn.core.Location;
import dev.tarn.storage.ReadableStore;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A caller's store that shows a folder under an address where nothing else could find it. */
final class ListAndRead implements ReadableStore {
  static final String ROOT = "/not/on/this/disk";

  final List<String> listed = new CopyOnWriteArrayList<>();
  final List<String> read = new CopyOnWriteArrayList<>();
  private final Path folder;

  ListAndRead(Path folder) {
    this.folder = folder;
  }

  @Override
  public List<Storage.Entry> list(Location location) throws IOException {
    listed.add(location.path());
    List<Storage.Entry> entries = new ArrayList<>();
    if (Files.isDirectory(real(location))) {
      try (Stream<Path> paths = Files.list(real(location))) {
        for (Path path : paths.toList()) {
          entries.add(
              new Storage.Entry(
                  location.resolve(path.getFileName().toString()),
                  Files.size(path),
                  Files.getLastModifiedTime(path).toInstant(),
                  Files.isDirectory(path)));
        }
      }
    }
    return entries;
  }

  @Override
  public InputStream read(Location file) throws IOException {
    read.add(file.path());
    return Files.newInputStream(real(file));
  }

  private Path real(Location location) {
    return folder.resolve(new Location(ROOT).relativize(location));
  }
}
