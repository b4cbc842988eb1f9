package dev.tarn.bench;

import dev.tarn.LoadOptions;
import dev.tarn.OptimizeOptions;
import dev.tarn.Rows;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.ByteSize;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.core.ReadOptions;
import dev.tarn.schema.Schema;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A program that does a case through the Java API, given the arguments of the command. */
public final class ApiCall {
  enum Verb {
    LOAD,
    OPTIMIZE,
    QUERY
  }

  @Parameters(index = "0")
  Verb verb = Verb.LOAD;

  @Parameters(index = "1")
  String table = "";

  @Parameters(index = "2", arity = "0..1")
  String inputOrQuery = "";

  @Option(names = "--format")
  @Nullable Format format;

  @Option(names = "--partition-key")
  @Nullable String partitionKey;

  @Option(names = "--types")
  @Nullable String types;

  @Option(names = "--mode")
  LoadOptions.Mode mode = LoadOptions.Mode.APPEND;

  @Option(names = "--strategy")
  OptimizeOptions.Strategy strategy = OptimizeOptions.Strategy.BINPACK;

  @Option(names = "--columns", split = ",")
  String[] columns = {};

  @Option(names = "--target-file-size")
  long fileBytes;

  @Option(names = "--to-file")
  Path result = Path.of("");

  static ApiCall parse(List<String> arguments) {
    ApiCall call = new ApiCall();
    new CommandLine(call)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .parseArgs(arguments.toArray(String[]::new));
    return call;
  }

  public static void main(String[] args) {
    parse(List.of(args)).run(Tarn.open());
  }

  private void run(Tarn tarn) {
    switch (verb) {
      case LOAD ->
          tarn.load(
              table,
              List.of(Input.path(inputOrQuery)),
              new LoadOptions().mode(mode).table(layout()).reading(reading()));
      case OPTIMIZE ->
          tarn.table(table)
              .optimize(
                  new OptimizeOptions()
                      .strategy(strategy)
                      .columns(columns)
                      .targetFileSize(new ByteSize(fileBytes)));
      case QUERY -> {
        try (Rows rows = tarn.table(table).query(inputOrQuery)) {
          rows.writeTo(result);
        }
      }
    }
  }

  private ReadOptions reading() {
    return types == null
        ? ReadOptions.DEFAULTS
        : ReadOptions.DEFAULTS.withTypes(Schema.parse(types));
  }

  private TableOptions layout() {
    TableOptions options = format == null ? new TableOptions() : new TableOptions().format(format);
    return partitionKey == null ? options : options.partitionKey(partitionKey);
  }
}
