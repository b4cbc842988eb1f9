package dev.tarn.engine.write;

import static java.util.stream.Collectors.groupingBy;

import dev.tarn.core.Location;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Parallel;
import dev.tarn.engine.sql.Sql;
import dev.tarn.engine.write.WriteTask.Target;
import dev.tarn.format.Partition;
import dev.tarn.layout.Ordering;
import dev.tarn.plan.Cell;
import dev.tarn.plan.CellPlanner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides the files of one job, and the tasks that write them. */
final class JobPlanner {
  private static final int SAMPLE_PER_FILE = 800;
  private static final int SAMPLE_PER_GROUP = 200;
  private static final int MIN_SAMPLE = 30_000;
  private static final int PROBE_ROWS = 32_768;

  /** Routing slows with the number of cuts, so a larger job is split into several passes. */
  private static final int MAX_CUTS_PER_TASK = 1_024;

  /**
   * More rows keep their order only roughly: keeping it exactly makes DuckDB buffer whole files.
   */
  private static final long EXACT_ORDER_ROWS = 500_000;

  private final Database database;
  private final Job job;
  private final StoredRows stored;
  private final StoredRows.Origin origin;
  private final Census census;
  private final List<RankedSample.Axis> axes;
  private final boolean bucketed;
  private final int largest;
  private final RowSize guess;
  private @Nullable RankedSample sample;

  JobPlanner(
      Database database,
      Job job,
      StoredRows stored,
      StoredRows.Origin origin,
      Census census,
      RowSize guess) {
    this.database = database;
    this.job = job;
    this.stored = stored;
    this.origin = origin;
    this.census = census;
    this.guess = guess;
    this.axes = RankedSample.axes(job.ordering(), job.source().schema());
    this.largest =
        IntStream.range(0, census.parts().size())
            .boxed()
            .max(Comparator.comparingLong(this::rows))
            .orElseThrow();
    this.bucketed = census.parts().get(0).partition().bucket() != Partition.NO_BUCKET;
  }

  /**
   * Measures the size of rows by writing a few as they will be written, if the plan depends on it.
   */
  RowSize measure() {
    if (bucketed || guess.surelyOneFile(rows(largest), job.sizes())) {
      return guess;
    }
    List<Footer> footers = Collections.synchronizedList(new ArrayList<>());
    List<Long> sizes =
        Parallel.map(
            probes(),
            database.resources().threads(),
            rows -> {
              Path file = database.newScratchPath(".parquet");
              List<Target> target = List.of(new Target(Location.of(file), Partition.NONE, 0, 1));
              database.execute(
                  "COPY ("
                      + sortedQuery(rows, target)
                      + ") TO "
                      + Sql.text(file.toString())
                      + " ("
                      + String.join(", ", stored.options(PROBE_ROWS))
                      + ")");
              footers.add(Footer.read(file));
              return file.toFile().length();
            });
    return guess.measured(footers, sizes.stream().mapToLong(Long::longValue).sum());
  }

  /** Rows from two planned cells: moving rows changes their size, often by half. */
  private List<String> probes() {
    long limit =
        Math.min(
            Math.min(PROBE_ROWS, guess.groupRows(database.resources())),
            rows(largest) / files(largest, guess));
    if (isSliced()) {
      long rows = job.source().rows();
      return Stream.of(rows / 4, 3 * rows / 4)
          .map(middle -> Math.max(0, Math.min(middle, rows - limit)))
          .map(start -> rowsOf(job.source().slice(start, start + limit)))
          .toList();
    }
    String ofLargest = " WHERE " + Census.PART + " = " + largest;
    Cell tree =
        job.ordering() instanceof Ordering.AsArrived ? new Cell.Leaf(0, 0) : tree(largest, guess);
    Routes routes = routes(List.of(tree));
    List<Cell.Leaf> leaves = tree.leaves();
    return Stream.of(leaves.size() / 4, 3 * leaves.size() / 4)
        .distinct()
        .map(
            leaf ->
                "SELECT * FROM ("
                    + Routes.withAxes(census.sql(), axes)
                    + ")"
                    + ofLargest
                    + " AND "
                    + routes.inside(tree, leaves.get(leaf))
                    + " LIMIT "
                    + limit)
        .toList();
  }

  /** How many files each partition gets. */
  List<Integer> fileCounts(RowSize size) {
    return IntStream.range(0, census.parts().size()).mapToObj(part -> files(part, size)).toList();
  }

  List<WriteTask> plan(RowSize size, Function<Partition, Location> names) {
    return isSliced() ? slices(size, names) : routed(size, names);
  }

  /** Rows that need neither sorting nor routing stream straight through, each slice to its file. */
  private boolean isSliced() {
    return census.parts().size() == 1 && job.ordering() instanceof Ordering.AsArrived;
  }

  private List<WriteTask> slices(RowSize size, Function<Partition, Location> names) {
    Partition partition = census.parts().get(0).partition();
    long rows = job.source().rows();
    int files = files(0, size);
    List<WriteTask> tasks = new ArrayList<>();
    for (int file = 0; file < files; file++) {
      Source slice = job.source().slice(rows * file / files, rows * (file + 1) / files);
      tasks.add(
          single(
              rowsOf(slice),
              new Target(names.apply(partition), partition, 0, 1),
              slice.rows(),
              size));
    }
    return tasks;
  }

  private String rowsOf(Source slice) {
    return stored.rows(slice, origin);
  }

  private WriteTask single(String rows, Target target, long count, RowSize size) {
    List<String> options = new ArrayList<>(stored.options(evenGroups(count, size)));
    if (job.ordering() instanceof Ordering.AsArrived && count > EXACT_ORDER_ROWS) {
      options.add("PRESERVE_ORDER false");
    }
    return new WriteTask(
        sortedQuery(rows, List.of(target)), options, false, List.of(target), count);
  }

  /** A row group size that leaves no small last group. */
  private long evenGroups(long rows, RowSize size) {
    long groups = Math.max(1, Math.round(rows / (double) size.groupRows(database.resources())));
    return rows / groups + 2_048;
  }

  private String sortedQuery(String rows, List<Target> target) {
    return stored.sorted(stored.query(rows, origin, target, false), job.ordering());
  }

  private List<WriteTask> routed(RowSize size, Function<Partition, Location> names) {
    List<Cell> trees =
        IntStream.range(0, census.parts().size()).mapToObj(part -> tree(part, size)).toList();
    List<Integer> bases = new ArrayList<>();
    List<Target> targets = new ArrayList<>();
    int cell = 0;
    for (int part = 0; part < trees.size(); part++) {
      bases.add(cell);
      Partition partition = census.parts().get(part).partition();
      for (long leaves :
          trees.get(part).leaves().stream()
              .collect(groupingBy(Cell.Leaf::file, TreeMap::new, Collectors.counting()))
              .values()) {
        targets.add(new Target(names.apply(partition), partition, cell, cell + (int) leaves));
        cell += (int) leaves;
      }
    }
    if (cell == 1) {
      return List.of(single(census.sql(), targets.get(0), rows(0), size));
    }
    Routes routes = routes(trees);
    long groupRows = size.groupRows(database.resources());
    // A clustered cell is one row group, also when sampling made it larger than planned.
    List<String> options =
        new ArrayList<>(
            stored.options(
                job.ordering() instanceof Ordering.Clustered ? 2 * groupRows : groupRows));
    String order = stored.order(job.ordering());
    if (!order.isEmpty()) {
      options.add("ORDER_BY (" + order + ")");
    }
    int passes = 1 + (cell - trees.size()) / MAX_CUTS_PER_TASK;
    List<WriteTask> tasks = new ArrayList<>();
    for (int pass = 0; pass < passes; pass++) {
      List<Target> some =
          targets.subList(targets.size() * pass / passes, targets.size() * (pass + 1) / passes);
      if (!some.isEmpty()) {
        int from = some.get(0).firstCell();
        int to = some.get(some.size() - 1).endCell();
        String rows =
            "SELECT *, "
                + route(routes, trees, bases, from, to)
                + " AS "
                + WriteTask.CELL
                + " FROM ("
                + Routes.withAxes(census.sql(), axes)
                + ")";
        if (passes > 1) {
          rows =
              "SELECT * FROM ("
                  + rows
                  + ") WHERE "
                  + WriteTask.CELL
                  + " >= "
                  + from
                  + " AND "
                  + WriteTask.CELL
                  + " < "
                  + to;
        }
        tasks.add(
            new WriteTask(
                stored.query(rows, origin, some, true),
                options,
                true,
                List.copyOf(some),
                job.source().rows() * (to - from) / cell));
      }
    }
    return tasks;
  }

  private static String route(
      Routes routes, List<Cell> trees, List<Integer> bases, int from, int to) {
    if (trees.size() == 1) {
      return routes.cell(trees.get(0), 0, from, to);
    }
    List<Integer> cut =
        IntStream.range(0, trees.size())
            .filter(part -> trees.get(part) instanceof Cell.Cut)
            .boxed()
            .toList();
    String whole = Sql.pickNumber(bases, Census.PART);
    if (cut.isEmpty()) {
      return "CAST(" + whole + " AS INT)";
    }
    String isCut =
        Sql.pickNumber(
                trees.stream().map(tree -> tree instanceof Cell.Cut ? 1 : 0).toList(), Census.PART)
            + " = 1";
    return "CAST(CASE WHEN "
        + isCut
        + " THEN "
        + Sql.search(
            cut,
            Census.PART,
            part -> part,
            part -> routes.cell(trees.get(part), bases.get(part), from, to))
        + " ELSE "
        + whole
        + " END AS INT)";
  }

  private Cell tree(int part, RowSize size) {
    int files = files(part, size);
    int groups = groups(part, size);
    if (files == 1 && groups == 1) {
      return new Cell.Leaf(0, 0);
    }
    RankedSample ranked = sample(size);
    return CellPlanner.plan(ranked.all().select(ranked.rowsOf(part)), files, groups);
  }

  private Routes routes(List<Cell> trees) {
    return sample == null ? new Routes(List.of()) : sample.routes(trees);
  }

  private RankedSample sample(RowSize size) {
    if (sample == null) {
      long files = files(largest, size);
      double wanted =
          Math.max(
              MIN_SAMPLE,
              Math.max(files * SAMPLE_PER_FILE, files * groups(largest, size) * SAMPLE_PER_GROUP));
      double share =
          Math.min(wanted / rows(largest), RankedSample.MAX_ROWS / (double) job.source().rows());
      sample = new RankedSample(database, census.sql(), Census.PART, axes, share);
    }
    return sample;
  }

  private long rows(int part) {
    return census.parts().get(part).rows();
  }

  private int files(int part, RowSize size) {
    return bucketed ? 1 : size.files(rows(part), job.sizes());
  }

  /** The cells of a file: its row groups when clustered, or else as few as memory allows. */
  private int groups(int part, RowSize size) {
    double fileRows = rows(part) / (double) files(part, size);
    return (int)
        (job.ordering() instanceof Ordering.Clustered
            ? Math.max(1, Math.round(fileRows / size.groupRows(database.resources())))
            : Math.ceil(fileRows / size.pieceRows(database.resources())));
  }

  void release() {
    if (sample != null) {
      sample.drop();
    }
  }
}
