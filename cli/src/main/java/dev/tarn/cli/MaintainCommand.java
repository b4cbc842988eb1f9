package dev.tarn.cli;

import dev.tarn.MaintainOptions;
import dev.tarn.MaintenanceRun;
import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "maintain",
    description = "Optimizes many tables, where it pays best, and vacuums those that opt in.",
    footer = {
      "",
      "Examples:",
      "  tarn maintain lake --max-bytes 50GB --max-time 30m",
      "  tarn alter lake/trips --property maintenance.vacuum=7d",
      "",
      "'tarn serve --maintain 1h' does the same continuously."
    })
final class MaintainCommand extends TableCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "FOLDER",
      description = "A folder or address with tables below it. Default: the tables of the catalog.")
  @Nullable String folder;

  @Option(names = "--schema", paramLabel = "NAME", description = "Only this schema of the catalog.")
  @Nullable String schema;

  @Mixin BudgetFlags budget = new BudgetFlags();

  @Option(names = "--dry-run", description = "Says what would be done, and changes nothing.")
  boolean dryRun;

  @Mixin EngineFlags engine = new EngineFlags();

  @Override
  void execute() {
    MaintainOptions options = budget.options();
    ifGiven(folder, options::folder);
    ifGiven(schema, options::schema);
    if (dryRun) {
      options.dryRun();
    }
    MaintenanceRun run = engine.applyTo(tarn()).maintain(options);
    if (json) {
      terminal().out().println(run.toJson());
    } else {
      print(run);
    }
    int failed = run.count(MaintenanceRun.Outcome.FAILED);
    if (failed > 0) {
      terminal().out().flush();
      throw new TarnException(
          ErrorCode.MAINTENANCE_FAILED,
          failed
              + " of "
              + Words.count(run.tables().size(), "table")
              + " failed; the others had their turn. The result gives each cause.");
    }
  }

  private void print(MaintenanceRun run) {
    if (run.tables().isEmpty()) {
      say(
          folder == null
              ? "The catalog has no tables. For tables by path, give their folder."
              : "There is no table below " + folder + ".");
      return;
    }
    Grid grid =
        new Grid(
            terminal(),
            List.of("table", "outcome", "files", "into", "rewritten", "vacuumed", "note"));
    for (MaintenanceRun.TableResult table : run.tables()) {
      grid.add(
          List.of(
              table.table(),
              table.outcome().id(),
              table.rewrittenFiles(),
              table.addedFiles(),
              new ByteSize(table.rewrittenBytes()),
              new ByteSize(table.vacuumedBytes()),
              table.message()));
    }
    grid.finish();
    say("");
    say(
        (dryRun ? "Would rewrite " : "Rewrote ")
            + new ByteSize(run.rewrittenBytes())
            + (dryRun ? " and vacuum " : " and vacuumed ")
            + new ByteSize(run.vacuumedBytes())
            + (dryRun ? ". Nothing was changed." : "."));
  }
}
