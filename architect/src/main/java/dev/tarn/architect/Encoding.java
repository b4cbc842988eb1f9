package dev.tarn.architect;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How the rows of files or messages are written.
 *
 * @param hints options that only Tarn's reader has
 * @param strict whether messages and lines go through Tarn's format, and not one of Flink's
 */
record Encoding(
    Optional<Kind> kind,
    Timestamps timestamps,
    Optional<String> delimiter,
    boolean header,
    Map<String, String> hints,
    boolean strict) {
  enum Kind {
    JSON,
    CSV,
    PARQUET,
    DEBEZIUM_JSON
  }

  /** With a space between date and time, with a T, or in any way that a load takes. */
  enum Timestamps {
    SQL,
    ISO_8601,
    ANY
  }

  static Encoding read(Section at, Feed.Type from) {
    boolean files = from == Feed.Type.FILES;
    Optional<Kind> kind = Optional.empty();
    if (at.says("format", files ? "avro.*|orc|protobuf" : "avro.*|orc|protobuf|parquet")) {
      at.report(
          Code.SOURCE_FORMAT_UNSUPPORTED,
          "format",
          "Designs have not been verified with this format.",
          "Use json, csv or debezium_json, or files in parquet.");
    } else {
      kind =
          at.answer(
              "format", Kind.class, Code.SOURCE_CONTRACT_REQUIRED, "how are the rows written?");
    }
    kind.filter(known -> known != Kind.CSV)
        .ifPresent(
            known ->
                Stream.of("delimiter", "header")
                    .forEach(field -> at.ignored(field, "only CSV has that choice")));
    kind.filter(known -> known == Kind.CSV || known == Kind.PARQUET)
        .ifPresent(known -> at.ignored("timestamps", "only JSON has that choice"));
    if (files && kind.filter(known -> known != Kind.CSV).isPresent()) {
      Hints.OF_CSV.forEach(field -> at.ignored(field, "only CSV has that choice"));
      if (kind.get() != Kind.JSON) {
        Hints.OF_TEXT.forEach(field -> at.ignored(field, "only CSV and JSON have that choice"));
      }
    } else if (files && kind.isPresent()) {
      at.require(
          "header",
          Code.SOURCE_CONTRACT_REQUIRED,
          "Write true if each file starts with a line of column names, which would be taken for a row otherwise, or false.");
    }
    if (at.says("timestamps", "any") && !(files && at.says("format", "json"))) {
      at.invalid(
          "timestamps",
          "Only files of plain JSON can have any timestamps.",
          "Write sql or iso_8601.");
    }
    return new Encoding(
        kind,
        at.choice("timestamps", Timestamps.class).orElse(Timestamps.SQL),
        at.parsed(
            "delimiter",
            "one of , ; | between quotes, or the word tab",
            text ->
                text.matches("(?i)tab|\\t|\\\\t")
                    ? Optional.of("\\t")
                    : Optional.of(text).filter(sign -> sign.matches("[,;|]"))),
        at.flag("header").orElse(false),
        files ? Hints.read(at) : Map.of(),
        false);
  }

  Encoding checked() {
    return new Encoding(kind, timestamps, delimiter, header, hints, true);
  }

  /**
   * @param prefix empty, or {@code key.} or {@code value.} for a part of a Kafka message
   */
  Map<String, String> options(String prefix) {
    Map<String, String> options = new LinkedHashMap<>();
    if (strict) {
      options.put(prefix + "format", "tarn");
      options.put(prefix + "tarn.syntax", Section.word(kind.orElseThrow()));
      delimiter.ifPresent(sign -> options.put(prefix + "tarn.delimiter", sign));
      return options;
    }
    String format = Section.word(kind.orElseThrow()).replace('_', '-');
    options.put(prefix + "format", format);
    delimiter.ifPresent(sign -> options.put(prefix + "csv.field-delimiter", sign));
    if (timestamps == Timestamps.ISO_8601) {
      options.put(prefix + format + ".timestamp-format.standard", "ISO-8601");
    }
    return options;
  }

  /** The same for Tarn's reader, which finds the delimiter in a header by itself. */
  Map<String, String> tarnOptions() {
    Map<String, String> options = new LinkedHashMap<>();
    options.put("input.format", Section.word(kind.orElseThrow()).replace("json", "jsonl"));
    if (kind.get() == Kind.CSV && !header) {
      options.put("input.header", "false");
      options.put("input.delimiter", ",");
    }
    delimiter.ifPresent(sign -> options.put("input.delimiter", sign));
    options.putAll(hints);
    return options;
  }

  /** Flink's formats would take a header for a row, and Parquet's times for local ones. */
  boolean needsTarnsReader() {
    return header
        || !hints.isEmpty()
        || timestamps == Timestamps.ANY
        || kind.equals(Optional.of(Kind.PARQUET));
  }
}
