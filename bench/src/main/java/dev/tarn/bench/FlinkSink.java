package dev.tarn.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.Table;
import dev.tarn.Tarn;
import dev.tarn.core.Format;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * One streaming job into Iceberg's own Flink sink and into Tarn's, each in a process of its own.
 */
@Command(
    name = "flink-sink",
    sortOptions = false,
    showDefaultValues = true,
    description = "Times Tarn's Flink sink beside Iceberg's own, and checks that the rows agree.")
final class FlinkSink implements Callable<Integer> {
  @Mixin FormatFlag formats = new FormatFlag();

  @Option(names = "--rows", paramLabel = "N", description = "Rows of data.")
  long rows = 20_000_000;

  @Option(names = "--writers", paramLabel = "N", description = "The job's parallelism.")
  int writers = Runtime.getRuntime().availableProcessors();

  @Mixin Workplace place = new Workplace();

  private record Cost(double seconds, double processorSeconds) {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    build();
    Path folder = place.newFolder();
    try {
      Cost source = run(folder, "'connector' = 'blackhole'");
      Cost stock =
          run(
              folder,
              "'connector' = 'iceberg', 'catalog-name' = 'stock', 'catalog-type' = 'hadoop', 'warehouse' = '%s'"
                  .formatted(folder));
      Table reference = Tarn.open().table(folder.resolve("default_database/timed").toString());
      Checksum expected = Checksum.of(reference);
      System.out.println(
          "| Sink | s | CPU s | Million rows a second | Times Iceberg's own | The same, less the source | MB | Files |\n|---|---|---|---|---|---|---|---|");
      System.out.printf(
          Locale.ROOT,
          "| None: the source alone | %.1f | %.1f | | | | | |%n",
          source.seconds(),
          source.processorSeconds());
      print("Iceberg's own", stock, stock, source, reference);
      for (Format format : formats.chosen) {
        Path tables = folder.resolve(format.id());
        Cost cost =
            run(
                folder,
                "'connector' = 'tarn', 'path' = '%s/$t', 'table-format' = '%s'"
                    .formatted(tables, format.id()));
        Table table = Tarn.open().table(tables.resolve("timed").toString());
        if (expected.rows() != rows || !Checksum.of(table).equals(expected)) {
          throw new IOException("the sinks wrote different rows; see " + tables);
        }
        print("Tarn, " + format.title(), cost, stock, source, table);
      }
    } finally {
      Folders.delete(folder);
    }
    return CommandLine.ExitCode.OK;
  }

  private void print(String sink, Cost cost, Cost stock, Cost source, Table table) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %.1f | %.1f | %.2f | %.2f | %.2f | %d | %d |%n",
        sink,
        cost.seconds(),
        cost.processorSeconds(),
        rows / cost.seconds() / 1e6,
        stock.seconds() / cost.seconds(),
        (stock.seconds() - source.seconds()) / (cost.seconds() - source.seconds()),
        table.describe().bytes() >> 20,
        table.describe().files());
  }

  private void build() throws IOException, InterruptedException {
    Process maven =
        new ProcessBuilder(
                "mvn",
                "-B",
                "-q",
                "-pl",
                "flink/bundle,interop/flink",
                "-am",
                "-Dmaven.test.skip",
                "package")
            .directory(place.root().toFile())
            .redirectErrorStream(true)
            .redirectOutput(place.log("flink-sink").toFile())
            .start();
    if (maven.waitFor() != 0) {
      throw new IOException("the connector's jar was not built; see " + place.log("flink-sink"));
    }
  }

  private Cost run(Path folder, String options) throws IOException, InterruptedException {
    Path peer = place.root().resolve("interop/flink/target");
    String classPath =
        String.join(
            File.pathSeparator,
            peer.resolve("classes").toString(),
            Files.readString(peer.resolve("classpath")).strip(),
            place.root().resolve("flink/bundle/target/tarn-flink-bundle.jar").toString());
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx2g",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-cp",
                classPath,
                "dev.tarn.flinkpeer.TimedStream",
                Long.toString(rows),
                Integer.toString(writers),
                options)
            .redirectError(ProcessBuilder.Redirect.appendTo(place.log("flink-sink").toFile()));
    builder.environment().put("TARN_HOME", folder.resolve("home").toString());
    Process process = builder.start();
    String[] figures =
        new String(process.getInputStream().readAllBytes(), UTF_8).strip().split(" ");
    if (process.waitFor() != 0) {
      throw new IOException("the job failed; see " + place.log("flink-sink"));
    }
    return new Cost(Double.parseDouble(figures[0]), Double.parseDouble(figures[1]));
  }
}
