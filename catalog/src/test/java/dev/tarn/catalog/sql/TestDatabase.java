package dev.tarn.catalog.sql;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/**
 * Empty databases for tests. A server comes from Debian's package, starts on loopback at its first
 * use, and ends with the JVM. Without the package a test is skipped, or fails when CI is true.
 */
public enum TestDatabase {
  SQLITE,
  POSTGRESQL,
  MARIADB;

  private static final boolean ROOT = System.getProperty("user.name").equals("root");
  private static final AtomicInteger NEXT = new AtomicInteger();

  /** Runs a server until the JVM's end closes the pipe, however that comes, and then cleans up. */
  private static final String KEEPER =
      "d=$1; shift; \"$@\" & read x; kill -QUIT $!; wait; rm -rf \"$d\"";

  private final String password = UUID.randomUUID().toString();
  private Process keeper;
  private Path folder;
  private int port;

  /** The JDBC URL of a new, empty database. */
  public synchronized String newUrl() {
    try {
      if (keeper == null) {
        start();
      }
      String name = "test" + NEXT.incrementAndGet();
      return switch (this) {
        case SQLITE -> "jdbc:sqlite:" + folder.resolve(name + ".db");
        case POSTGRESQL -> {
          execute(url("postgres"), "CREATE SCHEMA " + name);
          yield url("postgres") + "&currentSchema=" + name;
        }
        case MARIADB -> {
          execute(url("mysql"), "CREATE DATABASE " + name);
          yield url(name);
        }
      };
    } catch (IOException | SQLException | InterruptedException e) {
      throw new IllegalStateException("cannot start " + this, e);
    }
  }

  /** Runs a statement behind the catalog's back. */
  public static void execute(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private String url(String database) {
    return "jdbc:%s://127.0.0.1:%d/%s?user=tarn&password=%s"
        .formatted(name().toLowerCase(Locale.ROOT), port, database, password);
  }

  private void start() throws IOException, InterruptedException {
    Path programs = programs();
    folder = Files.createTempDirectory("tarn-database");
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    List<String> command = new ArrayList<>(List.of("sh", "-c", KEEPER, "sh", folder.toString()));
    command.addAll(
        switch (this) {
          case SQLITE -> List.of("true");
          case POSTGRESQL -> postgresql(programs);
          case MARIADB -> mariadb(programs);
        });
    keeper = launch(command);
    for (int attempt = 0; this != SQLITE; attempt++) {
      try {
        execute(url(this == POSTGRESQL ? "postgres" : "mysql"), "SELECT 1");
        return;
      } catch (SQLException e) {
        if (attempt == 1200) {
          throw new IOException(Files.readString(folder.resolve("log")), e);
        }
        Thread.sleep(100);
      }
    }
  }

  private Path programs() throws IOException {
    Path versions = Path.of("/usr/lib/postgresql");
    Path programs = Path.of("/usr/sbin");
    if (this == POSTGRESQL && Files.isDirectory(versions)) {
      try (Stream<Path> installed = Files.list(versions)) {
        programs = installed.max(Comparator.naturalOrder()).orElse(versions).resolve("bin");
      }
    }
    if (this != SQLITE
        && !Files.isExecutable(programs.resolve(this == POSTGRESQL ? "initdb" : "mariadbd"))) {
      String missing = this + " is not installed (apt-get install postgresql mariadb-server)";
      if (Boolean.parseBoolean(System.getenv("CI"))) {
        throw new AssertionError(missing);
      }
      System.err.println("Skipping a test: " + missing);
      Assumptions.abort(missing);
    }
    return programs;
  }

  private List<String> postgresql(Path programs) throws IOException, InterruptedException {
    Path secret = Files.writeString(folder.resolve("password"), password);
    if (ROOT) {
      run(List.of("chown", "-R", "postgres", folder.toString()));
    }
    run(
        unprivileged(
            programs + "/initdb",
            "-D",
            "data",
            "-U",
            "tarn",
            "--pwfile=" + secret,
            "-A",
            "password",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync"));
    return unprivileged(
        programs + "/postgres",
        "-D",
        "data",
        "-h",
        "127.0.0.1",
        "-p",
        "" + port,
        "-k",
        "",
        "-c",
        "deadlock_timeout=100ms");
  }

  /** PostgreSQL refuses to run as root. */
  private static List<String> unprivileged(String... command) {
    Stream<String> prefix =
        ROOT
            ? Stream.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups")
            : Stream.empty();
    return Stream.concat(prefix, Stream.of(command)).toList();
  }

  private List<String> mariadb(Path programs) throws IOException, InterruptedException {
    List<String> options =
        List.of(
            "--no-defaults",
            "--datadir=" + folder.resolve("data"),
            "--innodb-log-file-size=8M",
            "--user=" + System.getProperty("user.name"));
    run(Stream.concat(Stream.of("mariadb-install-db"), options.stream()).toList());
    Path init =
        Files.writeString(
            folder.resolve("init.sql"),
            "GRANT ALL ON *.* TO tarn@'127.0.0.1' IDENTIFIED BY '" + password + "';\n");
    List<String> command = new ArrayList<>(List.of(programs + "/mariadbd"));
    command.addAll(options);
    command.addAll(
        List.of(
            "--bind-address=127.0.0.1",
            "--port=" + port,
            "--socket=" + folder.resolve("socket"),
            "--skip-name-resolve",
            "--init-file=" + init));
    return command;
  }

  private Process launch(List<String> command) throws IOException {
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("log").toFile())
        .start();
  }

  private void run(List<String> command) throws IOException, InterruptedException {
    if (launch(command).waitFor() != 0) {
      throw new IOException(Files.readString(folder.resolve("log")));
    }
  }
}
