package dev.tarn.cli;

import dev.tarn.OptimizeOptions;
import dev.tarn.OptimizeResult;
import dev.tarn.core.ByteSize;
import dev.tarn.schema.Names;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "optimize",
    description = "Rewrites the files that need it, and changes no row.",
    footer = {
      "",
      "Examples:",
      "  tarn optimize lake/trips",
      "  tarn optimize lake/trips --strategy zorder --columns city,fare --dry-run"
    })
final class OptimizeCommand extends TableCommand {
  @Parameters(paramLabel = "TABLE", description = TABLE)
  String table = "";

  @Option(
      names = "--strategy",
      paramLabel = "NAME",
      description =
          "binpack, sort or zorder. Default: the table's layout, or binpack if it has no order.")
  OptimizeOptions.@Nullable Strategy strategy;

  @Option(
      names = "--columns",
      paramLabel = "COLUMNS",
      description = "Columns to z-order or sort by, for this run only.")
  @Nullable String columns;

  @Option(
      names = "--column-weights",
      paramLabel = "WEIGHTS",
      description =
          "How finely the z-order cuts its columns, such as ts:4,id:1, for this run only.")
  @Nullable String columnWeights;

  @Option(
      names = {"--rewrite-all", "--full"},
      description = "Rewrites every file, whether or not it needs it.")
  boolean rewriteAll;

  @Option(
      names = "--target-file-size",
      paramLabel = "SIZE",
      description = "Default: the table's own, or 128MB.")
  @Nullable ByteSize targetFileSize;

  @Option(
      names = "--where",
      paramLabel = "FILTER",
      description = "Considers only files that may hold a matching row.")
  @Nullable String where;

  @Option(
      names = "--commit-size",
      paramLabel = "SIZE",
      description =
          "About how much each commit rewrites. Default: up to 8GB, or 64GB of one ordered partition.")
  @Nullable ByteSize commitSize;

  @Option(names = "--dry-run", description = "Says what would be rewritten, and changes nothing.")
  boolean dryRun;

  @Mixin EngineFlags engine = new EngineFlags();
  @Mixin WorkerFlags workers = new WorkerFlags();

  @Override
  void execute() {
    OptimizeOptions options = new OptimizeOptions();
    ifGiven(strategy, options::strategy);
    ifGiven(columns, text -> options.columns(parts(text)));
    ifGiven(columnWeights, text -> options.columnWeights(parts(text)));
    ifGiven(targetFileSize, options::targetFileSize);
    ifGiven(commitSize, options::commitSize);
    ifGiven(where, options::where);
    if (rewriteAll) {
      options.rewriteAll();
    }
    if (dryRun) {
      options.dryRun();
    }
    OptimizeResult result =
        workers.run(tarn(), engine, tarn -> tarn.table(table).optimize(options));
    report(
        new Json()
            .with("strategy", Names.fold(result.strategy().name()))
            .with("columns", result.columns())
            .with("dry_run", dryRun)
            .with("rewritten_files", result.rewrittenFiles())
            .with("added_files", result.addedFiles())
            .with("rewritten_bytes", result.rewrittenBytes())
            .with("added_bytes", result.addedBytes())
            .with("commits", result.commits())
            .with("version", result.version()),
        () -> say(table + ": " + summary(result)));
  }

  private String summary(OptimizeResult result) {
    String how =
        Names.fold(result.strategy().name())
            + (result.columns().isEmpty() ? "" : " on " + Names.join(result.columns()));
    String inputs =
        Words.count(result.rewrittenFiles(), "file")
            + " ("
            + new ByteSize(result.rewrittenBytes())
            + ")";
    if (result.rewrittenFiles() == 0) {
      return "no file needs rewriting for " + how + "; " + Words.version(result.version()) + ".";
    } else if (dryRun) {
      return how
          + " would rewrite "
          + inputs
          + " into about "
          + Words.number(result.addedFiles())
          + ". Nothing was changed.";
    }
    return how
        + " rewrote "
        + inputs
        + " into "
        + Words.number(result.addedFiles())
        + " ("
        + new ByteSize(result.addedBytes())
        + "); "
        + Words.version(result.version())
        + ". Old files remain until: tarn vacuum "
        + Words.shell(table);
  }
}
