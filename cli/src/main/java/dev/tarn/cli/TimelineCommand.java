package dev.tarn.cli;

import dev.tarn.Table;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.schema.Names;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "timeline", description = "Shows a table's history, oldest first.")
final class TimelineCommand extends TableCommand {
  @Parameters(paramLabel = "TABLE", description = TABLE)
  String table = "";

  @Option(names = "--latest", description = "Prints only the id of the last completed commit.")
  boolean latest;

  @Option(names = "--archived", description = "Also shows the history that Hudi has archived.")
  boolean archived;

  @Override
  void execute() {
    Table opened = tarn().table(table);
    if (latest) {
      Optional<Version> version = opened.version();
      report(
          version,
          () ->
              version.ifPresentOrElse(
                  id -> say(id.id()), () -> terminal().notice(table + " has no commit yet.")));
      return;
    }
    List<TimelineEntry> entries = archived ? opened.timelineWithArchive() : opened.timeline();
    report(
        entries.stream()
            .map(
                entry ->
                    new Json()
                        .with("id", entry.id())
                        .with("time", entry.time())
                        .with("action", entry.action())
                        .with("state", state(entry)))
            .toList(),
        () -> {
          Grid grid = new Grid(terminal(), List.of("id", "time", "action", "state"));
          entries.forEach(
              entry -> grid.add(List.of(entry.id(), entry.time(), entry.action(), state(entry))));
          grid.finish();
        });
  }

  private static String state(TimelineEntry entry) {
    return Names.fold(entry.state().name());
  }
}
