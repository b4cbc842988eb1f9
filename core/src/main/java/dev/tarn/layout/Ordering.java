package dev.tarn.layout;

import java.io.Serializable;
import java.util.List;

/** How rows are spread over the files of one partition. */
public sealed interface Ordering extends Serializable {
  Ordering NONE = new AsArrived();

  /** The columns that the ordering follows. */
  List<String> columns();

  /** Rows stay in the order that they came in. */
  record AsArrived() implements Ordering {
    @Override
    public List<String> columns() {
      return List.of();
    }
  }

  /** Files hold ranges that do not overlap, and are sorted inside. */
  record Sorted(List<SortField> fields) implements Ordering {
    @Override
    public List<String> columns() {
      return fields.stream().map(SortField::column).toList();
    }
  }

  /**
   * Files and row groups are boxes over the columns, which do not overlap.
   *
   * @param weights see {@link ColumnWeights}
   */
  record Clustered(List<String> columns, List<Integer> weights) implements Ordering {
    public Clustered {
      weights = ColumnWeights.normal(weights);
    }

    public Clustered(List<String> columns) {
      this(columns, List.of());
    }

    /** The weight of the column at a position. */
    public int weight(int column) {
      return weights.isEmpty() ? 1 : weights.get(column);
    }
  }
}
