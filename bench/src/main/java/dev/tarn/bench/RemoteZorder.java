package dev.tarn.bench;

import dev.tarn.Table;
import dev.tarn.Tarn;
import dev.tarn.core.Format;
import dev.tarn.servers.LoopbackServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What it costs that a table is in S3. The server shares the machine's cores with Tarn. */
@Command(
    name = "s3",
    sortOptions = false,
    showDefaultValues = true,
    description = "Times a z-order on an S3 server on loopback, beside the same on the local disk.")
final class RemoteZorder implements Callable<Integer> {
  private static final double TARGET = 1.3;
  private static final int FILES = 72;

  private final Path root = Path.of(System.getProperty("tarn.root", ".")).toAbsolutePath();

  @Option(
      names = "--format",
      split = ",",
      paramLabel = "NAME",
      description = "iceberg, delta, hudi.")
  List<Format> formats = List.of(Format.values());

  @Option(names = "--rows", paramLabel = "N", description = "Rows of data.")
  long rows = 10_000_000;

  @Option(names = "--runs", paramLabel = "N", description = "Runs of each side; the median counts.")
  int runs = 1;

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

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    work = work.toAbsolutePath().normalize();
    Path log = Files.createDirectories(work.resolve("logs")).resolve("s3.log");
    Path folder = Files.createTempDirectory(work, "tables-");
    Data data = new Data(work.resolve("data"), Dataset.EVENTS, rows);
    try (LoopbackServer server = LoopbackServer.s3(folder.resolve("objects"))) {
      Map<String, String> settings = server.awsSettings();
      settings.forEach(System::setProperty);
      Processes processes = new Processes(root, folder, log, settings);
      System.out.println("| Format | Local s | S3 s | Ratio | Target |\n|---|---|---|---|---|");
      for (Format format : formats) {
        List<Double> local = new ArrayList<>();
        List<Double> remote = new ArrayList<>();
        for (int run = 0; run < Math.max(1, runs); run++) {
          String name = format.id() + run;
          local.add(zorder(processes, data, format, folder.resolve(name).toString()));
          remote.add(zorder(processes, data, format, "s3://" + LoopbackServer.BUCKET + "/" + name));
        }
        System.out.printf(
            Locale.ROOT,
            "| %s | %.2f | %.2f | %.2f | at most %.1f |%n",
            format.id(),
            median(local),
            median(remote),
            median(remote) / median(local),
            TARGET);
      }
    } finally {
      Folders.delete(folder);
    }
    return CommandLine.ExitCode.OK;
  }

  private static double zorder(Processes processes, Data data, Format format, String path)
      throws IOException, SQLException, InterruptedException {
    processes.tarn(
        List.of("load", path, data.input(Case.ZORDER).toString(), "--format", format.id()));
    Table table = Tarn.open().table(path);
    double seconds =
        processes
            .tarn(
                List.of(
                    "optimize",
                    path,
                    "--strategy=zorder",
                    "--columns=" + String.join(",", Dataset.EVENTS.zorderColumns(format)),
                    "--target-file-size=" + table.describe().bytes() / FILES))
            .seconds();
    if (!Checksum.of(table).equals(data.expected(Case.ZORDER))) {
      throw new IOException(path + " holds the wrong rows after the z-order");
    }
    return seconds;
  }

  private static double median(List<Double> times) {
    return times.stream().sorted().toList().get(times.size() / 2);
  }
}
