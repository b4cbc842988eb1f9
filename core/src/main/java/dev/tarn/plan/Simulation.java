package dev.tarn.plan;

import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.Transform;
import dev.tarn.schema.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Lays sampled rows out as a write would, with the write's own planner. Threads can share it. */
public final class Simulation {
  /** With fewer sampled rows, a file's bounds mean little, so fewer files are planned. */
  private static final int MIN_ROWS_PER_FILE = 20;

  /** A partition's rows, and the number of files that they are written to. */
  public record Part(Partition partition, long rows, int files) {}

  private final List<SampledColumn> columns;
  private final int[] arrival;
  private final int size;
  private final Map<List<PartitionField>, Map<Partition, int[]>> groups = new ConcurrentHashMap<>();

  /** Takes rows in random order, with the rank of each in the order that they came in. */
  public Simulation(List<SampledColumn> columns, int[] arrival) {
    this(columns, arrival, arrival.length);
  }

  private Simulation(List<SampledColumn> columns, int[] arrival, int size) {
    this.columns = columns;
    this.arrival = arrival;
    this.size = size;
  }

  /** A quicker and rougher simulation. */
  Simulation onFirst(long rows) {
    return new Simulation(columns, arrival, (int) Math.min(size, rows));
  }

  int size() {
    return size;
  }

  List<SampledColumn> columns() {
    return columns;
  }

  SampledColumn column(String name) {
    return columns.get(indexOf(name));
  }

  /** Negative for a column that was not sampled. */
  int indexOf(String name) {
    return columns.stream().map(column -> column.field().name()).toList().indexOf(name);
  }

  /** The files that a write would leave, with the statistics of the sampled columns. */
  public List<DataFile> files(Arrangement arrangement, List<Part> parts) {
    return plan(arrangement, parts).stream().map(file -> file.described(columns)).toList();
  }

  /** The partitions of so many rows and bytes, going by the sample. */
  public List<Part> estimate(List<PartitionField> fields, long rows, long bytes, FileSizes sizes) {
    return rowsBy(fields).entrySet().stream()
        .map(
            part -> {
              double share = part.getValue().length / (double) size;
              return new Part(
                  part.getKey(), Math.round(share * rows), sizes.count(Math.round(share * bytes)));
            })
        .toList();
  }

  List<PlannedFile> plan(Arrangement arrangement, List<Part> parts) {
    Ordering ordering = arrangement.ordering();
    Set<String> grouped = new HashSet<>();
    arrangement.partitions().stream()
        .filter(field -> !(field.transform() instanceof Transform.Bucket))
        .forEach(field -> grouped.add(field.column()));
    if (ordering instanceof Ordering.Sorted) {
      grouped.addAll(ordering.columns());
    }
    PlannedFile.Limits open = PlannedFile.Limits.none(columns, grouped);
    Sample axes = axes(ordering);
    int[] cutColumns =
        ordering instanceof Ordering.Clustered
            ? ordering.columns().stream().mapToInt(this::indexOf).toArray()
            : new int[0];
    List<PlannedFile> files = new ArrayList<>();
    for (Part part : parts) {
      int[] rows = rowsBy(arrangement.partitions()).getOrDefault(part.partition(), new int[0]);
      int count = Math.min(part.files(), rows.length / MIN_ROWS_PER_FILE);
      route(
          count < 2 ? new Cell.Leaf(0, 0) : CellPlanner.plan(axes.select(rows), count, 1),
          new Router(axes, cutColumns),
          rows,
          open,
          (own, limits) ->
              files.add(
                  new PlannedFile(
                      part.partition(),
                      part.rows() * (rows.length == 0 ? 1 : own.length / (double) rows.length),
                      columns,
                      own,
                      limits)));
    }
    return files;
  }

  /** The axes of a plan and, where they are columns, which ones. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Router(Sample axes, int[] columns) {}

  private static void route(
      Cell cell,
      Router router,
      int[] rows,
      PlannedFile.Limits limits,
      BiConsumer<int[], PlannedFile.Limits> files) {
    if (!(cell instanceof Cell.Cut cut)) {
      files.accept(rows, limits);
      return;
    }
    int ties = 0;
    for (int row : rows) {
      ties += router.axes().rank(cut.column(), row) == cut.rank() ? 1 : 0;
    }
    long tiesLow = Math.round(ties * cut.tieShare());
    int[] low = new int[rows.length];
    int[] high = new int[rows.length];
    int lows = 0;
    int highs = 0;
    for (int row : rows) {
      int rank = router.axes().rank(cut.column(), row);
      if (rank < cut.rank() || (rank == cut.rank() && tiesLow-- > 0)) {
        low[lows++] = row;
      } else {
        high[highs++] = row;
      }
    }
    PlannedFile.Limits below = limits;
    PlannedFile.Limits above = limits;
    if (router.columns().length > 0) {
      int column = router.columns()[cut.column()];
      below = limits.upTo(column, 2 * cut.rank() - (cut.tieShare() > 0 ? 0 : 1));
      above = limits.from(column, 2 * cut.rank());
    }
    route(cut.low(), router, Arrays.copyOf(low, lows), below, files);
    route(cut.high(), router, Arrays.copyOf(high, highs), above, files);
  }

  private Sample axes(Ordering ordering) {
    int[][] ranks =
        ordering.columns().stream().map(name -> column(name).ranks()).toArray(int[][]::new);
    if (ordering instanceof Ordering.Clustered boxes) {
      return new Sample(ranks, IntStream.range(0, ranks.length).map(boxes::weight).toArray());
    }
    // A sort's direction mirrors the files and leaves their bounds as they are.
    return new Sample(new int[][] {Arrays.stream(ranks).reduce(this::joinedRanks).orElse(arrival)});
  }

  /** The ranks of rows in the order of one column and then another. */
  private int[] joinedRanks(int[] first, int[] second) {
    long[] keys = new long[size];
    Arrays.setAll(keys, row -> ((long) first[row] << Integer.SIZE) | second[row]);
    long[] sorted = keys.clone();
    Arrays.sort(sorted);
    // Equal keys are found at the same position, which is all that a rank needs.
    return Arrays.stream(keys).mapToInt(key -> 1 + Arrays.binarySearch(sorted, key)).toArray();
  }

  private Map<Partition, int[]> rowsBy(List<PartitionField> fields) {
    return groups.computeIfAbsent(fields, this::group);
  }

  private Map<Partition, int[]> group(List<PartitionField> fields) {
    Map<List<Partition.Entry>, int[]> parts = Map.of(List.of(), IntStream.range(0, size).toArray());
    for (PartitionField field : fields) {
      SampledColumn column = column(field.column());
      List<Optional<Value>> values = column.transformed(field.transform());
      Map<List<Partition.Entry>, int[]> finer = new LinkedHashMap<>();
      parts.forEach(
          (outer, rows) -> {
            Map<Optional<Value>, IntStream.Builder> members = new LinkedHashMap<>();
            for (int row : rows) {
              members
                  .computeIfAbsent(values.get(column.ranks()[row]), unseen -> IntStream.builder())
                  .add(row);
            }
            members.forEach(
                (value, own) -> {
                  List<Partition.Entry> entries = new ArrayList<>(outer);
                  entries.add(new Partition.Entry(field, value.orElse(null)));
                  finer.put(entries, own.build().toArray());
                });
          });
      parts = finer;
    }
    Map<Partition, int[]> byPartition = new LinkedHashMap<>();
    parts.forEach((entries, rows) -> byPartition.put(Partition.of(entries), rows));
    return byPartition;
  }
}
