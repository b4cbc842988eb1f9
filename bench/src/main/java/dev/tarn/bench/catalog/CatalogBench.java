package dev.tarn.bench.catalog;

import static java.util.Objects.requireNonNull;

import dev.tarn.bench.Workplace;
import dev.tarn.core.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command line of the catalog's benchmark. The servers run one after the other. */
@Command(
    name = "bench/catalog",
    sortOptions = false,
    showDefaultValues = true,
    description = "Times tarn serve beside Iceberg's reference REST server.")
public final class CatalogBench implements Callable<Integer> {
  /** Tarn's own settings for SQLite. */
  private static final String DURABLE = "?journal_mode=WAL&synchronous=FULL&busy_timeout=30000";

  @Option(
      names = "--db",
      paramLabel = "JDBC_URL",
      description = "An empty database for both servers. Default: a SQLite file for each.")
  @Nullable String database;

  @Option(names = "--seconds", paramLabel = "S", description = "The length of each measurement.")
  double seconds = 2;

  @Option(
      names = "--warm-ups",
      paramLabel = "N",
      description = "Rounds before the one that counts.")
  int warmUps = 2;

  @Option(
      names = "--tables",
      paramLabel = "N",
      description = "Tables for listing and loading; 0 skips that.")
  int tables = 100_000;

  @Mixin Workplace place = new Workplace();

  private interface Seeding {
    void run() throws SQLException;
  }

  public static void main(String[] args) {
    System.setProperty("http.maxConnections", "16");
    System.exit(new CommandLine(new CatalogBench()).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    Path folder = place.newFolder();
    try {
      Seeds seeds = new Seeds(folder.resolve("many"), tables);
      String ours = database == null ? "jdbc:sqlite:" + folder.resolve("tarn.db") : database;
      String theirs =
          database == null ? "jdbc:sqlite:" + folder.resolve("reference.db") + DURABLE : database;
      String port = freePort();
      Map<String, Double> tarn =
          run(
              "tarn",
              "http://127.0.0.1:" + port + "/iceberg",
              () -> seeds.intoTarn(ours),
              List.of(
                  place.root().resolve("tarn").toString(),
                  "serve",
                  "--port",
                  port,
                  "--db",
                  ours,
                  "--warehouse",
                  folder.resolve("tarn").toString()));
      port = freePort();
      Map<String, Double> reference =
          run(
              "reference",
              "http://127.0.0.1:" + port,
              () -> seeds.intoReference(theirs),
              List.of(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-cp",
                  System.getProperty("java.class.path"),
                  ReferenceServer.class.getName(),
                  port,
                  theirs,
                  folder.resolve("reference").toString()));
      System.out.println("| A second | Tarn | Reference | Ratio |\n|---|---|---|---|");
      reference.forEach(
          (title, rate) -> {
            double ourRate = requireNonNull(tarn.get(title));
            System.out.printf(
                Locale.ROOT, "| %s | %.1f | %.1f | %.1f |%n", title, ourRate, rate, ourRate / rate);
          });
      return CommandLine.ExitCode.OK;
    } finally {
      new Storage().deleteTree(Location.of(folder));
    }
  }

  private Map<String, Double> run(String side, String uri, Seeding seeding, List<String> command)
      throws IOException, InterruptedException, SQLException {
    Path log = place.log("catalog-" + side);
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().keySet().removeAll(List.of("TARN_READ_TOKEN", "TARN_WRITE_TOKEN"));
    builder.environment().put("TARN_HOME", log.resolveSibling("home").toString());
    Process server = builder.start();
    try {
      Client client = new Client(uri);
      while (!answers(client)) {
        if (server.waitFor(100, TimeUnit.MILLISECONDS)) {
          throw new IOException("the server ended; see " + log);
        }
      }
      Workload workload = new Workload(client, Duration.ofMillis((long) (seconds * 1000)));
      workload.prepare();
      for (int round = 0; round <= warmUps; round++) {
        workload.round();
      }
      if (tables > 0) {
        seeding.run();
        workload.many(tables);
      }
      return workload.rates();
    } finally {
      server.destroyForcibly().waitFor();
    }
  }

  private static boolean answers(Client client) throws IOException {
    try {
      return client.get("/v1/config").bytes().length > 0;
    } catch (ConnectException e) {
      return false;
    }
  }

  private static String freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return Integer.toString(socket.getLocalPort());
    }
  }
}
