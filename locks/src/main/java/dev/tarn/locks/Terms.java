package dev.tarn.locks;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Who has a lease and until when, in the JSON of Hudi's {@code StorageBasedLockProvider}. */
final class Terms {
  /** Hudi's allowance for clocks that differ. */
  private static final long DRIFT_MILLIS = 500;

  final String owner;
  final long validUntil;
  final boolean released;

  Terms(String owner, long validUntil, boolean released) {
    this.owner = owner;
    this.validUntil = validUntil;
    this.released = released;
  }

  static Terms parse(String json) throws IOException {
    return new Terms(
        field(json, "owner", "\"([^\"]*)\""),
        Long.parseLong(field(json, "validUntil", "(\\d{1,18})\\b")),
        field(json, "expired", "(true|false)").equals("true"));
  }

  private static String field(String json, String name, String value) throws IOException {
    Matcher match = Pattern.compile("\"" + name + "\"\\s*:\\s*" + value).matcher(json);
    if (!match.find()) {
      throw new IOException(
          "the lock file has no valid '" + name + "'. Stop the table's writers and delete it");
    }
    return match.group(1);
  }

  boolean isOver(long now) {
    return released || now > validUntil + DRIFT_MILLIS;
  }

  String json() {
    return "{\"expired\":"
        + released
        + ",\"validUntil\":"
        + validUntil
        + ",\"owner\":\""
        + owner
        + "\"}";
  }
}
