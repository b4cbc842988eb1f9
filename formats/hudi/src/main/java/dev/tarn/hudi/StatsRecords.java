package dev.tarn.hudi;

import static java.util.Objects.requireNonNull;

import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.hudi.avro.model.HoodieMetadataColumnStats;
import org.apache.hudi.avro.model.HoodieMetadataRecord;
import org.apache.hudi.common.util.hash.ColumnIndexID;
import org.apache.hudi.common.util.hash.FileIndexID;
import org.apache.hudi.common.util.hash.PartitionIndexID;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.jspecify.annotations.Nullable;

/**
 * Makes the metadata table's entries from the statistics that the engine measured. The library
 * would read them from footers, where it takes a column with a NaN to run from 0 to 0.
 */
final class StatsRecords {
  static final int SHORT_TEXT = 32;

  private record Column(String name, ColumnPath path, DataType type, boolean inLayout, String id) {}

  private final List<Column> columns = new ArrayList<>();
  private final String instant;
  private final boolean onlyNewRows;
  private final boolean typed;

  StatsRecords(
      TableDefinition definition,
      StatsIndex index,
      Ordering ordering,
      String instant,
      boolean onlyNewRows) {
    this.instant = instant;
    this.onlyNewRows = onlyNewRows;
    this.typed = index.typed();
    List<String> layout = new ArrayList<>(StatsIndex.layoutColumns(definition));
    layout.addAll(ordering.columns());
    Schema schema =
        definition
            .schema()
            .plus(
                StatsIndex.META_COLUMNS.stream()
                    .map(name -> Field.of(name, DataType.Primitive.STRING))
                    .toList());
    Map<String, ColumnPath> paths = StatsIndex.paths(schema);
    Map<ColumnPath, Field> leaves = schema.leaves();
    // Without a definition, as in version 6, readers take any column to be indexed.
    List<String> others =
        index.columns().isEmpty()
            ? List.copyOf(paths.keySet())
            : StatsIndex.of(definition).columns();
    for (String name : index.plus(others).plus(layout).columns()) {
      ColumnPath path = paths.get(name);
      if (path != null
          && (typed || StoredValues.fitsUntyped(requireNonNull(leaves.get(path)).type()))) {
        columns.add(
            new Column(
                name,
                path,
                requireNonNull(leaves.get(path)).type(),
                layout.contains(name) || StatsIndex.META_COLUMNS.contains(name),
                new ColumnIndexID(name).asBase64EncodedString()));
      }
    }
  }

  List<HoodieMetadataRecord> ofFile(String partition, DataFile file) {
    return columns.stream()
        .map(
            column ->
                ofColumn(
                    partition,
                    file.location().name(),
                    column,
                    stats(partition, file, column),
                    file.rows()))
        .toList();
  }

  /**
   * The entries of a partition.
   *
   * @param whole whether these are all of its files; otherwise the entries widen the stored ones
   */
  List<HoodieMetadataRecord> ofPartition(String partition, List<DataFile> files, boolean whole) {
    String place = partitionId(partition);
    List<HoodieMetadataRecord> records = new ArrayList<>();
    for (Column column : columns) {
      List<ColumnStats> all = files.stream().map(file -> stats(partition, file, column)).toList();
      ColumnStats merged =
          new ColumnStats(
              all.stream()
                  .map(ColumnStats::min)
                  .filter(Objects::nonNull)
                  .min(Value::compareTo)
                  .orElse(null),
              all.stream()
                  .map(ColumnStats::max)
                  .filter(Objects::nonNull)
                  .max(Value::compareTo)
                  .orElse(null),
              all.stream()
                  .map(ColumnStats::nulls)
                  .filter(Objects::nonNull)
                  .mapToLong(Long::longValue)
                  .sum(),
              null);
      if (merged.min() != null) {
        merged = bounded(StoredValues.orderProof(merged), column.type());
      }
      HoodieMetadataColumnStats entry =
          entry(partition, column, merged, files.stream().mapToLong(DataFile::rows).sum());
      entry.setIsTightBound(whole);
      records.add(record(column.id() + place, MetadataPartitionType.PARTITION_STATS, entry));
    }
    return records;
  }

  /** What to store: no bounds only if there is no value, and infinity above a NaN. */
  private ColumnStats stats(String partition, DataFile file, Column column) {
    ColumnStats stats = measured(partition, file, column);
    if (file.pending().isEmpty()
        && (file.rows() == 0 || Objects.equals(stats.nulls(), file.rows()))) {
      return new ColumnStats(null, null, file.rows(), null);
    }
    if (column.type().isFloating() && !Objects.equals(stats.nans(), 0L)) {
      stats = new ColumnStats(stats.min(), null, stats.nulls(), null);
    }
    return bounded(column.inLayout() ? stats : stats.shortened(SHORT_TEXT), column.type());
  }

  private ColumnStats measured(String partition, DataFile file, Column column) {
    return switch (column.name()) {
      case AvroSchemas.PARTITION_PATH -> texts(partition, partition);
      case AvroSchemas.COMMIT_TIME ->
          FileName.of(file.location()).instant().equals(instant)
              ? texts(onlyNewRows ? instant : "", instant)
              : new ColumnStats(null, null, 0L, null);
      case AvroSchemas.RECORD_KEY -> new ColumnStats(null, null, 0L, null);
      default -> file.statsOf(column.path());
    };
  }

  private static ColumnStats texts(String min, String max) {
    return new ColumnStats(new Value.Text(min), new Value.Text(max), 0L, null);
  }

  private static ColumnStats bounded(ColumnStats stats, DataType type) {
    if (stats.min() != null && stats.max() != null) {
      return stats;
    }
    ColumnStats widest = StoredValues.widest(type);
    return new ColumnStats(
        stats.min() == null ? widest.min() : stats.min(),
        stats.max() == null ? widest.max() : stats.max(),
        stats.nulls(),
        null);
  }

  private HoodieMetadataColumnStats entry(
      String owner, Column column, ColumnStats stats, long rows) {
    HoodieMetadataColumnStats entry = new HoodieMetadataColumnStats();
    entry.setFileName(owner);
    entry.setColumnName(column.name());
    entry.setMinValue(wrap(stats.min(), column.type()));
    entry.setMaxValue(wrap(stats.max(), column.type()));
    entry.setValueType(typed ? StoredValues.typeInfo(column.type()) : null);
    entry.setValueCount(rows);
    entry.setNullCount(stats.nulls());
    entry.setTotalSize(0L);
    entry.setTotalUncompressedSize(0L);
    return entry;
  }

  private @Nullable Object wrap(@Nullable Value bound, DataType type) {
    if (bound == null) {
      return null;
    }
    return typed ? StoredValues.wrap(bound, type) : StoredValues.wrapUntyped(bound, type);
  }

  /** The entries that say that a file holds only nulls in columns that were added after it. */
  List<HoodieMetadataRecord> ofMissing(StoredFile file, long rows, Predicate<ColumnPath> added) {
    ColumnStats nulls = new ColumnStats(null, null, rows, null);
    return columns.stream()
        .filter(column -> added.test(column.path()))
        .map(column -> ofColumn(file.partition(), file.name().text(), column, nulls, rows))
        .toList();
  }

  private HoodieMetadataRecord ofColumn(
      String partition, String name, Column column, ColumnStats stats, long rows) {
    return record(
        column.id() + fileId(partition, name),
        MetadataPartitionType.COLUMN_STATS,
        entry(name, column, stats, rows));
  }

  /** The entries that take a deleted file's statistics out of the index. */
  static List<HoodieMetadataRecord> forget(StoredFile file, Collection<String> columns) {
    String place = fileId(file.partition(), file.name().text());
    return columns.stream()
        .map(column -> Entries.gone(new ColumnIndexID(column).asBase64EncodedString() + place))
        .toList();
  }

  static String fileId(String partition, String name) {
    return partitionId(partition) + new FileIndexID(name).asBase64EncodedString();
  }

  private static String partitionId(String partition) {
    return new PartitionIndexID(MetadataTable.partitionKey(partition)).asBase64EncodedString();
  }

  private static HoodieMetadataRecord record(
      String key, MetadataPartitionType type, HoodieMetadataColumnStats entry) {
    return new HoodieMetadataRecord(key, type.getRecordType(), null, null, entry, null, null);
  }
}
