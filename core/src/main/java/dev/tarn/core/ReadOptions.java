package dev.tarn.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.schema.Schema;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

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
    return with(draft -> draft.format = Optional.of(other));
  }

  public ReadOptions withDelimiter(char other) {
    return with(draft -> draft.delimiter = Optional.of(other));
  }

  /** Takes the delimiter as people type it: one character, {@code tab} or {@code \t}. */
  public ReadOptions withDelimiter(String text) {
    String character = text.equalsIgnoreCase("tab") || text.equals("\\t") ? "\t" : text;
    if (character.length() != 1) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "the delimiter must be one character or 'tab', not '" + text + "'.");
    }
    return withDelimiter(character.charAt(0));
  }

  /** Takes the name of an encoding, such as windows-1252. */
  public ReadOptions withEncoding(String name) {
    try {
      return withEncoding(Charset.forName(name));
    } catch (IllegalArgumentException e) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "there is no encoding '" + name + "'. Give one such as utf-8, windows-1252 or utf-16.",
          e);
    }
  }

  public ReadOptions withEncoding(Charset other) {
    return with(draft -> draft.encoding = other);
  }

  public ReadOptions withDateOrder(DateOrder other) {
    return with(draft -> draft.dateOrder = Optional.of(other));
  }

  public ReadOptions withDecimalMark(DecimalMark other) {
    return with(draft -> draft.decimalMark = Optional.of(other));
  }

  public ReadOptions withNullMarkers(List<String> other) {
    return with(draft -> draft.nullMarkers = other);
  }

  /** The first line holds values: of the table's columns in order, or of column1, column2, .... */
  public ReadOptions withoutHeader() {
    return with(draft -> draft.hasHeader = false);
  }

  public ReadOptions withSkipLines(int lines) {
    return with(draft -> draft.skipLines = OptionalInt.of(lines));
  }

  public ReadOptions withTrimming() {
    return with(draft -> draft.trims = true);
  }

  public ReadOptions withTypes(Schema other) {
    return with(draft -> draft.types = other);
  }

  public ReadOptions withQuote(Quote other) {
    return with(draft -> draft.quote = Optional.of(other));
  }

  private ReadOptions with(Consumer<Draft> change) {
    Draft draft = new Draft();
    change.accept(draft);
    return new ReadOptions(
        draft.format,
        draft.delimiter,
        draft.encoding,
        draft.dateOrder,
        draft.decimalMark,
        draft.nullMarkers,
        draft.hasHeader,
        draft.skipLines,
        draft.trims,
        draft.types,
        draft.quote);
  }

  /** A copy that can be changed. */
  private final class Draft {
    Optional<FileFormat> format = format();
    Optional<Character> delimiter = delimiter();
    Charset encoding = encoding();
    Optional<DateOrder> dateOrder = dateOrder();
    Optional<DecimalMark> decimalMark = decimalMark();
    List<String> nullMarkers = nullMarkers();
    boolean hasHeader = hasHeader();
    OptionalInt skipLines = skipLines();
    boolean trims = trims();
    Schema types = types();
    Optional<Quote> quote = quote();
  }
}
