package dev.tarn.cli;

import dev.tarn.architect.Architect;
import dev.tarn.architect.Finding;
import dev.tarn.architect.Manifest;
import dev.tarn.architect.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "Validates the design of a pipeline, and prints its Flink SQL if it is safe.",
    footer = {
      "",
      "Example:",
      "  tarn check examples/orders.yaml > orders.sql",
      "",
      "Exit status: 0 validated, 1 findings, 2 unreadable."
    })
final class CheckCommand extends TableCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "DESIGN",
      description = "A YAML or JSON file; - reads standard input.")
  @Nullable String file;

  @Option(
      names = "--offline",
      description = "Opens no table: takes it on trust that new ones are not there yet.")
  boolean offline;

  @Option(
      names = "--manifest",
      description = "Shows instead what is supported, in which versions, and how it was verified.")
  boolean manifest;

  @Option(
      names = "--schema",
      description = "Prints instead the JSON Schema of design files, for editors.")
  boolean schema;

  /** Ends a command whose findings have been shown. */
  static final class Findings extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  @Override
  void execute() throws IOException {
    if (Stream.of(file != null, manifest, schema).filter(given -> given).count() != 1) {
      throw usage("give one of a design file, --manifest and --schema. See 'tarn check --help'.");
    } else if (schema) {
      terminal().out().print(Architect.jsonSchema());
    } else if (file == null) {
      report(
          Manifest.all().stream()
              .map(
                  entry ->
                      new Json()
                          .with("path", entry.path())
                          .with("versions", entry.versions())
                          .with("verification", entry.verification())
                          .with("options", entry.options()))
              .toList(),
          () -> terminal().out().print(Manifest.markdown()));
    } else {
      Verdict verdict = check(this, file, offline ? Architect::offline : UnaryOperator.identity());
      if (json) {
        terminal().out().println(verdict.toJson());
      } else {
        terminal().notice(file + ": " + verdict.status());
        terminal().out().print(verdict.sql().orElseThrow());
      }
    }
  }

  /** The verdict on a design that passes. Any other is shown, and ends the command. */
  static Verdict check(TableCommand command, String file, UnaryOperator<Architect> setUp)
      throws IOException {
    Architect architect = setUp.apply(Architect.of(command.tarn()));
    architect =
        command.catalogUrl == null ? architect : architect.namingCatalog(command.catalogUrl);
    Terminal terminal = command.terminal();
    Verdict verdict =
        file.equals("-") ? architect.check(terminal.in()) : architect.check(Path.of(file));
    if (!command.json) {
      verdict.findings().forEach(finding -> show(file, finding, terminal::say));
      terminal.out().flush();
      verdict.advisories().forEach(finding -> show(file, finding, terminal::notice));
    }
    int count = verdict.findings().size();
    if (count > 0) {
      terminal
          .out()
          .println(
              command.json
                  ? verdict.toJson()
                  : verdict.status()
                      + ": "
                      + count
                      + (count == 1 ? " finding" : " findings")
                      + ", so there is no SQL.");
      terminal.out().flush();
      throw new Findings();
    }
    return verdict;
  }

  private static void show(String file, Finding finding, Consumer<String> line) {
    line.accept(file + ":" + finding.line() + ": " + finding.status() + " " + finding.code());
    line.accept("  " + finding.reason());
    line.accept("  Fix: " + finding.fix());
  }
}
