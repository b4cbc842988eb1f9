package dev.tarn.engine.query;

import dev.tarn.engine.sql.Sql;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import java.sql.Array;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.StringJoiner;
import org.duckdb.DuckDBStruct;
import org.jspecify.annotations.Nullable;

/**
 * Takes values out of DuckDB as numbers, texts, bytes and arrays alone. The driver's own dates and
 * times pass through the JVM's zone and calendar where they are nested.
 */
public final class PlainValues {
  private static final int VALUE_BYTES = 24;

  private PlainValues() {}

  /** The plain form of an expression as a type, which may be wider or have fewer fields. */
  public static String sql(String value, DataType type) {
    return sql(value, type, 0);
  }

  private static String sql(String value, DataType type, int depth) {
    String item = "item" + depth;
    if (type instanceof DataType.Struct struct) {
      StringJoiner fields = new StringJoiner(", ", "struct_pack(", ")");
      int position = 0;
      for (Field field : struct.fields()) {
        String inner = "struct_extract(" + value + ", " + Sql.text(field.name()) + ")";
        fields.add("f" + position++ + " := " + sql(inner, field.type(), depth));
      }
      return "CASE WHEN " + value + " IS NOT NULL THEN " + fields + " END";
    } else if (type instanceof DataType.ListOf list) {
      return "list_transform(%s, lambda %s: %s)"
          .formatted(value, item, sql(item, list.element().type(), depth + 1));
    } else if (type instanceof DataType.MapOf map) {
      DataType entry = new DataType.Struct(map.children());
      return sql("map_entries(" + value + ")", DataType.ListOf.of(entry), depth);
    } else if (type == DataType.Primitive.DATE) {
      return "CAST(" + Sql.readable(value, type) + " AS INTEGER)";
    }
    return type.isTimestamp() || type instanceof DataType.Time
        ? Sql.readable(value, type)
        : Sql.cast(value, type);
  }

  /** The first columns of the current row of a query over {@link #sql}. */
  public static @Nullable Object[] read(ResultSet row, int columns) throws SQLException {
    @Nullable Object[] values = new Object[columns];
    for (int i = 0; i < columns; i++) {
      values[i] = plain(row.getObject(i + 1));
    }
    return values;
  }

  private static @Nullable Object plain(@Nullable Object value) throws SQLException {
    if (value == null || value instanceof Number || value instanceof String) {
      return value;
    } else if (value instanceof Blob blob) {
      return blob.length() == 0 ? new byte[0] : blob.getBytes(1, (int) blob.length());
    } else if (value instanceof Array || value instanceof DuckDBStruct) {
      Object[] items =
          value instanceof Array array
              ? (Object[]) array.getArray()
              : ((DuckDBStruct) value).getAttributes();
      @Nullable Object[] result = new Object[items.length];
      for (int i = 0; i < items.length; i++) {
        result[i] = plain(items[i]);
      }
      return result;
    }
    return value;
  }

  /** Roughly the bytes of heap that a value takes. */
  public static long weight(@Nullable Object value) {
    long bytes = VALUE_BYTES;
    if (value instanceof Object[] items) {
      for (Object item : items) {
        bytes += weight(item);
      }
    }
    return bytes
        + (value instanceof String text
            ? text.length()
            : value instanceof byte[] raw ? raw.length : 0);
  }
}
