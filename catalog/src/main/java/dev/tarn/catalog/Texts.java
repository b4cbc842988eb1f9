package dev.tarn.catalog;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** The limits on text, which make every database keep it exactly and alike. */
final class Texts {
  static final int MAX_LOCATION = 4096;
  private static final int MAX_COMMENT = 65_536;
  private static final int MAX_PROPERTIES = 1 << 20;

  private Texts() {}

  static void check(String what, String text, int limit) {
    checkLength(what, text.length(), limit);
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      if (point == 0 || Character.getType(point) == Character.SURROGATE) {
        throw new TarnException(
            ErrorCode.INVALID_USAGE,
            what + " cannot hold a NUL character or half of a surrogate pair. Leave it out.");
      }
      i += Character.charCount(point);
    }
  }

  static void checkComment(String comment) {
    check("a comment", comment, MAX_COMMENT);
  }

  /** A copy in the order of the keys. */
  static Map<String, String> checked(Map<String, String> properties) {
    long length = 0;
    for (Map.Entry<String, String> property : properties.entrySet()) {
      check("a property", property.getKey(), MAX_PROPERTIES);
      check("a property", property.getValue(), MAX_PROPERTIES);
      length += property.getKey().length() + property.getValue().length() + 1;
    }
    checkLength("the properties of an entry", length, MAX_PROPERTIES);
    return Collections.unmodifiableMap(new TreeMap<>(properties));
  }

  private static void checkLength(String what, long length, int limit) {
    if (length > limit) {
      throw new TarnException(
          ErrorCode.LIMIT_EXCEEDED,
          what + " can hold " + limit + " characters, not " + length + ". Shorten it.");
    }
  }
}
