package dev.tarn.iceberg;

import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Field;
import dev.tarn.schema.Value;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.BinaryUtil;
import org.jspecify.annotations.Nullable;

/** Converts between a file's statistics and the metrics in its manifest entry. */
final class FileMetrics {
  private record Column(ColumnPath path, Field field, Type type, MetricsModes.MetricsMode mode) {}

  private final List<Column> columns = new ArrayList<>();

  /** Follows the table's metrics modes. A layout column that has none of its own keeps all. */
  FileMetrics(TableMetadata metadata, TableDefinition definition, Ordering ordering) {
    org.apache.iceberg.Schema schema = metadata.schema();
    Map<String, String> modes = new HashMap<>(metadata.properties());
    Stream.concat(Definitions.layoutColumns(definition).stream(), ordering.columns().stream())
        .forEach(column -> modes.putIfAbsent(Definitions.metricsProperty(column), "full"));
    MetricsConfig config = MetricsConfig.from(modes, schema, metadata.sortOrder());
    definition
        .schema()
        .leaves()
        .forEach(
            (path, field) -> {
              MetricsModes.MetricsMode mode = config.columnMode(schema.findColumnName(field.id()));
              if (!(mode instanceof MetricsModes.None)) {
                columns.add(new Column(path, field, schema.findType(field.id()), mode));
              }
            });
  }

  Metrics write(DataFile file) {
    Map<Integer, Long> values = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, Long> nans = new HashMap<>();
    Map<Integer, ByteBuffer> lower = new HashMap<>();
    Map<Integer, ByteBuffer> upper = new HashMap<>();
    for (Column column : columns) {
      int id = column.field().id();
      ColumnStats stats = file.statsOf(column.path());
      values.put(id, file.rows());
      if (stats.nulls() != null) {
        nulls.put(id, stats.nulls());
      }
      if (stats.nans() != null && column.field().type().isFloating()) {
        nans.put(id, stats.nans());
      }
      if (column.mode() instanceof MetricsModes.Counts || !hasBounds(column.type())) {
        continue;
      }
      if (column.mode() instanceof MetricsModes.Truncate truncate
          && column.type().typeId() != Type.TypeID.FIXED) {
        stats = shortened(stats, truncate.length());
      }
      // Iceberg orders -0.0 before 0.0, and a zero bound may stand for either.
      if (stats.min() != null) {
        lower.put(id, encode(column.type(), stats.min(), -0.0));
      }
      if (stats.max() != null) {
        upper.put(id, encode(column.type(), stats.max(), 0.0));
      }
    }
    return new Metrics(file.rows(), null, values, nulls, nans, lower, upper);
  }

  private static ColumnStats shortened(ColumnStats stats, int length) {
    if (stats.min() instanceof Value.Bytes min && stats.max() instanceof Value.Bytes max) {
      return new ColumnStats(
          Values.read(BinaryUtil.truncateBinaryMin(ByteBuffer.wrap(min.toArray()), length)),
          Values.read(BinaryUtil.truncateBinaryMax(ByteBuffer.wrap(max.toArray()), length)),
          stats.nulls(),
          stats.nans());
    }
    return stats.shortened(length);
  }

  private static ByteBuffer encode(Type type, Value bound, double zero) {
    Value widened =
        bound instanceof Value.Real real && real.value() == 0 ? new Value.Real(zero) : bound;
    return Conversions.toByteBuffer(type, Values.write(type, widened));
  }

  static Map<ColumnPath, ColumnStats> read(
      org.apache.iceberg.DataFile file,
      Map<ColumnPath, Field> leaves,
      org.apache.iceberg.Schema schema) {
    if (leaves.isEmpty()) {
      return Map.of();
    }
    Map<ColumnPath, ColumnStats> found = new HashMap<>();
    leaves.forEach(
        (path, field) -> {
          int id = field.id();
          Type type = schema.findType(id);
          Value min = decode(type, get(file.lowerBounds(), id));
          Value max = decode(type, get(file.upperBounds(), id));
          // Early writers let a NaN into the bounds, after which neither can be trusted.
          boolean sound = !isNan(min) && !isNan(max);
          ColumnStats stats =
              new ColumnStats(
                  sound ? min : null,
                  sound ? max : null,
                  get(file.nullValueCounts(), id),
                  get(file.nanValueCounts(), id));
          if (!stats.equals(ColumnStats.UNKNOWN)) {
            found.put(path, stats);
          }
        });
    return found;
  }

  private static @Nullable Value decode(Type type, @Nullable ByteBuffer bound) {
    if (bound != null && type.typeId() == Type.TypeID.TIMESTAMP && bound.remaining() < Long.BYTES) {
      // The column was a date when the file was written, and Iceberg would take days for micros.
      return null;
    }
    try {
      return bound == null || !hasBounds(type)
          ? null
          : Values.read(Conversions.fromByteBuffer(type, bound));
    } catch (UncheckedIOException e) {
      // Some writers cut text inside a character.
      return null;
    }
  }

  /** Engines disagree on the order of UUIDs, so their bounds would make some skip wanted rows. */
  private static boolean hasBounds(Type type) {
    return type.typeId() != Type.TypeID.UUID;
  }

  private static boolean isNan(@Nullable Value value) {
    return value instanceof Value.Real real && Double.isNaN(real.value());
  }

  private static <T> @Nullable T get(@Nullable Map<Integer, T> metrics, int id) {
    return metrics == null ? null : metrics.get(id);
  }
}
