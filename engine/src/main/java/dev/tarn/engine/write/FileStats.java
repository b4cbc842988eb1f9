package dev.tarn.engine.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.format.ColumnStats;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;

/** Works out the exact statistics of a file that was just written. */
final class FileStats {
  private static final int MAX_TEXT_BOUND = 64;

  private final Map<List<String>, ColumnPath> byStoredPath = new HashMap<>();
  private final Map<ColumnPath, Field> leaves;

  FileStats(Schema schema) {
    leaves = schema.leaves();
    Iterator<ColumnPath> stored =
        schema.map(field -> field.renamed(field.storedName())).leaves().keySet().iterator();
    leaves.keySet().forEach(path -> byStoredPath.put(stored.next().names(), path));
  }

  Map<ColumnPath, ColumnStats> of(Database database, Path file, Footer footer) {
    return of(database, file, footer, type -> true);
  }

  /** Other writers' bounds do not tell whether there is a NaN. */
  Map<ColumnPath, ColumnStats> ofForeign(Database database, Path file, Footer footer) {
    return of(database, file, footer, type -> !type.isFloating());
  }

  private Map<ColumnPath, ColumnStats> of(
      Database database, Path file, Footer footer, Predicate<DataType> trusted) {
    Map<List<String>, List<ColumnMetaData>> chunks = new HashMap<>();
    for (RowGroup group : footer.rowGroups()) {
      for (ColumnChunk chunk : group.getColumns()) {
        chunks
            .computeIfAbsent(chunk.getMeta_data().getPath_in_schema(), path -> new ArrayList<>())
            .add(chunk.getMeta_data());
      }
    }
    Map<ColumnPath, ColumnStats> stats = new HashMap<>();
    chunks.forEach(
        (stored, column) -> {
          ColumnPath path = byStoredPath.get(stored);
          if (path != null) {
            DataType type = requireNonNull(leaves.get(path)).type();
            stats.put(
                path,
                Optional.of(type)
                    .filter(trusted)
                    .flatMap(same -> fromFooter(column, type))
                    .orElseGet(() -> fromRows(database, file, stored, type)));
          }
        });
    return stats;
  }

  /** Empty when a row group has values but no bounds, as with NaN, infinity and some long texts. */
  private static Optional<ColumnStats> fromFooter(List<ColumnMetaData> chunks, DataType type) {
    Value min = null;
    Value max = null;
    long nulls = 0;
    for (ColumnMetaData chunk : chunks) {
      Statistics stats = chunk.getStatistics();
      if (stats == null || !stats.isSetNull_count()) {
        return Optional.empty();
      }
      nulls += stats.getNull_count();
      if (stats.getNull_count() < chunk.getNum_values()) {
        if (!stats.isSetMin_value() || !stats.isSetMax_value()) {
          return Optional.empty();
        }
        Value low = decode(stats.getMin_value(), chunk.getType(), type);
        Value high = decode(stats.getMax_value(), chunk.getType(), type);
        min = min == null || low.compareTo(min) < 0 ? low : min;
        max = max == null || high.compareTo(max) > 0 ? high : max;
      }
    }
    return Optional.of(new ColumnStats(min, max, nulls, type.isFloating() ? 0L : null));
  }

  private static Value decode(byte[] bytes, Type physical, DataType type) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (physical == Type.INT32 || physical == Type.INT64) {
      long number = physical == Type.INT32 ? buffer.getInt() : buffer.getLong();
      return type instanceof DataType.Decimal decimal
          ? new Value.Decimal(BigDecimal.valueOf(number, decimal.scale()))
          : new Value.Int(number);
    } else if (type instanceof DataType.Decimal decimal) {
      return new Value.Decimal(new BigDecimal(new BigInteger(bytes), decimal.scale()));
    } else if (type.isFloating()) {
      return new Value.Real(physical == Type.FLOAT ? buffer.getFloat() : buffer.getDouble());
    } else if (type == Primitive.BOOLEAN) {
      return new Value.Bool(bytes[0] != 0);
    }
    return type == Primitive.STRING
        ? new Value.Text(new String(bytes, UTF_8))
        : Value.Bytes.of(bytes);
  }

  private static ColumnStats fromRows(
      Database database, Path file, List<String> stored, DataType type) {
    String column = stored.stream().map(Sql::name).collect(joining(".", "stored.", ""));
    String nan = type.isFloating() ? "isnan(v)" : "false";
    String sql =
        "SELECT %s, %s, count(*) - count(v), count(*) FILTER (%s) FROM (SELECT %s AS v FROM read_parquet(%s, hive_partitioning = false) stored)"
            .formatted(
                Sql.readable("min(v) FILTER (NOT " + nan + ")", type),
                Sql.readable("max(v) FILTER (NOT " + nan + ")", type),
                nan,
                column,
                Sql.file(file.toString()));
    return database
        .query(
            sql,
            row ->
                type.isBytes()
                    ? new ColumnStats(null, null, row.getLong(3), null)
                    : new ColumnStats(
                        Sql.value(row, 1, type),
                        Sql.value(row, 2, type),
                        row.getLong(3),
                        type.isFloating() ? row.getLong(4) : null))
        .get(0)
        .shortened(MAX_TEXT_BOUND);
  }
}
