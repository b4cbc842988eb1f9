package dev.tarn;

import static java.util.stream.Collectors.groupingBy;

import dev.tarn.format.DataFile;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.Layout;
import dev.tarn.layout.Ordering;
import dev.tarn.plan.BoundsOverlap;
import dev.tarn.plan.FileSizes;
import dev.tarn.schema.ColumnPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How well a table's files follow its layout, estimated from metadata alone.
 *
 * @param oldLayoutFiles files written under an earlier partitioning
 * @param filesWithDeletes files with delete files, a deletion vector or Hudi log files
 * @param filesAfterOptimize about how many files a full rewrite would leave
 */
public record Health(
    int partitions,
    int smallFiles,
    int oldLayoutFiles,
    int filesWithDeletes,
    long deletedRows,
    int filesAfterOptimize,
    List<Overlap> overlap) {
  /**
   * The share of a partition's rows that an equality filter on a layout column opens.
   *
   * @param shareAfterOptimize what a full rewrite would give, if the columns are independent
   */
  public record Overlap(String column, double share, double shareAfterOptimize) {}

  /** The columns whose statistics count. */
  static List<String> columnsOf(Snapshot snapshot) {
    Ordering ordering = snapshot.definition().layout().ordering();
    // Later columns of a sort only order the rows within one value of the first.
    return ordering instanceof Ordering.Sorted
        ? ordering.columns().subList(0, 1)
        : ordering.columns();
  }

  /** The columns' shares multiply to one file's, and are in inverse ratio to their weights. */
  static double bestShare(Layout layout, String column, int files) {
    if (!(layout.ordering() instanceof Ordering.Clustered boxes)) {
      return 1.0 / files;
    }
    int own = boxes.weight(boxes.columns().indexOf(column));
    int[] weights =
        IntStream.range(0, boxes.columns().size()).map(boxes::weight).sorted().toArray();
    // Too few files leave the lightest columns uncut.
    for (int uncut = 0; ; uncut++) {
      double product =
          Arrays.stream(weights).skip(uncut).asDoubleStream().reduce(1, (a, b) -> a * b);
      double level = Math.pow(product / files, 1.0 / (weights.length - uncut));
      if (level <= weights[uncut] || uncut == weights.length - 1) {
        return Math.min(1, level / own);
      }
    }
  }

  static Health of(Snapshot snapshot, List<DataFile> files) {
    FileSizes sizes = RewritePlanner.sizes(snapshot, Optional.empty());
    Collection<List<DataFile>> partitions =
        files.stream().collect(groupingBy(DataFile::partition)).values();
    boolean pinned = RewritePlanner.pinsRows(snapshot);
    List<String> columns = columnsOf(snapshot);
    double rows = Math.max(1, FileSizes.rows(files));
    List<Overlap> overlap = new ArrayList<>();
    for (String column : columns) {
      double now = 0;
      double after = 0;
      for (List<DataFile> partition : partitions) {
        double weight = FileSizes.rows(partition) / rows;
        now += weight * BoundsOverlap.share(partition, ColumnPath.of(column));
        after +=
            weight
                * bestShare(
                    snapshot.definition().layout(),
                    column,
                    sizes.count(FileSizes.bytes(partition)));
      }
      overlap.add(new Overlap(column, now, pinned ? now : after));
    }
    return new Health(
        (int) files.stream().map(file -> file.partition().entries()).distinct().count(),
        pinned
            ? 0
            : partitions.stream().mapToInt(partition -> sizes.mergeable(partition).size()).sum(),
        partitions.stream()
            .filter(partition -> RewritePlanner.hasOldLayout(snapshot, partition.get(0)))
            .mapToInt(List::size)
            .sum(),
        (int) files.stream().filter(file -> !file.pending().isEmpty()).count(),
        files.stream().mapToLong(file -> file.pending().deletedRows()).sum(),
        pinned
            ? files.size()
            : partitions.stream()
                .mapToInt(partition -> sizes.count(FileSizes.bytes(partition)))
                .sum(),
        overlap);
  }
}
