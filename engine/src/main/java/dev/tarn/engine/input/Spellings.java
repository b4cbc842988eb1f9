package dev.tarn.engine.input;

import dev.tarn.schema.Names;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The words that text input uses for missing values, booleans and numbers that are not finite. */
final class Spellings {
  private static final Set<String> MARKERS =
      Set.of("na", "n/a", "#n/a", "<na>", "null", "none", "\\n");
  private static final int LONGEST_MARKER = 4;
  private static final int LONGEST_WORD = "-infinity".length();

  private Spellings() {}

  /** Whether a value stands for a missing one, outside text columns. */
  static boolean isMarker(String text) {
    return text.length() <= LONGEST_MARKER
        && (text.isEmpty()
            || (!Character.isDigit(text.charAt(0)) && MARKERS.contains(Names.fold(text))));
  }

  /** Removes white space, the non-breaking kind too, from both ends. */
  static String trim(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  private static boolean isSpace(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == '\u00A0';
  }

  static boolean isTrueOrFalse(String text) {
    return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
  }

  /** Reads a value of a column that is known to be boolean. */
  static @Nullable String bool(String text) {
    return switch (Names.fold(text)) {
      case "true", "t", "yes", "y", "1" -> "true";
      case "false", "f", "no", "n", "0" -> "false";
      default -> null;
    };
  }

  static @Nullable String nonFinite(String text) {
    if (text.isEmpty() || text.length() > LONGEST_WORD || text.charAt(text.length() - 1) <= '9') {
      return null;
    }
    return switch (Names.fold(text)) {
      case "nan" -> "NaN";
      case "inf", "+inf", "infinity", "+infinity" -> "Infinity";
      case "-inf", "-infinity" -> "-Infinity";
      default -> null;
    };
  }
}
