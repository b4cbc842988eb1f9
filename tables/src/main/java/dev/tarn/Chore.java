package dev.tarn;

import static java.util.stream.Collectors.toSet;

import dev.tarn.core.ByteSize;
import dev.tarn.core.Location;
import dev.tarn.engine.sql.Database;
import dev.tarn.format.DataFile;
import dev.tarn.format.Snapshot;
import dev.tarn.plan.BoundsOverlap;
import dev.tarn.plan.FileSizes;
import dev.tarn.schema.ColumnPath;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Files that an optimize would rewrite together.
 *
 * @param gain about how many bytes a read of the table is spared afterwards
 */
record Chore(Set<Location> files, long bytes, int filesAfter, double gain) {
  /** What opening a file costs, as bytes read; the figure is Spark's. */
  private static final double OPEN_COST = 4 << 20;

  /** Rows under an earlier partitioning escape about this much of the pruning. */
  private static final double OLD_LAYOUT = 0.5;

  /** Splitting a large file spares no bytes, but lets more readers share it. */
  private static final double LEAST_GAIN = 0.02;

  double gainPerByte() {
    return gain / Math.max(1, bytes);
  }

  /** All that a table needs, in pieces that fit a budget where it can be cut so finely. */
  static List<Chore> plan(Database database, Snapshot snapshot, Optional<ByteSize> budget) {
    FileSizes sizes = RewritePlanner.sizes(snapshot, Optional.empty());
    Function<Optional<ByteSize>, List<RewritePlanner.Group>> groups =
        commitSize ->
            new RewritePlanner(
                    database,
                    snapshot,
                    snapshot.definition().layout().ordering(),
                    sizes,
                    commitSize)
                .needed(snapshot.files());
    List<RewritePlanner.Group> whole = groups.apply(Optional.empty());
    boolean fits =
        budget.isEmpty() || whole.stream().allMatch(group -> group.bytes() <= budget.get().bytes());
    // Pieces come out up to half as large again as they are asked for.
    return (fits ? whole : groups.apply(budget.map(size -> new ByteSize(size.bytes() / 2))))
        .stream().map(group -> of(snapshot, group, sizes)).toList();
  }

  private static Chore of(Snapshot snapshot, RewritePlanner.Group group, FileSizes sizes) {
    List<DataFile> files = group.files();
    int after = sizes.count(group.bytes());
    double gain = OPEN_COST * Math.max(0, files.size() - after);
    for (DataFile file : files) {
      gain += OPEN_COST * file.pending().ids().size();
      gain += file.bytes() * (double) file.pending().deletedRows() / Math.max(1, file.rows());
    }
    double pruned =
        group.partition().isEmpty()
            ? OLD_LAYOUT
            : Health.columnsOf(snapshot).stream()
                .mapToDouble(
                    column ->
                        BoundsOverlap.share(files, ColumnPath.of(column))
                            - Health.bestShare(snapshot.definition().layout(), column, after))
                .average()
                .orElse(0);
    return new Chore(
        files.stream().map(DataFile::location).collect(toSet()),
        group.bytes(),
        after,
        gain + group.bytes() * Math.max(LEAST_GAIN, pruned));
  }
}
