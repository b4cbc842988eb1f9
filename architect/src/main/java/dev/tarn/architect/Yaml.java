package dev.tarn.architect;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.List;

/** Spells values so that every YAML reader takes them for text. */
final class Yaml {
  private Yaml() {}

  static String text(String value) {
    if (value.matches("[A-Za-z_/][\\w./-]*")
        && !value.matches("(?i)y|n|yes|no|on|off|true|false|null")) {
      return value;
    }
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(value)) + '"';
  }

  static String list(List<String> values) {
    return values.stream().map(Yaml::text).collect(joining(", ", "[", "]"));
  }
}
