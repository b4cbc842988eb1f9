package dev.tarn.iceberg;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.FileFacts;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Translates between the paths in a table's metadata and the folder where the table was found. The
 * two differ when the table was copied, or is reached through a link or through WebHDFS. No path
 * ever leads off the disk, bucket or host that holds that folder.
 */
final class TablePaths {
  private static final Pattern LOCAL_ROOT = Pattern.compile("(?i)|\\./|file:(//)?");
  private static final Pattern HDFS_HOST = Pattern.compile("(?i)^(?:hdfs://)?(.+?)(?::\\d+)?$");

  private final Location found;
  private final String recorded;
  private final String prefix;
  private final boolean moved;

  TablePaths(Location found, String recorded) {
    this.found = found;
    this.recorded = recorded.replaceFirst("(?<=[^/])/+$", "");
    this.prefix = bare(this.recorded) + "/";
    this.moved = !isSameFolder(found, this.recorded);
  }

  private static boolean isSameFolder(Location found, String recorded) {
    String root = root(recorded);
    if (!found.isLocal()) {
      // A name node serves hdfs:// and webhdfs:// on different ports.
      boolean sameNode =
          found.scheme() == Location.Scheme.WEBHDFS
              && root.startsWith("hdfs://")
              && host(root).equalsIgnoreCase(host(found.authority()));
      return (sameNode || isStoreOf(found, root)) && inStoreOf(found, bare(recorded)).equals(found);
    }
    try {
      return recorded.equals(found.path())
          || (isStoreOf(found, root)
              && Files.isSameFile(found.toPath(), Location.parse(recorded).toPath()));
    } catch (IOException e) {
      return false;
    }
  }

  private static String host(String authority) {
    return HDFS_HOST.matcher(authority).replaceFirst("$1");
  }

  private static boolean isStoreOf(Location location, String root) {
    return location.isLocal()
        ? LOCAL_ROOT.matcher(root).matches()
        : root.replaceFirst("^s3[an]:", "s3:").equals(root(location.canonical() + "/"));
  }

  private static Location inStoreOf(Location location, String bare) {
    return new Location(root(location.path() + "/") + (location.isLocal() ? "" : "/") + bare);
  }

  /** Whether the metadata describes a table somewhere else. */
  boolean isMoved() {
    return moved;
  }

  /** Where a path of the metadata is, unless that is outside the table's folder. */
  Optional<Location> inside(String path) {
    return locate(path).filter(found::contains);
  }

  /** Empty where Tarn does not follow. */
  Optional<Location> locate(String path) {
    String root = root(path);
    String bare = path.substring(root.length());
    boolean ownStore = root.isEmpty() || root.equals(root(recorded)) || isStoreOf(found, root);
    if (bare.startsWith(prefix) && (moved || ownStore)) {
      Location file = found.resolve(bare.substring(prefix.length()));
      return moved && !found.contains(file) ? Optional.empty() : Optional.of(file);
    }
    return ownStore
        ? Optional.of(inStoreOf(found, bare)).filter(file -> !moved || found.contains(file))
        : Optional.empty();
  }

  /** Where to read a path of the metadata. A moved table is only read from its own folder. */
  Location resolve(String path) {
    return locate(path)
        .orElseThrow(
            () ->
                new TarnException(
                    ErrorCode.UNSUPPORTED,
                    moved
                        ? "%s was copied or moved, and its file %s lies outside its folder. Open the table where it was written."
                            .formatted(found, nameOf(path))
                        : "%s keeps its file %s on another disk, bucket or host, where Tarn does not follow. Use the engine that wrote it."
                            .formatted(found, nameOf(path))));
  }

  /** A name under which to count a file that is out of reach. Nothing is there. */
  Location standIn(String path) {
    return found.resolve(
        ".out-of-reach/" + Integer.toHexString(path.hashCode()) + "-" + nameOf(path));
  }

  /** The path to store for a file in the table's folder. It does not depend on today's link. */
  String record(Location file) {
    return (found.isLocal() ? Location.parse(recorded).path() : recorded)
        + "/"
        + found.relativize(file);
  }

  static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Engines write one folder both with and without its scheme and host. */
  private static String bare(String path) {
    return path.substring(root(path).length());
  }

  private static String root(String path) {
    return FileFacts.PositionDeletes.rootOf(path);
  }
}
