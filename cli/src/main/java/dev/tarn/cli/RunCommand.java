package dev.tarn.cli;

import dev.tarn.flink.run.FlinkSession;
import dev.tarn.flink.run.SqlScript;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Runs a script of Flink SQL, in this process or on a cluster.",
    footer = {
      "",
      "Examples:",
      "  tarn run load.sql",
      "  tarn run stream.sql --flink localhost:8081"
    })
final class RunCommand extends TableCommand {
  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "Statements of Flink SQL, each with a semicolon; - reads standard input.")
  String file = "";

  @Mixin FlinkFlags flink = new FlinkFlags();

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "The jobs' parallelism. Default: one for each core, or 1 on a cluster.")
  @Nullable Integer threads;

  @Override
  void execute() throws IOException {
    SqlScript script = script();
    ScriptView view = new ScriptView(this);
    try (FlinkSession session = flink.open(terminal(), threads)) {
      script.run(session, view);
    }
    view.finish();
  }

  private SqlScript script() throws IOException {
    return file.equals("-")
        ? SqlScript.read("standard input", terminal().in())
        : SqlScript.read(Path.of(file));
  }
}
