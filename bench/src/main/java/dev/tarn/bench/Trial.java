package dev.tarn.bench;

import dev.tarn.Description;
import dev.tarn.Table;
import dev.tarn.Tarn;
import dev.tarn.bench.Processes.Cost;
import dev.tarn.core.Format;
import dev.tarn.schema.Names;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One case on one format and data set. Every run of either side starts from a copy of the same
 * table, put back at the same path, since Iceberg's metadata holds absolute paths.
 */
final class Trial implements AutoCloseable {
  private static final int CHEAP_RUNS = 3;
  private static final double CHEAP_SECONDS = 6;

  record Id(Dataset dataset, long rows, Case kind, Format format) {
    String label(String separator) {
      return Names.fold(
          String.join(separator, dataset.name(), Long.toString(rows), kind.name(), format.name()));
    }
  }

  /**
   * What one side took and left.
   *
   * @param opened after a z-order, the mean share of rows that an equality filter on each column
   *     opens
   */
  record Side(Cost cost, int files, long bytes, Map<String, Double> opened) {}

  private interface Run {
    Cost once() throws IOException, InterruptedException;
  }

  private final Id id;
  private final Data data;
  private final Path folder;
  private final Path warehouse;
  private final Path table;
  private final Path result;
  private final Path start;
  private final Processes processes;
  private final Tarn reader;
  private @Nullable Job job;
  private int filesBefore;

  Trial(Id id, Data data, Workplace place) throws IOException {
    this.id = id;
    this.data = data;
    folder = place.newFolder();
    warehouse = folder.resolve("warehouse");
    table = warehouse.resolve("db/t");
    result = warehouse.resolve("result");
    start = folder.resolve("start");
    Path log = place.log(id.label("-"));
    Files.deleteIfExists(log);
    processes = new Processes(place.root(), folder, log);
    reader = Tarn.open().withHome(folder.resolve("home"));
  }

  Side tarn(Via via, OptionalInt runs) throws IOException, SQLException, InterruptedException {
    List<String> arguments = job().tarn();
    if (via == Via.REST) {
      processes.tarn(List.of("catalog", "register", ConsoleCall.NAME, restored().toString()));
    }
    return measure(
        "Tarn",
        runs,
        () ->
            switch (via) {
              case CLI -> processes.tarn(arguments);
              case JAVA -> processes.program(arguments);
              case REST -> processes.served(warehouse, arguments);
              case FLINK ->
                  processes.tarn(
                      Stream.concat(arguments.stream(), Stream.of("--engine=flink")).toList());
            });
  }

  private Path restored() throws IOException {
    Folders.delete(warehouse);
    Folders.copy(start, warehouse);
    return table;
  }

  Side spark(int runs) throws IOException, SQLException, InterruptedException {
    String script = job().spark();
    return measure(
        "Spark", OptionalInt.of(runs), () -> processes.spark(id.format(), warehouse, script));
  }

  /** How long Spark takes to read the table that the last run left. */
  Cost readBack() throws IOException, InterruptedException {
    return processes.spark(id.format(), warehouse, new SparkScripts(id.format(), table).scan());
  }

  int filesBefore() {
    return filesBefore;
  }

  private Job job() throws IOException, SQLException, InterruptedException {
    if (job == null) {
      job = new Job.Planner(id, data, processes, table).plan(result);
      filesBefore = Files.exists(table) ? reader.table(table.toString()).describe().files() : 0;
      Folders.copy(warehouse, start);
    }
    return job;
  }

  private Side measure(String side, OptionalInt runs, Run run)
      throws IOException, SQLException, InterruptedException {
    List<Cost> costs = new ArrayList<>();
    do {
      restored();
      warmInput();
      costs.add(run.once());
    } while (costs.size() < runs.orElse(costs.get(0).seconds() <= CHEAP_SECONDS ? CHEAP_RUNS : 1));
    double[] seconds = costs.stream().mapToDouble(Cost::seconds).sorted().toArray();
    Cost cost =
        new Cost(
            (seconds[(seconds.length - 1) / 2] + seconds[seconds.length / 2]) / 2,
            costs.stream().mapToLong(Cost::peakBytes).max().orElseThrow());
    return id.kind().writesFiles() ? inspectFiles(side, cost) : inspectTable(side, cost);
  }

  /** Otherwise the side that runs first would fetch a large input from the disk for both. */
  private void warmInput() throws IOException, SQLException, InterruptedException {
    for (String argument : job().tarn()) {
      Path input = Path.of(argument);
      if (input.isAbsolute() && !input.startsWith(folder)) {
        for (Path file : Folders.walk(input).stream().filter(Files::isRegularFile).toList()) {
          Files.copy(file, OutputStream.nullOutputStream());
        }
      }
    }
  }

  private Side inspectFiles(String side, Cost cost) throws IOException, SQLException {
    check(side, Checksum.of(Duck.from(result.resolve("*.parquet"))));
    List<Path> files = Folders.walk(result).stream().filter(Folders::isParquet).toList();
    return new Side(
        cost,
        files.size(),
        files.stream().mapToLong(file -> file.toFile().length()).sum(),
        Map.of());
  }

  private Side inspectTable(String side, Cost cost) throws IOException, SQLException {
    Table written = reader.table(table.toString());
    check(side, Checksum.of(written));
    Description description = written.describe();
    // A rewrite that did nothing would pass the checksum.
    if ((id.kind().rewrites() || id.kind() == Case.MEMORY) && description.files() == filesBefore) {
      throw new IllegalStateException(side + " left as many files as it found: " + filesBefore);
    }
    Map<String, Double> opened = new LinkedHashMap<>();
    if (id.kind() == Case.ZORDER) {
      for (String column : id.dataset().zorderColumns(id.format())) {
        opened.put(
            column,
            data.filters(column).stream()
                .mapToDouble(filter -> written.explain(filter).readShare())
                .average()
                .orElseThrow());
      }
    }
    return new Side(cost, description.files(), description.bytes(), opened);
  }

  private void check(String side, Checksum found) throws IOException, SQLException {
    Checksum expected = data.expected(id.kind());
    if (!found.equals(expected)) {
      throw new IllegalStateException(
          side + " left wrong rows: " + found + " instead of " + expected);
    }
  }

  @Override
  public void close() throws IOException {
    Folders.delete(folder);
  }
}
