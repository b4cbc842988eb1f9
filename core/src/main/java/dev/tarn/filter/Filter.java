package dev.tarn.filter;

import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Value;
import java.util.List;
import java.util.stream.Stream;

/**
 * What is known of the rows that a condition keeps. It has no negation, so any part that is not
 * understood can safely stand as {@link Constant#ANY}.
 */
public sealed interface Filter {
  enum Constant implements Filter {
    /** Every row may match. */
    ANY,
    /** No row matches. */
    NONE
  }

  record And(List<Filter> parts) implements Filter {}

  record Or(List<Filter> parts) implements Filter {}

  record IsNull(ColumnPath column) implements Filter {}

  record NotNull(ColumnPath column) implements Filter {}

  /** Compares a column with a value of the column's own type. */
  record Compare(ColumnPath column, Comparison comparison, Value value) implements Filter {}

  /** Whether no statistics could ever rule out a file. */
  default boolean keepsEveryFile() {
    return this instanceof And and
        ? and.parts().stream().allMatch(Filter::keepsEveryFile)
        : this instanceof Or or
            ? or.parts().stream().anyMatch(Filter::keepsEveryFile)
            : this == Constant.ANY;
  }

  /** The columns that it tests, once for each test. */
  default Stream<ColumnPath> columns() {
    if (this instanceof And and) {
      return and.parts().stream().flatMap(Filter::columns);
    } else if (this instanceof Or or) {
      return or.parts().stream().flatMap(Filter::columns);
    } else if (this instanceof IsNull test) {
      return Stream.of(test.column());
    } else if (this instanceof NotNull test) {
      return Stream.of(test.column());
    }
    return this instanceof Compare test ? Stream.of(test.column()) : Stream.empty();
  }

  static Filter between(ColumnPath column, Value low, Value high) {
    return new And(
        List.of(
            new Compare(column, Comparison.AT_LEAST, low),
            new Compare(column, Comparison.AT_MOST, high)));
  }
}
