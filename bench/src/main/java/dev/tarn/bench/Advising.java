package dev.tarn.bench;

import static java.util.stream.Collectors.joining;

import dev.tarn.Advice;
import dev.tarn.AdviseOptions;
import dev.tarn.Alteration;
import dev.tarn.LoadOptions;
import dev.tarn.OptimizeOptions;
import dev.tarn.Table;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.ByteSize;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.layout.Layout;
import dev.tarn.layout.LayoutRules;
import dev.tarn.schema.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How good advice is, and how long it takes. */
@Command(
    name = "advise",
    sortOptions = false,
    showDefaultValues = true,
    description = "Compares advised layouts with Spark's liquid clustering, or times advice.")
final class Advising implements Callable<Integer> {
  private static final int MEASURED_FILTERS = 100;
  private static final int TIMED_QUERIES = 1_000;
  private static final int TIMED_RUNS = 3;

  @Option(names = "--time", description = "Times advice on 1,000 queries instead.")
  boolean time;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "Rows of data. Default: 1 million, or 10 with --time.")
  @Nullable Long rows;

  @Option(names = "--files", paramLabel = "N", description = "About how many files a table has.")
  int files = 64;

  @Option(names = "--tarn-only", description = "Leaves Spark out.")
  boolean tarnOnly;

  @Mixin FormatFlag formatFlag = new FormatFlag();

  @Mixin Workplace workplace = new Workplace();

  private final Tarn tarn = Tarn.open();

  /**
   * Spark clusters one table on the advised columns, and one on those that the workload uses most.
   */
  private record Compared(
      Filters workload, Advice.Candidate advised, Table own, List<Table> peers) {}

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    Path folder = workplace.newFolder();
    try {
      Processes processes = new Processes(workplace.root(), folder, workplace.log("advise"));
      if (time) {
        time(folder, processes);
      } else {
        compare(folder, processes);
      }
    } finally {
      Folders.delete(folder);
    }
    return CommandLine.ExitCode.OK;
  }

  private Path input(Dataset dataset) throws IOException, SQLException {
    return workplace
        .data(dataset, rows != null ? rows : time ? 10_000_000 : 1_000_000)
        .input(Case.LOAD);
  }

  private Table load(Path path, Dataset dataset, Format format) throws IOException, SQLException {
    Path input = input(dataset);
    TableOptions options =
        new TableOptions().format(format).targetFileSize(new ByteSize(Files.size(input) / files));
    tarn.load(path.toString(), List.of(Input.path(input)), new LoadOptions().table(options));
    return tarn.table(path.toString());
  }

  private void time(Path folder, Processes processes)
      throws IOException, SQLException, InterruptedException {
    List<String> filters = Filters.TPCH.take(TIMED_QUERIES);
    // No two statements are the same, so each has to be parsed.
    Path queries =
        Files.write(
            folder.resolve("queries.sql"),
            IntStream.range(0, filters.size())
                .mapToObj(
                    i ->
                        "SELECT o_orderpriority, sum(l_extendedprice * (1 - l_discount)) AS revenue%d FROM orders JOIN lineitem ON l_orderkey = o_orderkey WHERE %s GROUP BY 1;"
                            .formatted(i, filters.get(i)))
                .toList());
    System.out.println("| Format | Seconds | Target |\n|---|---|---|");
    for (Format format : formatFlag.chosen) {
      Table table = load(folder.resolve(format.id()).resolve("lineitem"), Dataset.LINEITEM, format);
      double[] seconds = new double[TIMED_RUNS];
      for (int run = 0; run < seconds.length; run++) {
        seconds[run] =
            processes
                .tarn(List.of("advise", table.location().path(), "--queries", queries.toString()))
                .seconds();
      }
      Arrays.sort(seconds);
      System.out.printf(
          Locale.ROOT, "| %s | %.1f | under 10 |%n", format.id(), seconds[TIMED_RUNS / 2]);
    }
  }

  private void compare(Path folder, Processes processes)
      throws IOException, SQLException, InterruptedException {
    List<Compared> all = new ArrayList<>();
    // Spark would cut the bounds of URLs short, which is no fault of its clustering.
    StringBuilder script =
        new StringBuilder("SET spark.databricks.io.skipping.stringPrefixLength = 64;\n");
    for (Filters workload : Filters.values()) {
      Table own = load(folder.resolve(workload + "-tarn"), workload.dataset(), Format.DELTA);
      Path queries =
          Files.write(folder.resolve(workload + ".txt"), workload.take(MEASURED_FILTERS));
      Advice advice = tarn.advise(own.location().path(), Input.path(queries), new AdviseOptions());
      Advice.Candidate best = advice.candidates().get(0);
      own.alter(advice.alteration(best));
      int written = own.optimize(new OptimizeOptions().rewriteAll()).addedFiles();
      List<Table> peers = new ArrayList<>();
      List<String> used =
          advice.columnUse().keySet().stream().limit(LayoutRules.MAX_CLUSTERING_COLUMNS).toList();
      for (List<String> columns :
          tarnOnly ? List.<List<String>>of() : List.of(best.layout().clusteredBy(), used)) {
        Table peer =
            load(
                folder.resolve(workload + "-spark" + peers.size()),
                workload.dataset(),
                Format.DELTA);
        long bytes =
            peer.alter(new Alteration().clusteredBy(columns.toArray(String[]::new))).bytes();
        script.append(
            new SparkScripts(Format.DELTA, peer.location().toPath())
                .rewrite(List.of(), bytes / written));
        peers.add(peer);
      }
      all.add(new Compared(workload, best, own, peers));
    }
    if (!tarnOnly) {
      processes.spark(Format.DELTA, folder, script.toString());
    }
    System.out.println("| Workload | Writer | Columns | Files | Rows read | Tarn's ratio |");
    System.out.println("|---|---|---|---|---|---|");
    for (Compared each : all) {
      print(each);
    }
  }

  private void print(Compared result) throws IOException, SQLException {
    List<String> filters = result.workload().take(MEASURED_FILTERS);
    String input = Duck.from(input(result.workload().dataset()));
    if (!Checksum.of(result.own()).equals(Checksum.of(input))) {
      throw new IOException(result.own().location() + " holds the wrong rows after the rewrite");
    }
    String matches =
        filters.stream().map(filter -> "count(*) FILTER (" + filter + ")").collect(joining(" + "));
    double matching =
        Double.parseDouble(Duck.run("SELECT (" + matches + ") / count(*) " + input).get(0).get(0))
            / filters.size();
    double own = readShare(result.own(), filters);
    String name =
        String.format(
            Locale.ROOT, "%s (%.1f%% match)", Names.fold(result.workload().name()), 100 * matching);
    print(
        name,
        String.format(
            Locale.ROOT, "Tarn (predicted %.1f%%)", 100 * result.advised().predictedReadShare()),
        result.own(),
        own,
        own);
    for (Table peer : result.peers()) {
      print("", "Spark", peer, readShare(peer, filters), own);
    }
  }

  private static void print(String workload, String writer, Table table, double share, double own) {
    Layout layout = table.definition().layout();
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %s | %d | %.1f%% | %.2f |%n",
        workload,
        writer,
        String.join(
            ", ", layout.weights().isEmpty() ? layout.clusteredBy() : layout.columnWeights()),
        table.describe().files(),
        100 * share,
        own / share);
  }

  private static double readShare(Table table, List<String> filters) {
    return filters.stream()
        .mapToDouble(filter -> table.explain(filter).readShare())
        .average()
        .orElseThrow();
  }
}
