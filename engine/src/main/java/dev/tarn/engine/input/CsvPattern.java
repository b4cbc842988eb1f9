package dev.tarn.engine.input;

import static dev.tarn.engine.input.RecordPattern.literal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Expressions for CSV in its strictest form, which every parser reads alike. DuckDB alone would let
 * some faults pass, such as a row with one empty value too many.
 *
 * @param quotedNulls whether {@code ""} is a missing value
 */
record CsvPattern(Reading reading, char delimiter, boolean quotedNulls) {
  static final String ANY_TEXT = ".*";

  /** The parts of a record with these cells. */
  List<String> record(List<String> cells) {
    List<String> parts = new ArrayList<>(List.of(cells.get(0)));
    cells.stream().skip(1).forEach(cell -> parts.add(separator() + cell));
    return parts;
  }

  List<String> anyRecord(int width) {
    return record(Collections.nCopies(width, anyCell()));
  }

  String anyCell() {
    return cell(ANY_TEXT, true);
  }

  /**
   * A cell, in quotes or not.
   *
   * @param values matches the texts that it may have, with any quote in them doubled
   * @param nullable whether it may be empty
   */
  String cell(String values, boolean nullable) {
    String bare =
        "(%s)&[^\\%s\r\n%s]+".formatted(values, delimiter, reading.hasQuotes() ? "\\\"" : "");
    String quoted =
        "\\\"((%s)&([^\\\"]|\\\"\\\")%s%s)\\\""
            .formatted(values, quotedNulls ? "+" : "*", doubtful());
    return "("
        + bare
        + (reading.hasQuotes() ? "|" + quoted : "")
        + (reading.hasQuotes() && nullable && quotedNulls ? "|\\\"\\\"" : "")
        + (nullable ? ")?" : ")");
  }

  /** The general reader decides whether a value with tabs and lines may be several rows. */
  private String doubtful() {
    return reading.doubtsQuotes(delimiter)
        ? "&~(.*(%1$s.*[\r\n]|[\r\n].*%1$s).*)".formatted(separator())
        : "";
  }

  private String separator() {
    return literal(String.valueOf(delimiter));
  }
}
