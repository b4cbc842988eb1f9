package dev.tarn.cli;

import static java.util.Objects.requireNonNull;

import dev.tarn.Advice;
import dev.tarn.AdviseOptions;
import dev.tarn.Tarn;
import dev.tarn.core.ByteSize;
import dev.tarn.core.Format;
import dev.tarn.core.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "advise",
    description =
        "Finds the layouts under which your queries would read least. It runs none of them.",
    footer = {
      "",
      "Examples:",
      "  tarn advise lake/trips --queries queries.sql",
      "  tarn advise trips.csv --queries filters.txt --format delta"
    })
final class AdviseCommand extends TableCommand {
  @Parameters(paramLabel = "TABLE", description = TABLE + " Or an input file, folder or glob.")
  String table = "";

  @Option(
      names = "--queries",
      required = true,
      paramLabel = "FILE",
      description =
          "SQL statements or bare filters, up to 16MB; - for standard input. Repeats count as weight.")
  String queries = "";

  @Option(
      names = "--apply",
      description =
          "Stores the best layout in the table, unless today's is good enough. Optimize then moves the rows.")
  boolean apply;

  @Option(
      names = "--table-name",
      paramLabel = "NAME",
      description = "What the queries call the table. Default: t, or its own name.")
  @Nullable String tableName;

  @Option(
      names = "--target-file-size",
      paramLabel = "SIZE",
      description = "Default: the table's own, or 128MB.")
  @Nullable ByteSize targetFileSize;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "For an input file: iceberg (the default), delta or hudi.")
  @Nullable Format format;

  @Mixin ReadFlags reading = new ReadFlags();

  @Mixin EngineFlags engine = new EngineFlags();

  @Spec @Nullable CommandSpec spec;

  @Override
  void execute() {
    AdviseOptions options = new AdviseOptions().reading(reading.options());
    ifGiven(tableName, options::tableName);
    ifGiven(targetFileSize, options::targetFileSize);
    ifGiven(format, options::format);
    Tarn tarn = engine.applyTo(tarn());
    Advice advice = tarn.advise(table, input(queries), options);
    if (apply && advice.table().isEmpty()) {
      throw usage(
          "--apply needs a table, and "
              + table
              + " is an input file. Leave it out, and run the load command that is printed.");
    }
    boolean applied = apply && !advice.goodEnough();
    if (applied) {
      tarn.table(table).alter(advice.alteration(advice.candidates().get(0)));
    }
    AdviceView view =
        new AdviceView(
            advice, new AdvisedCommands(advice, table, catalogFlags(), readFlags()), applied);
    report(view.json(), () -> view.print(this));
  }

  /** An address may hold a password, which is not printed. */
  private List<String> catalogFlags() {
    List<String> flags = new ArrayList<>();
    ifGiven(
        catalogUrl,
        url ->
            flags.add(
                "--catalog " + (isSecret("url", url) ? "\"$TARN_CATALOG\"" : Words.shell(url))));
    icebergProperties.stream()
        .filter(property -> !isSecret(property.split("=", 2)[0], property))
        .forEach(property -> flags.add("--iceberg-catalog " + Words.shell(property)));
    return flags;
  }

  private static boolean isSecret(String name, String value) {
    return !Secrets.hidden(Map.of(name, value)).containsValue(value);
  }

  private List<String> readFlags() {
    List<String> flags = new ArrayList<>();
    for (OptionSpec option :
        requireNonNull(requireNonNull(spec).mixins().get("reading")).options()) {
      for (String value : option.originalStringValues()) {
        flags.add(
            option.longestName() + (option.arity().max() == 0 ? "" : "=" + Words.shell(value)));
      }
    }
    return flags;
  }
}
