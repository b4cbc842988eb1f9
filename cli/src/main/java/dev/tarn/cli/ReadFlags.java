package dev.tarn.cli;

import static dev.tarn.cli.TableCommand.usage;

import dev.tarn.core.ReadOptions;
import dev.tarn.core.ReadOptions.DateOrder;
import dev.tarn.core.ReadOptions.DecimalMark;
import dev.tarn.core.ReadOptions.FileFormat;
import dev.tarn.core.ReadOptions.Quote;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that settle what an input file leaves open. */
final class ReadFlags {
  @Option(
      names = "--input-format",
      paramLabel = "KIND",
      description = "parquet, csv, tsv or jsonl. Default: told from each file.")
  @Nullable String format;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "The character between values, or 'tab'. Default: told from the first lines.")
  @Nullable String delimiter;

  @Option(
      names = "--quote",
      paramLabel = "KIND",
      description =
          "double or none: whether quotes enclose values or are text. Default: double, unless a TSV file leaves it in doubt.")
  @Nullable Quote quote;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The encoding of text input, such as windows-1252 or utf-16. Default: utf-8.")
  @Nullable String encoding;

  @Option(
      names = "--date-order",
      paramLabel = "ORDER",
      description = "dmy or mdy: how to read dates such as 01/02/2024.")
  @Nullable DateOrder dateOrder;

  @Option(
      names = "--decimal-mark",
      paramLabel = "MARK",
      description = "point or comma: how to read numbers such as 1,234.")
  @Nullable String decimalMark;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description =
          "What stands for a missing value, in text columns too. Repeat it for several. Default: NA, N/A, NULL and the like, outside text columns.")
  List<String> nullMarkers = new ArrayList<>();

  @Option(
      names = "--no-header",
      description =
          "The first line holds values: of the table's columns in order, or else of column1, column2, ...")
  boolean noHeader;

  @Option(
      names = "--skip-lines",
      paramLabel = "N",
      description = "How many lines precede the header. Default: a title is skipped.")
  @Nullable Integer skipLines;

  @Option(
      names = "--trim",
      description =
          "Removes the spaces around text that is not in quotes. Default: only if the file pads its names or numbers too.")
  boolean trim;

  @Option(
      names = "--types",
      paramLabel = "COLUMNS",
      description =
          "Types for new columns, such as \"zip string, amount decimal(10,2)\". Default: told from all the values.")
  @Nullable String types;

  ReadOptions options() {
    ReadOptions options = ReadOptions.DEFAULTS.withNullMarkers(nullMarkers);
    options = format == null ? options : options.withFormat(parseFormat(format));
    options = delimiter == null ? options : options.withDelimiter(delimiter);
    options = quote == null ? options : options.withQuote(quote);
    options = encoding == null ? options : options.withEncoding(encoding);
    options = dateOrder == null ? options : options.withDateOrder(dateOrder);
    options = decimalMark == null ? options : options.withDecimalMark(parseMark(decimalMark));
    options = noHeader ? options.withoutHeader() : options;
    options = skipLines == null ? options : options.withSkipLines(skipLines);
    options = trim ? options.withTrimming() : options;
    return types == null ? options : options.withTypes(Schema.parse(types));
  }

  private static FileFormat parseFormat(String name) {
    return switch (Names.fold(name)) {
      case "parquet" -> FileFormat.PARQUET;
      case "csv" -> FileFormat.CSV;
      case "tsv" -> FileFormat.TSV;
      case "jsonl", "json", "ndjson" -> FileFormat.JSONL;
      default ->
          throw usage("--input-format takes parquet, csv, tsv or jsonl, not '" + name + "'.");
    };
  }

  private static DecimalMark parseMark(String name) {
    return switch (Names.fold(name)) {
      case "point", "." -> DecimalMark.POINT;
      case "comma", "," -> DecimalMark.COMMA;
      default -> throw usage("--decimal-mark takes point or comma, not '" + name + "'.");
    };
  }
}
