package dev.tarn.filter;

import static java.util.Objects.requireNonNull;

import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import dev.tarn.layout.Grain;
import dev.tarn.layout.Transform;
import dev.tarn.layout.TransformValues;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells from partition values and statistics which files may hold a matching row. */
public final class Pruner {
  private static final Value NAN = new Value.Real(Double.NaN);
  private static final List<Grain> NESTED_GRAINS =
      List.of(Grain.YEAR, Grain.MONTH, Grain.DAY, Grain.HOUR);

  private final Map<ColumnPath, Field> columns;

  public Pruner(Schema schema) {
    this.columns = schema.leaves();
  }

  public List<DataFile> matching(Filter filter, List<DataFile> files) {
    return files.stream().filter(file -> mayMatch(filter, file)).toList();
  }

  public boolean mayMatch(Filter filter, DataFile file) {
    if (filter instanceof Filter.And and) {
      return and.parts().stream().allMatch(part -> mayMatch(part, file));
    } else if (filter instanceof Filter.Or or) {
      return or.parts().stream().anyMatch(part -> mayMatch(part, file));
    } else if (filter instanceof Filter.IsNull test) {
      return !Objects.equals(file.statsOf(test.column()).nulls(), 0L)
          && entries(file, test.column()).allMatch(entry -> entry.value() == null);
    } else if (filter instanceof Filter.NotNull test) {
      return mayHoldValue(file, test.column());
    } else if (filter instanceof Filter.Compare test) {
      DataType type = requireNonNull(columns.get(test.column())).type();
      return mayHoldValue(file, test.column())
          && withinBounds(test, type, file.statsOf(test.column()))
          && entries(file, test.column()).allMatch(entry -> withinPartition(test, type, entry))
          && withinCalendar(test, type, file);
    }
    return filter != Filter.Constant.NONE;
  }

  private static boolean mayHoldValue(DataFile file, ColumnPath column) {
    boolean allNull =
        Objects.equals(file.statsOf(column).nulls(), file.rows()) && file.pending().isEmpty();
    return !allNull && entries(file, column).allMatch(entry -> entry.value() != null);
  }

  /** The partition values that follow from a column. */
  private static Stream<Partition.Entry> entries(DataFile file, ColumnPath column) {
    return file.partition().entries().stream()
        .filter(entry -> column.names().equals(List.of(entry.field().column())))
        .filter(
            entry ->
                !(entry.field().transform() instanceof Transform.AlwaysNull
                    || entry.field().transform() instanceof Transform.Foreign));
  }

  private static boolean withinBounds(Filter.Compare test, DataType type, ColumnStats stats) {
    if (type.isFloating()
        && !Objects.equals(stats.nans(), 0L)
        && test.comparison().holds(NAN.compareTo(test.value()))) {
      return true;
    }
    int low = stats.min() == null ? -1 : stats.min().compareTo(test.value());
    int high = stats.max() == null ? 1 : stats.max().compareTo(test.value());
    Comparison comparison = test.comparison();
    return comparison.holds(low) || comparison.holds(high) || (low < 0 && high > 0);
  }

  private static boolean withinPartition(
      Filter.Compare test, DataType type, Partition.Entry entry) {
    Transform transform = entry.field().transform();
    if (transform instanceof Transform.Truncate truncate
        && entry.value() instanceof Value.Int start
        && start.value()
            > (type == DataType.Primitive.INT ? Integer.MAX_VALUE : Long.MAX_VALUE)
                - truncate.width()) {
      // Iceberg's arithmetic wraps around, and puts the very lowest numbers up here.
      return true;
    }
    int sign = sign(entry, type, test.value());
    if (transform instanceof Transform.Identity) {
      return test.comparison().holds(sign);
    }
    boolean keepsOrder =
        transform instanceof Transform.Truncate || transform instanceof Transform.Time;
    return sign == 0
        || (keepsOrder ? test.comparison().holds(sign) : test.comparison() != Comparison.EQUAL);
  }

  /** Calendar parts order the time only when read together, from the year down. */
  private static boolean withinCalendar(Filter.Compare test, DataType type, DataFile file) {
    for (Grain grain : NESTED_GRAINS) {
      Optional<Partition.Entry> part =
          entries(file, test.column())
              .filter(entry -> entry.field().transform().equals(new Transform.Calendar(grain)))
              .findFirst();
      if (part.isEmpty()) {
        break;
      }
      int sign = sign(part.get(), type, test.value());
      if (sign != 0) {
        return test.comparison().holds(sign);
      }
    }
    return true;
  }

  private static int sign(Partition.Entry entry, DataType type, Value value) {
    return requireNonNull(entry.value())
        .compareTo(requireNonNull(TransformValues.apply(entry.field().transform(), type, value)));
  }
}
