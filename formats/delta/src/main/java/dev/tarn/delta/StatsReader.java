package dev.tarn.delta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Micros;
import dev.tarn.schema.Value;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads any writer's statistics into bounds that exclude no real value. */
final class StatsReader {
  /** The digits that always survive a trip through a double, and the most that one prints. */
  private static final int DOUBLE_DIGITS = 15;

  private static final int MAX_DOUBLE_DIGITS = 17;

  /** What older Spark releases put after a text maximum that they cut. */
  private static final char CUT_MARK = 0xFFFD;

  private static final Pattern FIRST_COUNT = Pattern.compile("\\{\"numRecords\": ?(\\d{1,18})[,}]");

  private enum Side {
    MIN(-1),
    MAX(1);

    private final int outward;

    Side(int outward) {
      this.outward = outward;
    }
  }

  private final List<StatsColumn> columns;
  private final boolean widened;

  /** In a table with {@code widened} types, a double's bounds may have been written for a float. */
  StatsReader(TableDefinition table, boolean widened) {
    this.columns = StatsColumn.of(table);
    this.widened = widened;
  }

  /** Statistics are optional, so ones that are not valid JSON count as none. */
  static JsonNode parse(Optional<String> stats) {
    try {
      return Json.parse(stats.orElse("{}"));
    } catch (UncheckedIOException e) {
      return Json.object();
    }
  }

  /** The row count alone, which nearly every writer puts first. */
  static OptionalLong rows(Optional<String> stats) {
    Matcher first = FIRST_COUNT.matcher(stats.orElse(""));
    if (first.lookingAt()) {
      return OptionalLong.of(Long.parseLong(first.group(1)));
    }
    JsonNode count = parse(stats).path("numRecords");
    return count.isIntegralNumber() ? OptionalLong.of(count.asLong()) : OptionalLong.empty();
  }

  Map<ColumnPath, ColumnStats> read(JsonNode stats, long rows, DataFile.Pending pending) {
    Map<ColumnPath, ColumnStats> found = new HashMap<>();
    for (StatsColumn column : columns) {
      Value min = bound(column.type(), column.find(stats, "minValues"), Side.MIN);
      Value max = bound(column.type(), column.find(stats, "maxValues"), Side.MAX);
      JsonNode count = column.find(stats, "nullCount");
      // Beside a deletion vector, only "none" and "all" are sure to hold.
      Long nulls =
          count.isIntegralNumber()
                  && (pending.isEmpty() || count.asLong() == 0 || count.asLong() == rows)
              ? count.asLong()
              : null;
      boolean noNan = (min != null && max != null) || Objects.equals(nulls, rows);
      if (min != null || max != null || nulls != null) {
        found.put(
            column.path(),
            new ColumnStats(min, max, nulls, column.type().isFloating() && noNan ? 0L : null));
      }
    }
    return Collections.unmodifiableMap(found);
  }

  private @Nullable Value bound(DataType type, JsonNode node, Side side) {
    if (!node.isValueNode() || node.isNull()) {
      return null;
    }
    String text = node.asText();
    try {
      if (type instanceof DataType.Decimal decimal) {
        return decimal(decimal, new BigDecimal(text), side);
      }
      return switch ((Primitive) type) {
        case BOOLEAN -> node.isBoolean() ? new Value.Bool(node.asBoolean()) : null;
        case TINYINT, SMALLINT, INT, BIGINT -> new Value.Int(Long.parseLong(text));
        case FLOAT, DOUBLE -> real(type, text, side);
        case STRING -> node.isTextual() ? text(text, side) : null;
        case BINARY -> null;
        case DATE -> new Value.Int(LocalDate.parse(text).toEpochDay());
        case TIMESTAMP, TIMESTAMPTZ -> timestamp(type, text, side);
      };
    } catch (NumberFormatException | DateTimeException | ArithmeticException e) {
      return null;
    }
  }

  private @Nullable Value real(DataType type, String text, Side side) {
    double value = type == Primitive.FLOAT ? Float.parseFloat(text) : Double.parseDouble(text);
    if (widened) {
      float narrow = Float.parseFloat(text);
      value = side == Side.MIN ? Math.min(value, narrow) : Math.max(value, narrow);
    }
    return Double.isNaN(value) ? null : new Value.Real(value);
  }

  /** Some writers pass decimals through a double, which loses their last digits. */
  private static @Nullable Value decimal(DataType.Decimal type, BigDecimal stored, Side side) {
    if (Math.abs(stored.scale()) > 2 * DataType.Decimal.MAX_PRECISION) {
      return null;
    }
    BigDecimal value = stored;
    if (stored.scale() != type.scale()
        || (stored.precision() > DOUBLE_DIGITS && stored.precision() <= MAX_DOUBLE_DIGITS)) {
      value =
          stored
              .add(BigDecimal.valueOf(2 * side.outward * Math.ulp(stored.doubleValue())))
              .setScale(type.scale(), RoundingMode.HALF_UP);
    }
    return value.precision() > type.precision() ? null : new Value.Decimal(value);
  }

  /** The mark sorts below an emoji, and the cut may have left half of one, or a '?' for it. */
  private static @Nullable Value text(String stored, Side side) {
    int end = stored.length();
    boolean cut = side == Side.MAX && end > 0 && stored.charAt(end - 1) == CUT_MARK;
    if (cut) {
      end -= end > 1 && stored.charAt(end - 2) == '?' ? 2 : 1;
    }
    if (end > 0 && Character.isHighSurrogate(stored.charAt(end - 1))) {
      end--;
    }
    String whole = stored.substring(0, end);
    return side == Side.MAX && end < stored.length()
        ? ColumnStats.above(whole)
        : new Value.Text(whole);
  }

  private static Value timestamp(DataType type, String text, Side side) {
    long slack = side == Side.MAX ? 999 : 0;
    if (type == Primitive.TIMESTAMP) {
      return new Value.Int(Math.addExact(Micros.of(PartitionValues.wallClock(text)), slack));
    }
    OffsetDateTime time = OffsetDateTime.parse(text);
    // Spark drops the seconds of a zone's offset, which some zones had until 1972.
    if (time.getYear() <= 1972 && !time.getOffset().equals(ZoneOffset.UTC)) {
      time = time.plusMinutes(side.outward);
    }
    return new Value.Int(Math.addExact(Micros.of(time.toInstant()), slack));
  }
}
