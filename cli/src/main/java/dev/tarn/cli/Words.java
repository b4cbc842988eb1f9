package dev.tarn.cli;

import dev.tarn.core.Version;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells numbers and values for people. */
final class Words {
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private Words() {}

  static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", share * 100);
  }

  static String version(Optional<Version> version) {
    return version.map(id -> "version " + id).orElse("no version yet");
  }

  /** A text as one word of a shell command. */
  static String shell(String text) {
    return text.matches("[\\w./:@%+=,-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  /** Escapes control characters, so that a value cannot steer the terminal. */
  static String printable(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    switch (match.group()) {
                      case "\n" -> "\\n";
                      case "\r" -> "\\r";
                      case "\t" -> "\\t";
                      default -> String.format("\\x%02x", (int) match.group().charAt(0));
                    }));
  }
}
