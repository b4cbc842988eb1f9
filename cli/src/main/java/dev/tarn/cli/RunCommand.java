package dev.tarn.cli;

import dev.tarn.architect.Pipeline;
import dev.tarn.flink.run.FlinkSession;
import dev.tarn.flink.run.SqlScript;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = "Runs a design or a script of Flink SQL, in this process or on a cluster.",
    footer = {
      "",
      "Examples:",
      "  tarn run examples/orders.yaml",
      "  tarn run load.sql",
      "  tarn run stream.sql --flink localhost:8081"
    })
final class RunCommand extends TableCommand {
  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description =
          "A design (.yaml, .yml or .json), or else statements of Flink SQL, each with a semicolon; - reads those from standard input.")
  String file = "";

  @Mixin FlinkFlags flink = new FlinkFlags();

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "The jobs' parallelism. Default: one for each core, or 1 on a cluster.")
  @Nullable Integer threads;

  @Override
  void execute() throws IOException {
    Optional<Pipeline> design = design();
    SqlScript script =
        design.isPresent() ? SqlScript.of(file + " as SQL", design.get().sql()) : script();
    ScriptView view = new ScriptView(this);
    try (FlinkSession session = flink.open(terminal(), threads)) {
      // Only now, so that a cluster that does not answer leaves no tables behind.
      design.ifPresent(Pipeline::createTables);
      script.run(session, view);
    }
    view.finish();
  }

  private Optional<Pipeline> design() throws IOException {
    if (!file.matches("(?is).*\\.(ya?ml|json)")) {
      return Optional.empty();
    }
    Pipeline design =
        CheckCommand.check(this, file, UnaryOperator.identity()).pipeline().orElseThrow();
    design.requireReady(flink.jars);
    if (flink.address != null && design.readsKafka()) {
      Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
          .map(Path::of)
          .filter(
              jar ->
                  String.valueOf(jar.getFileName())
                      .matches(".*(connector-kafka|kafka-clients).*\\.jar"))
          .forEach(flink.jars::add);
    }
    return Optional.of(design);
  }

  private SqlScript script() throws IOException {
    if (catalogUrl != null || !icebergProperties.isEmpty()) {
      throw usage(
          "a script names its own catalogs. Write CREATE CATALOG lake WITH ('type' = 'tarn', 'catalog' = 'URL') in it, or set TARN_CATALOG.");
    }
    return file.equals("-")
        ? SqlScript.read("standard input", terminal().in())
        : SqlScript.read(Path.of(file));
  }
}
