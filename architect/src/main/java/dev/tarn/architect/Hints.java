package dev.tarn.architect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tarn.core.ReadOptions;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The fields that settle what a file of text leaves open, as the flags of a load do. */
final class Hints {
  static final List<String> OF_CSV = List.of("quote", "skip_lines", "trim");
  static final List<String> OF_TEXT = List.of("encoding", "date_order", "decimal_mark", "nulls");

  private Hints() {}

  /** The fields as options of Tarn's reader. */
  static Map<String, String> read(Section at) {
    Map<String, String> options = new LinkedHashMap<>();
    at.parsed("encoding", "a name such as windows-1252 or utf-16", Hints::charset)
        .ifPresent(name -> options.put("input.encoding", name));
    at.choice("date_order", ReadOptions.DateOrder.class)
        .ifPresent(order -> options.put("input.date-order", Section.word(order)));
    at.choice("decimal_mark", ReadOptions.DecimalMark.class)
        .ifPresent(mark -> options.put("input.decimal-mark", Section.word(mark)));
    at.choice("quote", ReadOptions.Quote.class)
        .ifPresent(quote -> options.put("input.quote", Section.word(quote)));
    at.parsed(
            "skip_lines",
            "the number of lines above the header",
            text -> Optional.of(text).filter(digits -> digits.matches("0|[1-9]\\d{0,8}")))
        .ifPresent(lines -> options.put("input.skip-lines", lines));
    at.flag("trim").ifPresent(trim -> options.put("input.trim", trim.toString()));
    if (at.has("nulls")) {
      options.put(
          "input.null",
          at.texts("nulls").stream()
              .map(marker -> "'" + marker.text().replace("'", "''") + "'")
              .collect(joining(";")));
    }
    return options;
  }

  private static Optional<String> charset(String name) {
    try {
      return Optional.of(Charset.forName(name).name());
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** The lines of a design that read files in this way. */
  static List<String> lines(ReadOptions reading) {
    List<String> lines = new ArrayList<>();
    reading
        .delimiter()
        .map(sign -> sign == '\t' ? "tab" : Yaml.text(sign.toString()))
        .ifPresent(sign -> lines.add("delimiter: " + sign));
    if (!reading.encoding().equals(UTF_8)) {
      lines.add("encoding: " + Yaml.text(reading.encoding().name()));
    }
    reading.dateOrder().ifPresent(order -> lines.add("date_order: " + Section.word(order)));
    reading.decimalMark().ifPresent(mark -> lines.add("decimal_mark: " + Section.word(mark)));
    reading.quote().ifPresent(quote -> lines.add("quote: " + Section.word(quote)));
    reading.skipLines().ifPresent(count -> lines.add("skip_lines: " + count));
    if (reading.trims()) {
      lines.add("trim: true");
    }
    if (!reading.nullMarkers().isEmpty()) {
      lines.add("nulls: " + Yaml.list(reading.nullMarkers()));
    }
    return lines;
  }
}
