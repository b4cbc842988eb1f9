package dev.tarn.plan;

import dev.tarn.layout.Ordering;
import dev.tarn.layout.PartitionField;
import java.util.List;

/**
 * A layout without its format's spelling.
 *
 * @param partitions the fields as files carry them
 */
public record Arrangement(List<PartitionField> partitions, Ordering ordering) {
  /** The number of things that a user has to name. */
  int size() {
    return partitions.size() + ordering.columns().size();
  }

  Arrangement unweighted() {
    return ordering instanceof Ordering.Clustered
        ? new Arrangement(partitions, new Ordering.Clustered(ordering.columns()))
        : this;
  }
}
