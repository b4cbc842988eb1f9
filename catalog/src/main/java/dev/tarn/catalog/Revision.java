package dev.tarn.catalog;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One state of one entry.
 *
 * @param id survives a rename and is never reused, so a name that was dropped and made again never
 *     matches an old revision
 * @param version starts at 1, and grows by one with each change of the entry itself
 */
public record Revision(long id, long version) {
  private static final Pattern TEXT = Pattern.compile("(\\d{1,18})-(\\d{1,18})");

  /** Reads what {@link #toString} writes. */
  public static Optional<Revision> parse(String text) {
    Matcher match = TEXT.matcher(text);
    return match.matches()
        ? Optional.of(new Revision(Long.parseLong(match.group(1)), Long.parseLong(match.group(2))))
        : Optional.empty();
  }

  /** The text of an ETag, without its quotes. */
  @Override
  public String toString() {
    return id + "-" + version;
  }
}
