package dev.tarn.cli;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.ReadOptions;
import dev.tarn.core.ReadOptions.DateOrder;
import dev.tarn.core.ReadOptions.DecimalMark;
import dev.tarn.core.ReadOptions.FileFormat;
import dev.tarn.core.TarnException;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags that settle what an input file leaves open. */
final class ReadFlags {
  private ReadOptions options = ReadOptions.DEFAULTS;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description =
          "What stands for a missing value, in text columns too. Repeat it for several. Default: NA, N/A, NULL and the like, outside text columns.")
  private List<String> nullMarkers = new ArrayList<>();

  ReadOptions options() {
    return options.withNullMarkers(nullMarkers);
  }

  @Option(
      names = "--input-format",
      paramLabel = "KIND",
      description = "parquet, csv, tsv or jsonl. Default: told from each file.")
  void format(String name) {
    options = options.withFormat(choice("--input-format", FileFormat.values(), name));
  }

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "The character between values, or 'tab'. Default: told from the first lines.")
  void delimiter(String text) {
    String character = text.equalsIgnoreCase("tab") || text.equals("\\t") ? "\t" : text;
    if (character.length() != 1) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE, "--delimiter takes one character or 'tab', not '" + text + "'.");
    }
    options = options.withDelimiter(character.charAt(0));
  }

  @Option(
      names = "--quote",
      paramLabel = "KIND",
      description =
          "double or none: whether quotes enclose values or are text. Default: double, unless a TSV file leaves it in doubt.")
  void quote(String name) {
    options = options.withQuote(choice("--quote", ReadOptions.Quote.values(), name));
  }

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The encoding of text input, such as windows-1252 or utf-16. Default: utf-8.")
  void encoding(String name) {
    try {
      options = options.withEncoding(Charset.forName(name));
    } catch (IllegalArgumentException e) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "there is no encoding '" + name + "'. Give one such as utf-8, windows-1252 or utf-16.",
          e);
    }
  }

  @Option(
      names = "--date-order",
      paramLabel = "ORDER",
      description = "dmy or mdy: how to read dates such as 01/02/2024.")
  void dateOrder(String name) {
    options = options.withDateOrder(choice("--date-order", DateOrder.values(), name));
  }

  @Option(
      names = "--decimal-mark",
      paramLabel = "MARK",
      description = "point or comma: how to read numbers such as 1,234.")
  void decimalMark(String name) {
    String word = name.equals(".") ? "point" : name.equals(",") ? "comma" : name;
    options = options.withDecimalMark(choice("--decimal-mark", DecimalMark.values(), word));
  }

  @Option(
      names = "--no-header",
      description =
          "The first line holds values: of the table's columns in order, or else of column1, column2, ...")
  void noHeader(boolean given) {
    options = given ? options.withoutHeader() : options;
  }

  @Option(
      names = "--skip-lines",
      paramLabel = "N",
      description = "How many lines precede the header. Default: a title is skipped.")
  void skipLines(int lines) {
    options = options.withSkipLines(lines);
  }

  @Option(
      names = "--types",
      paramLabel = "COLUMNS",
      description =
          "Types for new columns, such as \"zip string, amount decimal(10,2)\". Default: told from all the values.")
  void types(String columns) {
    options = options.withTypes(Schema.parse(columns));
  }

  @Option(
      names = "--trim",
      description =
          "Remove the spaces around text that is not in quotes. Default: only if the file pads its names or numbers too.")
  void trim(boolean given) {
    options = given ? options.withTrimming() : options;
  }

  private static <E extends Enum<E>> E choice(String flag, E[] choices, String name) {
    for (E choice : choices) {
      if (choice.name().equalsIgnoreCase(name)) {
        return choice;
      }
    }
    throw new TarnException(
        ErrorCode.INVALID_USAGE,
        flag + " takes one of " + Names.fold(Arrays.toString(choices)) + ", not '" + name + "'.");
  }
}
