package dev.tarn.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.MaintainOptions;
import dev.tarn.Tarn;
import dev.tarn.server.ServerOptions;
import dev.tarn.server.TarnServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description =
        "Serves the catalog through Gravitino's and Iceberg's REST APIs, and the web console, until stopped.",
    footer = {
      "",
      "With TARN_READ_TOKEN or TARN_WRITE_TOKEN set, every request needs one of those tokens."
    })
final class ServeCommand extends TableCommand {
  @Option(names = "--port", paramLabel = "N", description = "Default: 8090. 0 takes a free one.")
  @Nullable Integer port;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Where to listen. Default: 127.0.0.1. Beyond loopback, a token is needed.")
  @Nullable String host;

  @Option(
      names = "--allow-host",
      paramLabel = "NAME",
      description = "A name by which clients reach the server. May be repeated.")
  List<String> allowedHosts = new ArrayList<>();

  @Option(
      names = "--db",
      paramLabel = "JDBC_URL",
      description =
          "The catalog's database. Default: a JDBC URL in TARN_CATALOG, or the embedded one.")
  @Nullable String database;

  @Option(
      names = "--warehouse",
      paramLabel = "DIR",
      description =
          "A folder below which clients may name locations. May be repeated; new tables go under the first.")
  List<String> warehouses = new ArrayList<>();

  @Option(
      names = "--maintain",
      paramLabel = "PAUSE",
      description = "Maintains the catalog's tables, with this pause between runs, such as 1h.")
  @Nullable Duration pause;

  @Option(
      names = "--maintain-folder",
      paramLabel = "FOLDER",
      description = "Maintains the tables below this folder instead.")
  @Nullable String maintainedFolder;

  @Mixin BudgetFlags budget = new BudgetFlags();

  @Override
  void execute() {
    if (!icebergProperties.isEmpty()) {
      throw usage("the server has only Tarn's own catalog. Leave out --iceberg-catalog.");
    }
    ServerOptions options = new ServerOptions().log(terminal()::notice);
    ifGiven(port, options::port);
    ifGiven(host, options::host);
    // The variable may hold the address of this very server.
    String shared = requireNonNullElse(System.getenv("TARN_CATALOG"), "");
    Stream.of(database, catalogUrl, shared.startsWith("jdbc:") ? shared : null)
        .filter(Objects::nonNull)
        .findFirst()
        .ifPresent(options::database);
    // An empty token is passed on and refused, lest a script's mistake leave the server open.
    ifGiven(System.getenv("TARN_READ_TOKEN"), options::readToken);
    ifGiven(System.getenv("TARN_WRITE_TOKEN"), options::writeToken);
    allowedHosts.forEach(options::allowHost);
    warehouses.forEach(options::warehouse);

    if (pause != null) {
      MaintainOptions maintenance = budget.options();
      ifGiven(maintainedFolder, maintenance::folder);
      options.maintain(maintenance, pause);
    } else if (maintainedFolder != null || budget.maxBytes != null || budget.maxTime != null) {
      throw usage(
          "--maintain-folder, --max-bytes and --max-time are for maintenance. Add --maintain 1h.");
    }
    TarnServer server = TarnServer.start(Tarn.open(), options);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server)));
    report(
        new Json().with("uri", server.uri()),
        () ->
            say(
                "Serving the catalog at "
                    + server.uri()
                    + " (/api, /iceberg). Open that address in a browser for the console. Ctrl-C stops it."));
    terminal().out().flush();
    // Only the hook ends the process.
    new Semaphore(0).acquireUninterruptibly();
  }

  /** Being told to stop is a server's usual end, so it has the status of success. */
  private static void stop(TarnServer server) {
    server.close();
    Runtime.getRuntime().halt(0);
  }
}
