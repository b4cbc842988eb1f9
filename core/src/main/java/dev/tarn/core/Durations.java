package dev.tarn.core;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lengths of time such as {@code 7d}, {@code 12 hours} and {@code 0}. */
public final class Durations {
  private static final Pattern TEXT =
      Pattern.compile("(\\d{1,7}) *(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?|w|weeks?)");

  private Durations() {}

  public static Duration parse(String text) {
    Matcher match =
        TEXT.matcher(text.strip().equals("0") ? "0s" : text.strip().toLowerCase(Locale.ROOT));
    if (!match.matches()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "'" + text + "' is not a length of time. Write it like 90s, 15m, 12h, 7d or 2w.");
    }
    long count = Long.parseLong(match.group(1));
    return switch (match.group(2).charAt(0)) {
      case 's' -> Duration.ofSeconds(count);
      case 'm' -> Duration.ofMinutes(count);
      case 'h' -> Duration.ofHours(count);
      case 'd' -> Duration.ofDays(count);
      default -> Duration.ofDays(7 * count);
    };
  }
}
