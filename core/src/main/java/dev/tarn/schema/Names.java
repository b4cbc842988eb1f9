package dev.tarn.schema;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Column names as users type them: backticks quote, and a doubled backtick stands for one. */
public final class Names {
  private static final Pattern PLAIN = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

  private Names() {}

  /** Quotes a name where it needs it. */
  public static String quote(String name) {
    return PLAIN.matcher(name).matches() ? name : backticked(name);
  }

  /** A name in backticks, whether or not it needs them. */
  public static String backticked(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  public static String unquote(String text) {
    String name = text.strip();
    return name.length() > 1 && name.startsWith("`") && name.endsWith("`")
        ? name.substring(1, name.length() - 1).replace("``", "`")
        : name;
  }

  /** The form in which two names are compared. */
  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Writes names as {@link #parseList} reads them. */
  public static String join(List<String> names) {
    return names.stream().map(Names::quote).collect(joining(","));
  }

  /** Reads names between commas. */
  public static List<String> parseList(String text) {
    return split(text).stream().map(Names::unquote).toList();
  }

  /** Splits at the commas outside backticks and parentheses. Empty parts are kept. */
  public static List<String> split(String text) {
    List<String> parts = new ArrayList<>();
    boolean quoted = false;
    int depth = 0;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '`') {
        quoted = !quoted;
      } else if (!quoted && c == '(') {
        depth++;
      } else if (!quoted && c == ')') {
        depth--;
      } else if (!quoted && c == ',' && depth <= 0) {
        parts.add(text.substring(start, i).strip());
        start = i + 1;
      }
    }
    parts.add(text.substring(start).strip());
    return parts;
  }
}
