package dev.tarn.hudi;

import static java.util.Objects.requireNonNull;

import dev.tarn.format.ColumnStats;
import dev.tarn.format.SparkCalendar;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Value;
import java.io.IOException;
import java.io.Serializable;
import java.util.AbstractMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hudi.avro.model.HoodieMetadataColumnStats;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.ParquetUtils;
import org.apache.hudi.metadata.HoodieIndexVersion;
import org.apache.hudi.stats.HoodieColumnRangeMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of a version's base files, read when they are first asked for: from the index
 * column by column, or from the footer of a file that the index lacks.
 */
final class StoredStats {
  /** With so few files, opening the index again costs more than reading every column at once. */
  private static final int FEW_FILES = 500;

  private final HudiSnapshot snapshot;
  private final Map<ColumnPath, Field> leaves;
  private final Map<String, ColumnPath> paths;
  private final Map<String, Map<String, HoodieMetadataColumnStats>> byColumn = new HashMap<>();
  private final Map<String, Long> rowsByFile = new HashMap<>();

  StoredStats(HudiSnapshot snapshot, MetadataReader reader, int files) {
    this.snapshot = snapshot;
    this.leaves = snapshot.definition().schema().leaves();
    this.paths = StatsIndex.paths(snapshot.definition().schema());
    if (files > 0 && !paths.isEmpty()) {
      byColumn.putAll(
          reader.stats(
              paths.keySet().stream().limit(files > FEW_FILES ? 1 : paths.size()).toList()));
    }
    // The entry that says that a file lacks a later column may count no values.
    byColumn
        .values()
        .forEach(
            column ->
                column.forEach(
                    (file, entry) -> rowsByFile.merge(file, entry.getValueCount(), Math::max)));
    rowsByFile.values().removeIf(rows -> rows <= 0);
  }

  /** Null unless the index counts rows in the file. */
  @Nullable Long rows(StoredFile file) {
    return rowsByFile.get(file.name().text());
  }

  Map<ColumnPath, ColumnStats> of(StoredFile file, long rows) {
    return new OfFile(file, rows);
  }

  private synchronized Map<String, HoodieMetadataColumnStats> indexed(String column) {
    if (!byColumn.containsKey(column)) {
      byColumn.putAll(
          snapshot
              .table()
              .reading(
                  () -> {
                    try (MetadataReader reader = new MetadataReader(snapshot)) {
                      return reader.stats(List.of(column));
                    }
                  }));
    }
    return requireNonNull(byColumn.get(column));
  }

  private Map<String, HoodieColumnRangeMetadata<?>> fromFooter(StoredFile file) throws IOException {
    TableFolder table = snapshot.table();
    Map<String, HoodieColumnRangeMetadata<?>> ranges = new HashMap<>();
    try (ParquetColumns parquet = new ParquetColumns(table, file)) {
      new ParquetUtils()
          .readColumnStatsFromMetadata(
              parquet.footer(),
              file.name().text(),
              Option.of(List.copyOf(paths.keySet())),
              HoodieIndexVersion.V2)
          .forEach(range -> ranges.put(range.getColumnName(), range));
    } catch (IllegalArgumentException | UnsupportedOperationException e) {
      // The library has no statistics for some Parquet types.
    }
    return ranges;
  }

  /** Leaves out what the library is known to get wrong when it reads statistics from a footer. */
  static ColumnStats trusted(ColumnStats stored, long rows, DataType type, boolean measuredByTarn) {
    Long nulls = stored.nulls();
    if (nulls == null || nulls < 0) {
      return ColumnStats.UNKNOWN;
    }
    if (nulls == rows) {
      // It counts every value as null in a column that has no statistics.
      return measuredByTarn ? new ColumnStats(null, null, nulls, 0L) : ColumnStats.UNKNOWN;
    }
    if (!measuredByTarn && SparkCalendar.isOld(stored.min(), type)) {
      // These are the file's own numbers, which may be of another calendar than its rows are read
      // in.
      return new ColumnStats(
          null, SparkCalendar.isOld(stored.max(), type) ? null : stored.max(), nulls, null);
    }
    if (stored.min() instanceof Value.Real min && stored.max() instanceof Value.Real max) {
      // It records a row group that holds a NaN as running from 0 to 0.
      boolean suspect =
          measuredByTarn
              ? min.value() == 0 && max.value() == 0
              : min.value() <= 0 && max.value() >= 0;
      if (suspect || Double.isNaN(min.value())) {
        return new ColumnStats(null, null, nulls, null);
      }
      return !(max.value() < Double.POSITIVE_INFINITY)
          ? new ColumnStats(min, null, nulls, null)
          : new ColumnStats(min, max, nulls, 0L);
    }
    return measuredByTarn || type.isFloating() ? stored : StoredValues.orderProof(stored);
  }

  private final class OfFile extends AbstractMap<ColumnPath, ColumnStats> implements Serializable {
    private static final long serialVersionUID = 1L;

    private final transient StoredFile file;
    private final long rows;
    private transient @Nullable Map<String, HoodieColumnRangeMetadata<?>> footer;

    OfFile(StoredFile file, long rows) {
      this.file = file;
      this.rows = rows;
    }

    @Override
    public @Nullable ColumnStats get(Object key) {
      if (!(key instanceof ColumnPath path) || !leaves.containsKey(path)) {
        return null;
      }
      HoodieColumnRangeMetadata<?> range = range(String.join(".", path.names()));
      if (range == null) {
        return null;
      }
      DataType type = requireNonNull(leaves.get(path)).type();
      ColumnStats stored =
          new ColumnStats(
              StoredValues.read(range.getMinValue(), type),
              StoredValues.read(range.getMaxValue(), type),
              range.getNullCount(),
              null);
      // Null counts hold only in an entry that has counted every row.
      return range.getValueCount() == rows
          ? trusted(stored, rows, type, file.name().isTarns())
          : ColumnStats.UNKNOWN;
    }

    @Override
    public ColumnStats getOrDefault(Object key, ColumnStats otherwise) {
      ColumnStats found = get(key);
      return found == null ? otherwise : found;
    }

    private synchronized @Nullable HoodieColumnRangeMetadata<?> range(String column) {
      if (rows(file) != null) {
        HoodieMetadataColumnStats entry = indexed(column).get(file.name().text());
        return entry == null ? null : HoodieColumnRangeMetadata.fromColumnStats(entry);
      }
      if (footer == null) {
        footer = snapshot.table().reading(() -> fromFooter(file));
      }
      return footer.get(column);
    }

    @Override
    public Set<Map.Entry<ColumnPath, ColumnStats>> entrySet() {
      Map<ColumnPath, ColumnStats> all = new HashMap<>();
      leaves.keySet().forEach(path -> all.computeIfAbsent(path, this::get));
      return all.entrySet();
    }

    private Object writeReplace() {
      return new HashMap<>(this);
    }
  }
}
