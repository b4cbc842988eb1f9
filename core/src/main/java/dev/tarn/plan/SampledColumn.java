package dev.tarn.plan;

import dev.tarn.format.ColumnStats;
import dev.tarn.layout.Transform;
import dev.tarn.layout.TransformValues;
import dev.tarn.schema.Field;
import dev.tarn.schema.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One column of sampled rows. A value's place on it is twice its rank; the odd places stand for the
 * values in between, which the sample missed.
 */
public final class SampledColumn {
  private final Field field;
  private final int[] ranks;
  private final List<Value> values;
  private final ColumnStats whole;

  /** For each rank, the sampled rows below it. */
  private final int[] below;

  /**
   * Describes a column.
   *
   * @param ranks of each sampled row, as in {@link Sample}
   * @param values the different ones, from rank 1 up
   * @param whole the true bounds and nulls of all the rows
   */
  public SampledColumn(Field field, int[] ranks, List<Value> values, ColumnStats whole) {
    this.field = field;
    this.ranks = ranks;
    this.values = values;
    this.whole = whole;
    below = new int[values.size() + 2];
    for (int rank : ranks) {
      below[rank + 1]++;
    }
    Arrays.parallelPrefix(below, Integer::sum);
  }

  Field field() {
    return field;
  }

  int[] ranks() {
    return ranks;
  }

  int distinct() {
    return values.size();
  }

  boolean hasNulls() {
    return !Objects.equals(whole.nulls(), 0L);
  }

  /** The sampled rows whose rank is at least one and below another. */
  int rowsBetween(int fromRank, int toRank) {
    return below[toRank] - below[fromRank];
  }

  /** The place of the lowest of all values. */
  int lowest() {
    return whole.min() == null ? 1 : place(whole.min());
  }

  int highest() {
    return whole.max() == null ? 2 * distinct() + 1 : place(whole.max());
  }

  /** A value outside the true bounds is placed beyond every file. */
  int place(Value value) {
    if (whole.min() != null && value.compareTo(whole.min()) < 0) {
      return 0;
    } else if (whole.max() != null && value.compareTo(whole.max()) > 0) {
      return 2 * distinct() + 2;
    }
    int found = Collections.binarySearch(values, value);
    return found >= 0 ? 2 * (found + 1) : 2 * (-found - 1) + 1;
  }

  /** The bound that a place stands for; null where it is not known. */
  @Nullable Value bound(int place) {
    if (place < 2) {
      return whole.min();
    }
    return place > 2 * distinct() ? whole.max() : values.get(place / 2 - 1);
  }

  /** The partition value of each rank. */
  List<Optional<Value>> transformed(Transform transform) {
    List<Optional<Value>> results = new ArrayList<>();
    results.add(Optional.empty());
    values.forEach(
        value ->
            results.add(
                Optional.ofNullable(TransformValues.apply(transform, field.type(), value))));
    return results;
  }
}
