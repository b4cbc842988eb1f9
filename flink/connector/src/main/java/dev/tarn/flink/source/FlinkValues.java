package dev.tarn.flink.source;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.schema.Names;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** Turns the plain values of {@link dev.tarn.SplitRows} into Flink's. */
final class FlinkValues {
  private static final int THOUSAND = 1_000;
  private static final int MICROS_DIGITS = 6;

  private interface Converter {
    @Nullable Object convert(@Nullable Object value);
  }

  private final Converter[] fields;

  FlinkValues(RowType type) {
    this(type, "");
  }

  private FlinkValues(RowType type, String parent) {
    fields =
        type.getFields().stream()
            .map(field -> of(field.getType(), parent + Names.quote(field.getName())))
            .toArray(Converter[]::new);
  }

  RowData row(@Nullable Object[] values) {
    GenericRowData row = new GenericRowData(fields.length);
    for (int i = 0; i < fields.length; i++) {
      row.setField(i, fields[i].convert(values[i]));
    }
    return row;
  }

  /** The step between two values of a type of timestamp. */
  static long unitMicros(LogicalType timestamp) {
    return (long) Math.pow(10, MICROS_DIGITS - LogicalTypeChecks.getPrecision(timestamp));
  }

  private static Converter of(LogicalType type, String path) {
    UnaryOperator<Object> present = present(type, path);
    boolean nullable = type.isNullable();
    return value -> {
      if (value == null && !nullable) {
        // Flink would take it for a zero.
        throw new TarnException(
            ErrorCode.SCHEMA_MISMATCH,
            "the column " + path + " holds a null. Declare it without NOT NULL or PRIMARY KEY.");
      }
      return value == null ? null : present.apply(value);
    };
  }

  private static UnaryOperator<Object> present(LogicalType type, String path) {
    List<LogicalType> inner = type.getChildren();
    return switch (type.getTypeRoot()) {
      case CHAR, VARCHAR -> value -> StringData.fromString((String) value);
      case DECIMAL -> {
        int precision = LogicalTypeChecks.getPrecision(type);
        int scale = LogicalTypeChecks.getScale(type);
        yield value -> DecimalData.fromBigDecimal((BigDecimal) value, precision, scale);
      }
      case TIME_WITHOUT_TIME_ZONE -> value -> (int) ((Long) value / THOUSAND);
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> {
        long unit = unitMicros(type);
        yield value -> {
          long micros = Math.floorDiv((Long) value, unit) * unit;
          return TimestampData.fromEpochMillis(
              Math.floorDiv(micros, THOUSAND), Math.floorMod(micros, THOUSAND) * THOUSAND);
        };
      }
      case ROW -> {
        FlinkValues struct = new FlinkValues((RowType) type, path + ".");
        yield value -> struct.row((Object[]) value);
      }
      case ARRAY -> {
        Converter element = of(inner.get(0), path);
        yield value ->
            new GenericArrayData(Stream.of((Object[]) value).map(element::convert).toArray());
      }
      case MAP -> map(of(inner.get(0), path), of(inner.get(1), path));
      case MULTISET -> map(of(inner.get(0), path), of(new IntType(false), path));
      default -> value -> value;
    };
  }

  private static UnaryOperator<Object> map(Converter key, Converter item) {
    return value -> {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (Object entry : (Object[]) value) {
        Object[] pair = (Object[]) entry;
        entries.put(key.convert(pair[0]), item.convert(pair[1]));
      }
      return new GenericMapData(entries);
    };
  }
}
