package dev.tarn.iceberg;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Translates between the paths in a table's metadata and the folder where the table was found. The
 * two differ when the table was copied, or is reached through a link.
 */
final class TablePaths {
  private static final Pattern ROOT = Pattern.compile("^(?:[a-zA-Z][\\w+.-]*:(?://[^/]*)?|\\./)");
  private static final Pattern REMOTE = Pattern.compile("(?!file:)[a-zA-Z][\\w+.-]*:/|file://[^/]");

  private final Location found;
  private final String recorded;
  private final String prefix;
  private final boolean moved;

  TablePaths(Location found, String recorded) {
    this.found = found;
    this.recorded = recorded;
    this.prefix = bare(recorded) + "/";
    this.moved = !recorded.equals(found.path()) && !isSameFolder(found, recorded);
  }

  private static boolean isSameFolder(Location found, String recorded) {
    try {
      return isLocal(recorded)
          && Files.isSameFile(found.toPath(), Location.parse(recorded).toPath());
    } catch (IOException e) {
      return false;
    }
  }

  private static boolean isLocal(String path) {
    return !REMOTE.matcher(path).lookingAt();
  }

  /** Whether the metadata describes a table somewhere else. */
  boolean isMoved() {
    return moved;
  }

  /** Where a path of the metadata is, unless that is outside the table's folder. */
  Optional<Location> inside(String path) {
    String bare = bare(path);
    Location file;
    if (bare.startsWith(prefix) && (moved || isLocal(path))) {
      file = found.resolve(bare.substring(prefix.length()));
    } else if (isLocal(path)) {
      file = Location.parse(path);
    } else {
      return Optional.empty();
    }
    return Optional.of(file).filter(this::holds);
  }

  private boolean holds(Location file) {
    return file.path().startsWith(found.path() + "/");
  }

  /** Where to read a path of the metadata. A moved table is only read from its own folder. */
  Location resolve(String path) {
    Optional<Location> inside = inside(path);
    if (inside.isEmpty() && moved) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          found
              + " was copied or moved, and its file "
              + nameOf(path)
              + " lies outside its folder. Open the table where it was written.");
    }
    return inside.orElseGet(() -> Location.parse(path));
  }

  /** The path to store for a file in the table's folder. It does not depend on today's link. */
  String record(Location file) {
    if (!holds(file)) {
      throw new IllegalArgumentException(file + " is outside " + found);
    }
    return Location.parse(recorded).path() + file.path().substring(found.path().length());
  }

  static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Engines write one folder both with and without its scheme and host. */
  private static String bare(String path) {
    return path.startsWith("/") ? path : ROOT.matcher(path).replaceFirst("");
  }
}
