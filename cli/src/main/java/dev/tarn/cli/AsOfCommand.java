package dev.tarn.cli;

import dev.tarn.AsOfOptions;
import dev.tarn.Explanation;
import dev.tarn.LoadOptions;
import dev.tarn.LoadResult;
import dev.tarn.Rows;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.Format;
import dev.tarn.schema.Names;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "asof",
    description =
        "Joins each label to the newest row of a table for its key, at or before its time.",
    footer = {
      "",
      "Example:",
      "  tarn asof labels.csv lake/features --on user_id --time ts --lookback 30d --to-file train.parquet"
    })
final class AsOfCommand extends TableCommand {
  @Parameters(
      index = "0",
      paramLabel = "LABELS",
      description = "A file, folder, glob or table, or - for standard input.")
  String labels = "";

  @Parameters(
      index = "1",
      paramLabel = "TABLE",
      description = "The table of features: its folder or address, or its name in the catalog.")
  String table = "";

  @Option(
      names = "--on",
      required = true,
      paramLabel = "COLUMNS",
      description = "The key columns, which both sides have.")
  String on = "";

  @Option(
      names = "--time",
      required = true,
      paramLabel = "COLUMN",
      description = "The labels' time column.")
  String time = "";

  @Option(
      names = "--feature-time",
      paramLabel = "COLUMN",
      description =
          "The table's time column. Default: its event time, or the one named like --time.")
  @Nullable String featureTime;

  @Option(
      names = "--lookback",
      paramLabel = "AGE",
      description =
          "Ignores features older than this, such as 30d, so that their files are skipped.")
  @Nullable Duration lookback;

  @Mixin OutputFlags output = new OutputFlags();

  @Option(
      names = "--to-table",
      paramLabel = "TABLE",
      description = "Appends to a table instead, making it if it is missing.")
  @Nullable String toTable;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "For a new --to-table: iceberg (the default), delta or hudi.")
  @Nullable Format format;

  @Mixin ReadFlags reading = new ReadFlags();
  @Mixin EngineFlags engine = new EngineFlags();

  @Override
  void execute() throws IOException {
    String target = toTable;
    if (target == null ? format != null : output.file != null || output.style != null) {
      throw usage(
          "give one place for the result: --output, --to-file, or --to-table with its --format.");
    }
    AsOfOptions options =
        new AsOfOptions(Names.parseList(on), Names.unquote(time)).reading(reading.options());
    ifGiven(featureTime, column -> options.featureTime(Names.unquote(column)));
    ifGiven(lookback, options::lookback);
    Tarn tarn = engine.applyTo(tarn());
    try (Rows rows = tarn.table(table).asOfJoin(List.of(input(labels)), options)) {
      if (target == null) {
        output.write(this, rows);
      } else {
        TableOptions layout = new TableOptions();
        ifGiven(format, layout::format);
        LoadResult result =
            tarn.load(target, List.of(rows.asInput()), new LoadOptions().table(layout));
        report(
            LoadCommand.json(result, OutputFlags.scan(rows)),
            () -> say(LoadCommand.summary(target, LoadOptions.Mode.APPEND, result)));
      }
      terminal().out().flush();
      Explanation scan = rows.scan();
      terminal()
          .notice(
              "Read "
                  + Words.number(scan.filesRead())
                  + " of "
                  + Words.count(scan.files(), "file")
                  + " of "
                  + table
                  + ", skipped "
                  + Words.number(scan.files() - scan.filesRead())
                  + ".");
    }
  }
}
