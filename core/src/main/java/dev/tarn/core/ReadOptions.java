package dev.tarn.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.schema.Schema;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Settles what an input file leaves open. Start from {@link #DEFAULTS}, which reads every file that
 * is not ambiguous.
 *
 * @param format empty to tell it from each file's content and name
 * @param delimiter empty to tell it from the first lines
 * @param dateOrder empty to tell it from the values of each column
 * @param decimalMark empty to tell it from the values of each column
 * @param nullMarkers what stands for a missing value, in text columns too; when there are none, NA
 *     and the like are missing values outside text columns
 * @param skipLines how many lines precede the header; empty to skip what is clearly a title
 * @param trims whether unquoted text always loses the spaces around it, rather than only in a file
 *     that pads its names or numbers too
 * @param types columns whose type is given rather than inferred
 * @param quote empty for double quotes, unless a tab-separated file leaves that in doubt
 */
public record ReadOptions(
    Optional<FileFormat> format,
    Optional<Character> delimiter,
    Charset encoding,
    Optional<DateOrder> dateOrder,
    Optional<DecimalMark> decimalMark,
    List<String> nullMarkers,
    boolean hasHeader,
    OptionalInt skipLines,
    boolean trims,
    Schema types,
    Optional<Quote> quote) {
  public static final ReadOptions DEFAULTS =
      new ReadOptions(
          Optional.empty(),
          Optional.empty(),
          UTF_8,
          Optional.empty(),
          Optional.empty(),
          List.of(),
          true,
          OptionalInt.empty(),
          false,
          new Schema(List.of()),
          Optional.empty());

  /** The kinds of file that can be loaded. */
  public enum FileFormat {
    PARQUET,
    CSV,
    TSV,
    JSONL
  }

  /** Whether 01/02/2024 is in February (day first) or in January (month first). */
  public enum DateOrder {
    DMY,
    MDY
  }

  /** What stands before a fraction. The other mark may group thousands. */
  public enum DecimalMark {
    POINT,
    COMMA
  }

  /** Whether double quotes enclose values, or are text like any other character. */
  public enum Quote {
    DOUBLE,
    NONE
  }

  public ReadOptions {
    nullMarkers = List.copyOf(nullMarkers);
    if (delimiter.filter(c -> c == '"' || c == '\n' || c == '\r').isPresent()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "a quote or a line end cannot be the delimiter. Give a character such as ; or |.");
    }
    if (skipLines.orElse(0) < 0) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "the number of lines to skip cannot be negative. Give 0 or more.");
    }
  }

  public ReadOptions withFormat(FileFormat other) {
    return new ReadOptions(
        Optional.of(other),
        delimiter,
        encoding,
        dateOrder,
        decimalMark,
        nullMarkers,
        hasHeader,
        skipLines,
        trims,
        types,
        quote);
  }

  public ReadOptions withDelimiter(char other) {
    return new ReadOptions(
        format,
        Optional.of(other),
        encoding,
        dateOrder,
        decimalMark,
        nullMarkers,
        hasHeader,
        skipLines,
        trims,
        types,
        quote);
  }

  public ReadOptions withEncoding(Charset other) {
    return new ReadOptions(
        format,
        delimiter,
        other,
        dateOrder,
        decimalMark,
        nullMarkers,
        hasHeader,
        skipLines,
        trims,
        types,
        quote);
  }

  public ReadOptions withDateOrder(DateOrder other) {
    return new ReadOptions(
        format,
        delimiter,
        encoding,
        Optional.of(other),
        decimalMark,
        nullMarkers,
        hasHeader,
        skipLines,
        trims,
        types,
        quote);
  }

  public ReadOptions withDecimalMark(DecimalMark other) {
    return new ReadOptions(
        format,
        delimiter,
        encoding,
        dateOrder,
        Optional.of(other),
        nullMarkers,
        hasHeader,
        skipLines,
        trims,
        types,
        quote);
  }

  public ReadOptions withNullMarkers(List<String> other) {
    return new ReadOptions(
        format,
        delimiter,
        encoding,
        dateOrder,
        decimalMark,
        other,
        hasHeader,
        skipLines,
        trims,
        types,
        quote);
  }

  /** The first line holds values: of the table's columns in order, or of column1, column2, .... */
  public ReadOptions withoutHeader() {
    return new ReadOptions(
        format,
        delimiter,
        encoding,
        dateOrder,
        decimalMark,
        nullMarkers,
        false,
        skipLines,
        trims,
        types,
        quote);
  }

  public ReadOptions withSkipLines(int lines) {
    return new ReadOptions(
        format,
        delimiter,
        encoding,
        dateOrder,
        decimalMark,
        nullMarkers,
        hasHeader,
        OptionalInt.of(lines),
        trims,
        types,
        quote);
  }

  public ReadOptions withTrimming() {
    return new ReadOptions(
        format,
        delimiter,
        encoding,
        dateOrder,
        decimalMark,
        nullMarkers,
        hasHeader,
        skipLines,
        true,
        types,
        quote);
  }

  public ReadOptions withTypes(Schema other) {
    return new ReadOptions(
        format,
        delimiter,
        encoding,
        dateOrder,
        decimalMark,
        nullMarkers,
        hasHeader,
        skipLines,
        trims,
        other,
        quote);
  }

  public ReadOptions withQuote(Quote other) {
    return new ReadOptions(
        format,
        delimiter,
        encoding,
        dateOrder,
        decimalMark,
        nullMarkers,
        hasHeader,
        skipLines,
        trims,
        types,
        Optional.of(other));
  }
}
