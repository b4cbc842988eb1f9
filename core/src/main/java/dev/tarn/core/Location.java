package dev.tarn.core;

import java.io.Serializable;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a table, folder or file is: on the local disk, in S3 or behind WebHDFS. {@code s3a://}
 * keeps its spelling, which other engines depend on, and equals the same place under {@code s3://}.
 *
 * @param path an absolute local path or a whole address; normalized, with nothing escaped
 */
public record Location(String path) implements Serializable {
  private static final Pattern SCHEME =
      Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*):/.*", Pattern.DOTALL);
  private static final Pattern REMOTE =
      Pattern.compile("(?i)(s3[an]?|s?webhdfs)://([^/]*)(.*)", Pattern.DOTALL);
  private static final Pattern AUTHORITY =
      Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?");

  /** The kinds of place. */
  public enum Scheme {
    LOCAL,
    S3,
    WEBHDFS
  }

  public Location {
    Matcher remote = path.startsWith("/") ? null : REMOTE.matcher(path);
    path = remote != null && remote.matches() ? normalRemote(remote) : normalLocal(path);
  }

  /**
   * Absolute, in ASCII, and with no part that is empty or only dots. Listings make very many such.
   */
  private static boolean isPlain(String path) {
    int dots = 0;
    int length = 0;
    for (int i = 1; i < path.length(); i++) {
      char next = path.charAt(i);
      if (next == 0 || next > 127 || (next == '/' && length == dots)) {
        return false;
      }
      length = next == '/' ? 0 : length + 1;
      dots = next == '/' ? 0 : next == '.' ? dots + 1 : dots;
    }
    return length > dots && path.charAt(0) == '/';
  }

  private static String normalLocal(String path) {
    if (isPlain(path)) {
      return path;
    }
    try {
      return Path.of(path).toAbsolutePath().normalize().toString();
    } catch (InvalidPathException e) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "cannot use the path "
              + e.getInput()
              + ": "
              + e.getReason()
              + ". For names outside ASCII, run with a UTF-8 locale such as LC_ALL=C.UTF-8.",
          e);
    }
  }

  private static String normalRemote(Matcher address) {
    String scheme = address.group(1).toLowerCase(Locale.ROOT);
    if (!AUTHORITY.matcher(address.group(2)).matches()) {
      // The address itself is left out, as it may hold credentials.
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "after "
              + scheme
              + ":// must come a bucket, or a host and port, and no credentials. Write an address such as s3://bucket/table or webhdfs://host:9870/table.");
    }
    Deque<String> parts = new ArrayDeque<>();
    for (String part : address.group(3).split("/")) {
      if (part.equals("..")) {
        parts.pollLast();
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.add(part);
      }
    }
    parts.addFirst(scheme + "://" + address.group(2));
    return String.join("/", parts);
  }

  public static Location of(Path path) {
    return new Location(path.toString());
  }

  /** Reads a path, or an address as Hadoop writes them: nothing is unescaped. */
  public static Location parse(String text) {
    Matcher match = SCHEME.matcher(text);
    if (!match.matches() || REMOTE.matcher(text).matches()) {
      return new Location(text);
    }
    String rest = text.substring(match.end(1) + 1);
    if (match.group(1).equalsIgnoreCase("file")
        && (!rest.startsWith("//") || rest.startsWith("///"))) {
      return new Location(rest);
    }
    // The address itself is left out, as it may hold credentials.
    throw new TarnException(
        ErrorCode.UNSUPPORTED,
        match.group(1) + ":// locations are not supported. Use a local path, s3:// or webhdfs://.");
  }

  public boolean isLocal() {
    return path.startsWith("/");
  }

  public Scheme scheme() {
    if (isLocal()) {
      return Scheme.LOCAL;
    }
    return path.startsWith("s3") ? Scheme.S3 : Scheme.WEBHDFS;
  }

  /** The bucket, or the host and port; empty on the local disk. */
  public String authority() {
    return isLocal() ? "" : path.substring(path.indexOf("://") + 3, rootEnd());
  }

  /** The path below the bucket, the host or the disk's root, with no slash in front. */
  public String key() {
    return path.substring(Math.min(path.length(), rootEnd() + 1));
  }

  private int rootEnd() {
    int slash = isLocal() ? 0 : path.indexOf('/', path.indexOf("://") + 3);
    return slash < 0 ? path.length() : slash;
  }

  /** Whether both are on the local disk, in one bucket or behind one host. */
  public boolean sharesStoreWith(Location other) {
    return scheme() == other.scheme() && authority().equals(other.authority());
  }

  /** The address with its scheme, {@code file:} too, as Hadoop's libraries take it. */
  public String address() {
    return isLocal() ? "file:" + path : path;
  }

  /** The same text for every spelling of this place. */
  public String canonical() {
    return path.startsWith("s3a") || path.startsWith("s3n") ? "s3" + path.substring(3) : path;
  }

  public Location resolve(String relative) {
    return new Location(path + "/" + relative);
  }

  /** The folder that holds this; a root is its own parent. */
  public Location parent() {
    return resolve("..");
  }

  /** Whether the other lies somewhere below this folder. */
  public boolean contains(Location other) {
    return !equals(other) && other.canonical().startsWith(asPrefix());
  }

  /** The path of something in this folder, from here; empty for the folder itself. */
  public String relativize(Location inside) {
    if (equals(inside)) {
      return "";
    } else if (!contains(inside)) {
      throw new IllegalArgumentException(inside + " is outside " + this);
    }
    return inside.canonical().substring(asPrefix().length());
  }

  private String asPrefix() {
    return path.equals("/") ? path : canonical() + "/";
  }

  /** The last part of the path. */
  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Only for a location that {@link #isLocal}. */
  public Path toPath() {
    if (!isLocal()) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED, "this needs a path on the local disk, which " + path + " is not.");
    }
    return Path.of(path);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Location location && canonical().equals(location.canonical());
  }

  @Override
  public int hashCode() {
    return canonical().hashCode();
  }

  @Override
  public String toString() {
    return path;
  }
}
