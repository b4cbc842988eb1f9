package dev.tarn.engine.write;

import dev.tarn.engine.read.Source;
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
 */
public record Job(
    Source source, Ordering ordering, FileSizes sizes, Optional<Partition> partition) {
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
