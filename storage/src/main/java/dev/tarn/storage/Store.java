package dev.tarn.storage;

import dev.tarn.core.Location;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A place that holds tables. Every read and write of a table's metadata, and every publication of a
 * data file, is one of these calls. A file appears whole or not at all, listings show what has been
 * written, and folders come into being with their files. Calls come from many threads.
 */
public interface Store extends ReadableStore {
  /** A file's content, and the store's name for that very content. */
  @SuppressWarnings("ArrayRecordComponent")
  record Tagged(byte[] content, String tag) {}

  /** The place that a table's path stands for. */
  default Location locate(String text) {
    return Location.parse(text);
  }

  /** Publishes a file unless one is there already. Of racing processes, exactly one wins. */
  boolean putIfAbsent(Location file, byte[] content) throws IOException;

  /** Publishes a file under a name that no other writer uses. */
  default void putNew(Location file, byte[] content) throws IOException {
    put(file, content);
  }

  /** Publishes a file in place of any that is there. */
  void put(Location file, byte[] content) throws IOException;

  /** Publishes a local file under a name that nobody else uses. It may move the source away. */
  void upload(Path source, Location file) throws IOException;

  /** Deletes a file or an empty folder, if there is one. */
  void delete(Location location) throws IOException;

  /** Makes an empty folder, where the store has such things. */
  default void makeFolder(Location folder) throws IOException {}

  /** The file or folder at a location. */
  default Optional<Storage.Entry> stat(Location location) throws IOException {
    return list(location.parent()).stream()
        .filter(entry -> entry.location().equals(location))
        .findFirst();
  }

  /** Every file below a folder. */
  default List<Storage.Entry> walk(Location folder) throws IOException {
    List<Storage.Entry> files = new ArrayList<>();
    for (Storage.Entry entry : list(folder)) {
      files.addAll(entry.folder() ? walk(entry.location()) : List.of(entry));
    }
    return files;
  }

  /**
   * Some bytes of a file; fewer than asked for only at its end.
   *
   * @throws NoSuchFileException if there is no such file
   */
  default byte[] read(Location file, long offset, int length) throws IOException {
    try (InputStream in = read(file)) {
      in.skipNBytes(offset);
      return in.readNBytes(length);
    }
  }

  /** Copies a file to the local disk, in place of any that is there. */
  default void download(Location file, Path target) throws IOException {
    try (InputStream in = read(file)) {
      Files.copy(in, target, StandardCopyOption.REPLACE_EXISTING);
    }
  }

  /** A file with its tag, in a store that can {@link #replace}. */
  default Optional<Tagged> readTagged(Location file) throws IOException {
    throw new IOException("the store of " + file + " has no compare-and-set");
  }

  /** Replaces a file only if it still has the tag. Of the stores built in, only S3 can. */
  default boolean replace(Location file, byte[] content, String tag) throws IOException {
    throw new IOException("the store of " + file + " has no compare-and-set");
  }
}
