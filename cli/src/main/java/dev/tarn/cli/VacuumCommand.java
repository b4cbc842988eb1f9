package dev.tarn.cli;

import dev.tarn.Table;
import dev.tarn.VacuumResult;
import dev.tarn.core.ByteSize;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "vacuum",
    description = "Lists the files that no kept version needs; deletes them with --yes.")
final class VacuumCommand extends TableCommand {
  private static final int LISTED = 20;

  @Parameters(paramLabel = "TABLE", description = TABLE)
  String table = "";

  @Option(
      names = "--older-than",
      paramLabel = "AGE",
      description = "Forgets versions that were replaced longer ago than this. Default: 7d.")
  Duration olderThan = Duration.ofDays(7);

  @Option(
      names = "--yes",
      description = "Deletes the files. Those versions can then no longer be read or restored.")
  boolean yes;

  @Override
  void execute() {
    Table opened = tarn().table(table);
    VacuumResult dead = yes ? opened.vacuum(olderThan) : opened.planVacuum(olderThan);
    report(
        new Json()
            .with("files", dead.files().size())
            .with("bytes", dead.bytes())
            .with("deleted", yes)
            .with("paths", dead.files()),
        () -> print(dead));
  }

  private void print(VacuumResult dead) {
    String amount =
        Words.count(dead.files().size(), "file") + " (" + new ByteSize(dead.bytes()) + ")";
    if (dead.files().isEmpty()) {
      say(table + ": no dead file is old enough to delete. --older-than sets the age.");
    } else if (yes) {
      say(table + ": deleted " + amount + ".");
    } else {
      dead.files().stream().limit(LISTED).forEach(file -> say(file.path()));
      if (dead.files().size() > LISTED) {
        say("... and " + Words.number(dead.files().size() - LISTED) + " more; --json lists all.");
      }
      say(table + ": " + amount + " can go. Nothing was deleted; add --yes to delete them.");
    }
  }
}
