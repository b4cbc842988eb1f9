package dev.tarn.cli;

import static java.util.Objects.requireNonNull;

import dev.tarn.Tarn;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Input;
import dev.tarn.core.TarnException;
import dev.tarn.schema.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What every command has: the streams, and a result for people or as JSON. */
abstract class TableCommand {
  static final String TABLE =
      "The table's folder or address, or its name in the catalog, such as sales.orders.";

  @Option(names = "--json", description = "Prints the result as JSON.")
  boolean json;

  @Option(
      names = "--catalog",
      paramLabel = "URL",
      description =
          "Where names are kept: a server's or a JDBC URL. Default: TARN_CATALOG, or an embedded database.")
  @Nullable String catalogUrl;

  @Option(
      names = "--iceberg-catalog",
      paramLabel = "NAME.KEY=VALUE",
      description =
          "A property of your own Iceberg catalog, such as prod.uri=https://host, which then has the tables prod.namespace.table. Keep secrets in TARN_HOME/iceberg/NAME.properties.")
  List<String> icebergProperties = new ArrayList<>();

  private @Nullable Terminal terminal;

  abstract void execute() throws IOException;

  final TableCommand on(Terminal streams) {
    terminal = streams;
    return this;
  }

  final void run() throws IOException {
    execute();
    terminal().out().flush();
  }

  final Terminal terminal() {
    return requireNonNull(terminal);
  }

  final Tarn tarn() {
    Tarn tarn = Tarn.open().withListener(terminal());
    for (Map.Entry<String, Map<String, String>> catalog : icebergCatalogs().entrySet()) {
      tarn = tarn.withIcebergCatalog(catalog.getKey(), catalog.getValue());
    }
    return catalogUrl == null ? tarn : tarn.withCatalog(catalogUrl);
  }

  private Map<String, Map<String, String>> icebergCatalogs() {
    Map<String, Map<String, String>> catalogs = new HashMap<>();
    for (String property : icebergProperties) {
      int dot = property.indexOf('.');
      int equals = property.indexOf('=');
      if (dot < 1 || equals < dot + 2) {
        // The text is left out, as it may hold a secret.
        throw usage("--iceberg-catalog takes NAME.KEY=VALUE, such as prod.uri=https://host.");
      }
      catalogs
          .computeIfAbsent(property.substring(0, dot), name -> new HashMap<>())
          .put(property.substring(dot + 1, equals), property.substring(equals + 1));
    }
    return catalogs;
  }

  /** Prints one of the two forms of the result. */
  final void report(Object asJson, Runnable forPeople) {
    if (json) {
      terminal().out().println(Json.text(asJson));
    } else {
      forPeople.run();
    }
  }

  final void say(String line) {
    terminal().say(line);
  }

  /** A dash stands for standard input. */
  final Input input(String argument) {
    return argument.equals("-")
        ? Input.stream("standard input", terminal().in())
        : Input.path(argument);
  }

  /** Splits a flag's value at its commas. */
  static String[] parts(String text) {
    return Names.split(text).toArray(String[]::new);
  }

  static String[] names(String text) {
    return Names.parseList(text).toArray(String[]::new);
  }

  static <T> void ifGiven(@Nullable T value, Consumer<T> use) {
    if (value != null) {
      use.accept(value);
    }
  }

  static TarnException usage(String message) {
    return new TarnException(ErrorCode.INVALID_USAGE, message);
  }
}
