package dev.tarn.core;

import java.io.Serializable;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a table, folder or file is. Only the local disk is supported.
 *
 * @param path absolute and normalized, with nothing escaped
 */
public record Location(String path) implements Serializable {
  private static final Pattern SCHEME =
      Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*):/.*", Pattern.DOTALL);

  public Location {
    try {
      path = Path.of(path).toAbsolutePath().normalize().toString();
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

  public static Location of(Path path) {
    return new Location(path.toString());
  }

  /** Reads a path, or a {@code file:} address as Hadoop writes them: nothing is unescaped. */
  public static Location parse(String text) {
    Matcher match = SCHEME.matcher(text);
    if (!match.matches()) {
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
        match.group(1) + ":// locations are not supported. Use a path on the local disk.");
  }

  public Location resolve(String relative) {
    return new Location(path + "/" + relative);
  }

  /** The last part of the path. */
  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  public Path toPath() {
    return Path.of(path);
  }

  @Override
  public String toString() {
    return path;
  }
}
