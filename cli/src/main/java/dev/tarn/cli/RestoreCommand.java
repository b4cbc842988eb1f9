package dev.tarn.cli;

import dev.tarn.Table;
import dev.tarn.core.Version;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    description = "Makes an earlier version's rows current again. History is kept.")
final class RestoreCommand extends TableCommand {
  @Parameters(paramLabel = "TABLE", description = TABLE)
  String table = "";

  @Option(
      names = "--to",
      required = true,
      paramLabel = "VERSION",
      description = "An id from timeline, or a time (UTC unless it has an offset).")
  String to = "";

  @Mixin EngineFlags engine = new EngineFlags();

  @Override
  void execute() {
    Table opened = engine.applyTo(tarn()).table(table);
    Version target = opened.resolveVersion(to);
    Optional<Version> now = opened.restore(target);
    report(
        new Json().with("restored", target).with("version", now),
        () -> say(table + ": has the rows of version " + target + "; " + Words.version(now) + "."));
  }
}
