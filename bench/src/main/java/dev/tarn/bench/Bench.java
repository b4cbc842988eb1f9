package dev.tarn.bench;

import dev.tarn.bench.Processes.Cost;
import dev.tarn.core.Format;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The benchmark's command line. */
@Command(
    name = "bench/run",
    subcommands = {
      Upkeep.class,
      Commands.class,
      RemoteZorder.class,
      FlinkZorder.class,
      FlinkSink.class,
      Advising.class,
      PageWriting.class
    },
    sortOptions = false,
    showDefaultValues = true,
    description = "Times ./tarn beside Spark 3.5, and checks that both leave the right rows.")
public final class Bench implements Callable<Integer> {
  private static final int MIN_ROWS = 1_000;

  @Option(
      names = "--data",
      split = ",",
      paramLabel = "NAME",
      description = "events, lineitem, wide, nested, strings, partitions, skewed.")
  List<Dataset> datasets = List.of(Dataset.EVENTS, Dataset.LINEITEM);

  @Option(
      names = "--case",
      split = ",",
      paramLabel = "NAME",
      description =
          "load, csv, padded, folders, dates, json, arrays, doubles, zorder, binpack, repack, small, upsert, query, layout, asof, memory.")
  List<Case> cases = List.copyOf(EnumSet.complementOf(EnumSet.of(Case.MEMORY)));

  @Mixin FormatFlag formats = new FormatFlag();

  @Option(
      names = "--rows",
      split = ",",
      paramLabel = "N",
      description = "Rows of data; memory takes five times as many.")
  List<Long> sizes = List.of(10_000_000L);

  @Option(
      names = "--via",
      split = ",",
      paramLabel = "NAME",
      description = "Tarn's interfaces: cli, java, rest, flink.")
  List<Via> vias = List.of(Via.CLI);

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Runs of Tarn a case. Default: 3, or 1 if it takes over 6 s.")
  @Nullable Integer runs;

  @Option(names = "--spark-runs", paramLabel = "N", description = "Runs of Spark a case.")
  int sparkRuns = 1;

  @Option(names = "--tarn-only", description = "Times and checks Tarn alone.")
  boolean tarnOnly;

  @Option(names = "--read-back", description = "Times Spark's scan of each side's rewritten table.")
  boolean readBack;

  @Mixin Workplace place = new Workplace();

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (Collections.min(sizes) < MIN_ROWS || sparkRuns < 1 || (runs != null && runs < 1)) {
      System.err.println("Give --rows of 1000 or more, and at least one run.");
      return CommandLine.ExitCode.USAGE;
    }
    Report report = new Report(System.out);
    for (Dataset dataset : datasets) {
      for (long rows : sizes) {
        run(dataset, place.data(dataset, Math.max(MIN_ROWS, rows / dataset.heft())), report);
      }
    }
    report.printTables();
    return report.hasFailures() ? CommandLine.ExitCode.SOFTWARE : CommandLine.ExitCode.OK;
  }

  private void run(Dataset dataset, Data data, Report report) throws InterruptedException {
    for (Case kind : cases) {
      for (Format format : formats.chosen) {
        if (kind.runsOn(dataset, format) && vias.stream().anyMatch(via -> via.offers(kind))) {
          run(
              new Trial.Id(dataset, kind == Case.SMALL ? MIN_ROWS : data.rows(), kind, format),
              data,
              report);
        }
      }
    }
  }

  private void run(Trial.Id id, Data data, Report report) throws InterruptedException {
    try (Trial trial = new Trial(id, data, place)) {
      for (Via via : vias) {
        if (via.offers(id.kind())) {
          Trial.Side tarn =
              trial.tarn(via, runs == null ? OptionalInt.empty() : OptionalInt.of(runs));
          report.tarn(id, via, trial.filesBefore(), tarn);
        }
      }
      if (!tarnOnly && id.kind() != Case.MEMORY) {
        Optional<Cost> ofTarn =
            readBack && id.kind().rewrites() ? Optional.of(trial.readBack()) : Optional.empty();
        report.spark(id, trial.spark(sparkRuns));
        if (ofTarn.isPresent()) {
          report.readBack(id, ofTarn.get(), trial.readBack());
        }
      }
    } catch (IOException | SQLException | RuntimeException e) {
      report.failure(id, e);
    }
  }
}
