package dev.tarn.storage;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Reaches the files of tables. */
public final class Storage {
  /** A file that a listing found. */
  public record Entry(Location location, long bytes, Instant modified) {}

  /**
   * New settings for a format's library. Under them, creating a file without overwriting publishes
   * it whole on close or fails, and a rename never replaces a file; both hold across processes.
   */
  public Configuration hadoop() {
    return AtomicLocalFileSystem.configuration();
  }

  public boolean exists(Location location) {
    return Files.exists(location.toPath());
  }

  /** The names directly inside a folder; none when there is no such folder. */
  public List<String> list(Location folder) {
    if (!Files.isDirectory(folder.toPath())) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder.toPath())) {
      return entries.map(path -> path.getFileName().toString()).sorted().toList();
    } catch (IOException | UncheckedIOException e) {
      throw failure("listing " + folder, e);
    }
  }

  /** Every regular file below a folder. Links below it are neither followed nor listed. */
  public List<Entry> walk(Location folder) {
    List<Entry> found = new ArrayList<>();
    for (String name : list(folder)) {
      Location child = folder.resolve(name);
      try {
        BasicFileAttributes file =
            Files.readAttributes(
                child.toPath(), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (file.isDirectory()) {
          found.addAll(walk(child));
        } else if (file.isRegularFile()) {
          found.add(new Entry(child, file.size(), file.lastModifiedTime().toInstant()));
        }
      } catch (NoSuchFileException e) {
        // Another process removed it since the listing.
      } catch (IOException e) {
        throw failure("listing " + folder, e);
      }
    }
    return found;
  }

  /** Publishes a whole file unless one is there already. Of racing processes, exactly one wins. */
  public boolean putIfAbsent(Location location, byte[] content) throws IOException {
    try {
      Publication.write(location.toPath(), content, Publication.Mode.IF_ABSENT);
      return true;
    } catch (FileAlreadyExistsException e) {
      // It is also what making the folder throws when a file has its name.
      if (!exists(location)) {
        throw e;
      }
      return false;
    }
  }

  /** Publishes a whole file in place of any that is there. */
  public void put(Location location, byte[] content) throws IOException {
    Publication.write(location.toPath(), content, Publication.Mode.REPLACE);
  }

  /** Deletes a file if it exists. */
  public void delete(Location file) {
    try {
      Files.deleteIfExists(file.toPath());
      Publication.dropChecksum(file.toPath());
    } catch (IOException e) {
      throw failure("deleting " + file, e);
    }
  }

  static TarnException failure(String doing, Throwable cause) {
    return TarnException.wrap(ErrorCode.STORAGE_FAILED, doing, cause);
  }
}
