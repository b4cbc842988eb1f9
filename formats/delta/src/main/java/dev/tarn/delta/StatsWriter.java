package dev.tarn.delta;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Micros;
import dev.tarn.schema.Value;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a file's statistics so that no reader skips a row that it should find. */
final class StatsWriter {
  static final int TEXT_LENGTH = 32;
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final DateTimeFormatter MILLIS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

  private final Set<ColumnPath> layoutColumns;
  private final List<StatsColumn> columns;

  StatsWriter(TableDefinition table, Ordering ordering) {
    this.layoutColumns =
        Stream.of(
                table.layout().clusteredBy(),
                ordering.columns(),
                table.key(),
                table.eventTime().stream().toList())
            .flatMap(List::stream)
            .map(name -> ColumnPath.of(name))
            .collect(toSet());
    Set<ColumnPath> indexed = IndexedColumns.of(table);
    this.columns =
        StatsColumn.of(table).stream()
            .filter(
                column -> indexed.contains(column.path()) || layoutColumns.contains(column.path()))
            .toList();
  }

  String write(DataFile file) {
    ObjectNode json = Json.object().put("numRecords", file.rows());
    for (StatsColumn column : columns) {
      ColumnStats given = file.statsOf(column.path());
      ColumnStats stats =
          layoutColumns.contains(column.path()) ? given : given.shortened(TEXT_LENGTH);
      // Delta has no NaN count, and readers take finite bounds to mean that there is none.
      if (!column.type().isFloating() || Objects.equals(stats.nans(), 0L)) {
        bound(column.type(), stats.min(), 0).ifPresent(min -> column.put(json, "minValues", min));
        bound(column.type(), stats.max(), 999).ifPresent(max -> column.put(json, "maxValues", max));
      }
      Long nulls = stats.nulls();
      if (nulls != null) {
        column.put(json, "nullCount", NODES.numberNode(nulls));
      }
    }
    return Json.text(json);
  }

  /**
   * Empty for a bound that Delta cannot hold.
   *
   * @param rounding the microseconds to add before a timestamp is cut to milliseconds
   */
  static Optional<JsonNode> bound(DataType type, @Nullable Value value, int rounding) {
    if (value instanceof Value.Int number) {
      return type.isTemporal()
          ? time(type, number.value(), rounding).map(NODES::textNode)
          : Optional.of(NODES.numberNode(number.value()));
    } else if (value instanceof Value.Real real && Double.isFinite(real.value())) {
      return Optional.of(NODES.numberNode(real.value()));
    } else if (value instanceof Value.Decimal decimal) {
      return Optional.of(NODES.numberNode(decimal.value()));
    }
    return value instanceof Value.Text text
        ? Optional.of(NODES.textNode(text.value()))
        : Optional.empty();
  }

  /** Readers disagree on how years without four digits are spelled, so those are left out. */
  private static Optional<String> time(DataType type, long value, int rounding) {
    // A sum that overflows lands outside the range too.
    long day = type == Primitive.DATE ? value : Math.floorDiv(value + rounding, Micros.PER_DAY);
    if (day < FIRST_DAY || day > LAST_DAY) {
      return Optional.empty();
    }
    return Optional.of(
        type == Primitive.DATE
            ? LocalDate.ofEpochDay(day).toString()
            : MILLIS.format(Micros.toDateTime(value + rounding))
                + (type == Primitive.TIMESTAMPTZ ? "Z" : ""));
  }
}
