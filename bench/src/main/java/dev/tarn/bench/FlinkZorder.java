package dev.tarn.bench;

import dev.tarn.Table;
import dev.tarn.Tarn;
import dev.tarn.core.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What it costs to run a z-order's tasks on Flink, on the same cores as the embedded engine. */
@Command(
    name = "flink-zorder",
    sortOptions = false,
    showDefaultValues = true,
    description = "Times a z-order with --engine flink, beside the same on the embedded engine.")
final class FlinkZorder implements Callable<Integer> {
  private static final double TARGET = 1.5;
  private static final int FILES = 72;

  @Mixin FormatFlag formats = new FormatFlag();

  @Option(names = "--rows", paramLabel = "N", description = "Rows of data.")
  long rows = 50_000_000;

  @Option(
      names = "--flink",
      paramLabel = "HOST:PORT",
      description = "A session cluster on this machine, in place of the mini cluster.")
  @Nullable String cluster;

  @Mixin Workplace place = new Workplace();

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    Path folder = place.newFolder();
    Data data = place.data(Dataset.EVENTS, rows);
    Processes processes = new Processes(place.root(), folder, place.log("flink-zorder"));
    System.out.println(
        "| Format | Embedded s | Flink s | Ratio | Target | Files, embedded and Flink |\n|---|---|---|---|---|---|");
    try {
      for (Format format : formats.chosen) {
        compare(processes, data, format, folder.resolve(format.id()));
      }
    } finally {
      Folders.delete(folder);
    }
    return CommandLine.ExitCode.OK;
  }

  private void compare(Processes processes, Data data, Format format, Path path)
      throws IOException, SQLException, InterruptedException {
    processes.tarn(
        List.of(
            "load", path.toString(), data.input(Case.ZORDER).toString(), "--format", format.id()));
    Path untouched = path.resolveSibling("untouched");
    Folders.copy(path, untouched);
    List<String> zorder =
        new ArrayList<>(
            List.of(
                "optimize",
                path.toString(),
                "--strategy=zorder",
                "--columns=" + String.join(",", Dataset.EVENTS.zorderColumns(format)),
                "--target-file-size=" + table(path).describe().bytes() / FILES));
    double embedded = processes.tarn(zorder).seconds();
    int embeddedFiles = table(path).describe().files();
    Folders.delete(path);
    Files.move(untouched, path);
    zorder.add(cluster == null ? "--engine=flink" : "--flink=" + cluster);
    double flink = processes.tarn(zorder).seconds();
    if (!Checksum.of(table(path)).equals(data.expected(Case.ZORDER))) {
      throw new IOException(path + " holds the wrong rows after the z-order on Flink");
    }
    System.out.printf(
        Locale.ROOT,
        "| %s | %.1f | %.1f | %.2f | at most %.1f | %d, %d |%n",
        format.id(),
        embedded,
        flink,
        flink / embedded,
        TARGET,
        embeddedFiles,
        table(path).describe().files());
    Folders.delete(path);
  }

  private static Table table(Path path) {
    return Tarn.open().table(path.toString());
  }
}
