package dev.tarn.flink.run;

import dev.tarn.core.Secrets;
import dev.tarn.core.TarnException;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Remembers the secrets among the options that Flink is given, as its messages repeat them. */
final class Redactor {
  private static final String HIDDEN = "(hidden)";

  /** A shorter one is hidden only where it stands in quotes, or no message could be read. */
  private static final int MIN_BARE_LENGTH = 4;

  private final Set<String> secrets = ConcurrentHashMap.newKeySet();

  void note(String key, String value) {
    if (!value.isEmpty() && !Secrets.hidden(Map.of(key, value)).containsValue(value)) {
      secrets.add(value);
      secrets.add(value.replace("'", "''"));
    }
  }

  String hide(String text) {
    String shown = text;
    for (String secret :
        secrets.stream().sorted(Comparator.comparing(String::length).reversed()).toList()) {
      shown =
          secret.length() < MIN_BARE_LENGTH
              ? shown.replace("'" + secret + "'", "'" + HIDDEN + "'")
              : shown.replace(secret, HIDDEN);
    }
    return shown;
  }

  /** The error without secrets, and without its causes if they hold any. */
  TarnException hide(TarnException error) {
    boolean leaks =
        Failures.causes(error).stream()
            .map(Throwable::toString)
            .anyMatch(text -> !hide(text).equals(text));
    return leaks
        ? new TarnException(error.code(), hide(String.valueOf(error.getMessage())))
        : error;
  }
}
