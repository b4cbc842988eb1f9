package dev.tarn.bench;

import dev.tarn.Table;
import dev.tarn.Tarn;
import dev.tarn.core.Format;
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
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The cases about tables that have been in use for a while. */
@Command(
    name = "upkeep",
    sortOptions = false,
    showDefaultValues = true,
    description = "Times timeline and describe on a long history, and optimize after deletes.")
final class Upkeep implements Callable<Integer> {
  private static final int TARN_RUNS = 3;
  private static final String DELETED = "event_id % 10 = 3";

  /** With the number of times faster than Spark that Tarn aims to be. */
  enum Work {
    TIMELINE(5),
    DESCRIBE(5),
    DELETES(4);

    private final int target;

    Work(int target) {
      this.target = target;
    }
  }

  private interface Run {
    double seconds() throws IOException, SQLException, InterruptedException;
  }

  @Option(
      names = "--case",
      split = ",",
      paramLabel = "NAME",
      description = "timeline, describe, deletes.")
  List<Work> cases = List.of(Work.values());

  @Mixin FormatFlag formats = new FormatFlag();

  @Option(
      names = "--commits",
      paramLabel = "N",
      description = "Commits of the long history, from 20.")
  int commits = 5_000;

  @Option(names = "--files", paramLabel = "N", description = "Files of the long history, from 20.")
  int files = 100_000;

  @Option(names = "--rows", paramLabel = "N", description = "Rows before a tenth is deleted.")
  long rows = 10_000_000;

  @Option(names = "--tarn-only", description = "Times Tarn alone. Spark still makes the deletes.")
  boolean tarnOnly;

  @Mixin Workplace place = new Workplace();

  @Override
  public Integer call() throws IOException, InterruptedException {
    int status = CommandLine.ExitCode.OK;
    System.out.println(
        "| Case | Format | Tarn s | Spark s | Ratio | Target |\n|---|---|---|---|---|---|");
    for (Format format : formats.chosen) {
      Path folder = place.newFolder();
      try {
        for (Work kind : cases) {
          try {
            new Contest(kind, format, folder).run();
          } catch (IOException | SQLException | RuntimeException e) {
            System.out.println(Names.fold(kind.name()) + " " + format.id() + ": FAILED: " + e);
            status = CommandLine.ExitCode.SOFTWARE;
          }
        }
      } finally {
        Folders.delete(folder);
      }
    }
    return status;
  }

  /** One case on one format. The two cases that only read share their table. */
  private final class Contest {
    private final Work kind;
    private final Format format;
    private final Path warehouse;
    private final Path table;
    private final Path log;
    private final Processes processes;
    private final UpkeepScripts spark;
    private final Data data = place.data(Dataset.EVENTS, rows);

    Contest(Work kind, Format format, Path folder) throws IOException {
      this.kind = kind;
      this.format = format;
      warehouse = folder.resolve(kind == Work.DELETES ? "deletes" : "history");
      table = warehouse.resolve("db/t");
      log = place.log(Names.fold(kind.name()) + "-" + format.id());
      Files.deleteIfExists(log);
      processes = new Processes(place.root(), folder, log);
      spark = new UpkeepScripts(format, table);
    }

    void run() throws IOException, SQLException, InterruptedException {
      if (kind == Work.DELETES) {
        optimize();
        return;
      }
      if (!Files.exists(table)) {
        load(data.input(Case.SMALL), "--partition-key=country");
        LongHistory.grow(format, table, commits, files);
      }
      String script = kind == Work.TIMELINE ? spark.timeline(commits) : spark.describe();
      compare(
          () ->
              reading(
                  () ->
                      processes.tarn(List.of(Names.fold(kind.name()), table.toString())).seconds()),
          () -> reading(() -> processes.spark(format, warehouse, script).seconds()));
    }

    /** A side must print a line for each commit, or the number of files. */
    private double reading(Run run) throws IOException, SQLException, InterruptedException {
      int before = Files.exists(log) ? Files.readAllLines(log).size() : 0;
      double seconds = run.seconds();
      List<String> printed = Files.readAllLines(log).stream().skip(before).toList();
      if (kind == Work.TIMELINE
          ? printed.size() < commits
          : printed.stream()
              .noneMatch(line -> line.replace(",", "").matches(".*\\b" + files + "\\b.*"))) {
        throw new IllegalStateException("the answer is incomplete; see " + log);
      }
      return seconds;
    }

    private void optimize() throws IOException, SQLException, InterruptedException {
      Path input = data.input(Case.LOAD);
      load(
          input,
          switch (format) {
            case ICEBERG -> new String[] {"--property=write.delete.mode=merge-on-read"};
            case DELTA -> new String[] {"--property=delta.enableDeletionVectors=true"};
            case HUDI ->
                new String[] {"--property=hoodie.table.type=MERGE_ON_READ", "--key=event_id"};
          });
      processes.spark(format, warehouse, spark.delete(DELETED));
      if (open().describe().health().filesWithDeletes() == 0) {
        throw new IllegalStateException("Spark's delete rewrote the files itself");
      }
      Path start = warehouse.resolveSibling("start");
      Folders.copy(warehouse, start);
      Checksum expected = Checksum.of(Duck.from(input) + " WHERE NOT (" + DELETED + ")");
      compare(
          () ->
              rewriting(
                  start,
                  expected,
                  () -> processes.tarn(List.of("optimize", table.toString())).seconds()),
          () ->
              rewriting(
                  start,
                  expected,
                  () -> processes.spark(format, warehouse, spark.applyDeletes()).seconds()));
    }

    private double rewriting(Path start, Checksum expected, Run run)
        throws IOException, SQLException, InterruptedException {
      Folders.delete(warehouse);
      Folders.copy(start, warehouse);
      double seconds = run.seconds();
      if (open().describe().health().filesWithDeletes() > 0
          || !Checksum.of(open()).equals(expected)) {
        throw new IllegalStateException("deletes are left, or the rows are wrong; see " + log);
      }
      return seconds;
    }

    private Table open() {
      return Tarn.open().withHome(warehouse.resolveSibling("home")).table(table.toString());
    }

    private void load(Path input, String... flags) throws IOException, InterruptedException {
      List<String> command =
          new ArrayList<>(
              List.of("load", table.toString(), input.toString(), "--format", format.id()));
      command.addAll(List.of(flags));
      processes.tarn(command);
    }

    private void compare(Run tarn, Run peer)
        throws IOException, SQLException, InterruptedException {
      double[] runs = new double[TARN_RUNS];
      for (int i = 0; i < runs.length; i++) {
        runs[i] = tarn.seconds();
      }
      Arrays.sort(runs);
      double ours = runs[runs.length / 2];
      double theirs = tarnOnly ? Double.NaN : peer.seconds();
      System.out.println(
          String.format(
                  Locale.ROOT,
                  "| %s | %s | %.2f | %.2f | %.1f | %d |",
                  Names.fold(kind.name()),
                  format.id(),
                  ours,
                  theirs,
                  theirs / ours,
                  kind.target)
              .replace("NaN", "-"));
    }
  }
}
