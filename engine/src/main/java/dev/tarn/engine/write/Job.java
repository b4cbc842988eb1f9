package dev.tarn.engine.write;

import dev.tarn.engine.read.Source;
import dev.tarn.engine.read.TableScans;
import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.SortField;
import dev.tarn.plan.FileSizes;
import java.util.List;
import java.util.Optional;

/**
 * Rows to be written as new files.
 *
 * @param partition the one partition of all the rows, where that is known
 * @param packing given if whole row groups may be copied instead of written anew
 */
public record Job(
    Source source,
    Ordering ordering,
    FileSizes sizes,
    Optional<Partition> partition,
    Optional<Packing> packing) {
  /** The table's files that hold a job's rows. */
  public record Packing(List<DataFile> files, TableScans scans) {}

  public Job(Source source, Ordering ordering, FileSizes sizes, Optional<Partition> partition) {
    this(source, ordering, sizes, partition, Optional.empty());
  }

  public Job {
    ordering = effective(ordering);
  }

  /** With one column, the best boxes are ranges, and sorting within them costs little more. */
  static Ordering effective(Ordering asked) {
    return asked instanceof Ordering.Clustered && asked.columns().size() == 1
        ? new Ordering.Sorted(List.of(SortField.ascending(asked.columns().get(0))))
        : asked;
  }
}
