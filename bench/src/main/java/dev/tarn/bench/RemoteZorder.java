package dev.tarn.bench;

import dev.tarn.Table;
import dev.tarn.Tarn;
import dev.tarn.core.Format;
import dev.tarn.servers.LoopbackServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

  @Mixin FormatFlag formats = new FormatFlag();

  @Option(names = "--rows", paramLabel = "N", description = "Rows of data.")
  long rows = 10_000_000;

  @Option(names = "--runs", paramLabel = "N", description = "Runs of each side; the median counts.")
  int runs = 1;

  @Mixin Workplace place = new Workplace();

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    Path log = place.log("s3");
    Path folder = place.newFolder();
    Data data = place.data(Dataset.EVENTS, rows);
    try (LoopbackServer server = LoopbackServer.s3(folder.resolve("objects"))) {
      Map<String, String> settings = server.awsSettings();
      settings.forEach(System::setProperty);
      Processes processes = new Processes(place.root(), folder, log, settings);
      System.out.println("| Format | Local s | S3 s | Ratio | Target |\n|---|---|---|---|---|");
      for (Format format : formats.chosen) {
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
