package dev.tarn.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The flags that every benchmark has, and the folders that it works with. */
public final class Workplace {
  private final Path root = Path.of(System.getProperty("tarn.root", ".")).toAbsolutePath();

  @Option(
      names = "--work",
      paramLabel = "DIR",
      description = "Holds the cached data, the tables and the logs.")
  Path work = root.resolve("bench/target/work");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  /** The checkout. */
  public Path root() {
    return root;
  }

  /** A new folder for tables, which the caller deletes. */
  public Path newFolder() throws IOException {
    return Files.createTempDirectory(folder("."), "tables-");
  }

  public Path log(String name) throws IOException {
    return folder("logs").resolve(name + ".log");
  }

  Data data(Dataset dataset, long rows) {
    return new Data(work.resolve("data").toAbsolutePath().normalize(), dataset, rows);
  }

  private Path folder(String name) throws IOException {
    return Files.createDirectories(work.resolve(name).toAbsolutePath().normalize());
  }
}
