package dev.tarn.core;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Keeps what looks like a secret out of results. */
public final class Secrets {
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i)secret|passw|token|credential|(access|account|api|private|encryption)[._-]?key|authorization|sas[._-]");
  private static final Pattern SECRET_VALUE =
      Pattern.compile("(?i)://[^/@\\s]*+@|(password|secret|token)=");

  private Secrets() {}

  /** A copy in the order of the names, with {@code (hidden)} for each secret-looking value. */
  public static Map<String, String> hidden(Map<String, String> properties) {
    Map<String, String> shown = new TreeMap<>(properties);
    shown.replaceAll(
        (name, value) ->
            SECRET_NAME.matcher(name).find() || SECRET_VALUE.matcher(value).find()
                ? "(hidden)"
                : value);
    return shown;
  }
}
