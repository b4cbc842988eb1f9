package dev.tarn.delta;

import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.format.SparkCalendar;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import java.util.List;
import java.util.Objects;

/**
 * Tells by its statistics whether a file may hold a value for which the {@link SparkCalendar}
 * matters.
 */
final class JulianDates {
  private final List<StatsColumn> measured;
  private final boolean unmeasured;

  JulianDates(TableDefinition table) {
    this.measured =
        StatsColumn.of(table).stream()
            .filter(column -> SparkCalendar.affects(column.type()))
            .toList();
    this.unmeasured =
        IndexedColumns.dataColumns(table).stream()
            .map(Field::type)
            .anyMatch(JulianDates::isInCollection);
  }

  private static boolean isInCollection(DataType type) {
    return type instanceof DataType.Struct struct
        ? struct.fields().stream().map(Field::type).anyMatch(JulianDates::isInCollection)
        : !type.isScalar() && SparkCalendar.affects(type);
  }

  boolean mayBeIn(DataFile file) {
    return unmeasured || measured.stream().anyMatch(column -> mayBeOld(file, column));
  }

  private static boolean mayBeOld(DataFile file, StatsColumn column) {
    ColumnStats stats = file.statsOf(column.path());
    return stats.min() == null
        ? !Objects.equals(stats.nulls(), file.rows())
        : SparkCalendar.isOld(stats.min(), column.type());
  }
}
