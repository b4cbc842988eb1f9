package dev.tarn.cli;

import dev.tarn.LoadOptions;
import dev.tarn.LoadResult;
import dev.tarn.core.ByteSize;
import dev.tarn.core.Input;
import dev.tarn.schema.Names;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "load",
    description = "Writes rows to a table in its layout, and makes the table if it is missing.",
    footer = {
      "",
      "Examples:",
      "  tarn load lake/trips trips.csv --format delta --clustered-by city,started_at",
      "  tarn load lake/orders 'new/*.parquet' --mode upsert --key id --batch-id 2026-03-01"
    })
final class LoadCommand extends TableCommand {
  @Parameters(index = "0", paramLabel = "TABLE", description = TABLE)
  String table = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "INPUT",
      description =
          "Parquet, CSV, TSV, JSON Lines or a JSON array, gzip too: files, folders, globs, or - for standard input.")
  List<String> inputs = new ArrayList<>();

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description = "append (the default), overwrite, or by key: upsert, delete.")
  LoadOptions.Mode mode = LoadOptions.Mode.APPEND;

  @Option(
      names = "--batch-id",
      paramLabel = "ID",
      description = "Names the load, so that repeating it changes nothing.")
  @Nullable String batchId;

  @Option(
      names = "--merge-schema",
      description = "Adds new columns, and widens types where the format allows.")
  boolean mergeSchema;

  @Mixin TableFlags layout = new TableFlags();
  @Mixin ReadFlags reading = new ReadFlags();
  @Mixin EngineFlags engine = new EngineFlags();
  @Mixin WorkerFlags workers = new WorkerFlags();

  @Override
  void execute() {
    LoadOptions options =
        new LoadOptions().mode(mode).table(layout.options()).reading(reading.options());
    ifGiven(batchId, options::batchId);
    if (mergeSchema) {
      options.mergeSchema();
    }
    List<Input> rows = inputs.stream().map(this::input).toList();
    LoadResult result = workers.run(tarn(), engine, tarn -> tarn.load(table, rows, options));
    report(json(result, new Json()), () -> say(summary(table, mode, result)));
  }

  static Json json(LoadResult result, Json json) {
    return json.with("status", Names.fold(result.status().name()))
        .with("rows", result.rows())
        .with("inserted", result.inserted())
        .with("updated", result.updated())
        .with("deleted", result.deleted())
        .with("stale", result.stale())
        .with("added_files", result.addedFiles())
        .with("removed_files", result.removedFiles())
        .with("added_bytes", result.addedBytes())
        .with("version", result.version());
  }

  static String summary(String table, LoadOptions.Mode mode, LoadResult result) {
    String stale =
        result.stale() == 0
            ? ""
            : ", ignored " + Words.count(result.stale(), "row") + " older than the table's";
    String written =
        Words.count(result.addedFiles(), "file") + " (" + new ByteSize(result.addedBytes()) + ")";
    String files = "; replaced " + Words.count(result.removedFiles(), "file") + " with " + written;
    String rows = Words.count(result.inserted(), "row");
    String what =
        switch (result.status()) {
          case REPEATED -> "this batch was loaded before, so nothing changed";
          case UNCHANGED -> "no row to change" + stale;
          case CREATED -> "made the table with " + rows + " in " + written;
          case COMMITTED ->
              switch (mode) {
                case APPEND ->
                    "added " + rows + (result.removedFiles() == 0 ? " in " + written : files);
                case OVERWRITE ->
                    "replaced "
                        + Words.count(result.deleted(), "row")
                        + " with "
                        + rows
                        + " in "
                        + written;
                case UPSERT ->
                    "updated "
                        + Words.count(result.updated(), "row")
                        + ", added "
                        + rows
                        + stale
                        + files;
                case DELETE -> "deleted " + Words.count(result.deleted(), "row") + files;
              };
        };
    return table + ": " + what + "; " + Words.version(result.version()) + ".";
  }
}
