package dev.tarn.hudi;

import static java.util.stream.Collectors.toSet;

import dev.tarn.core.Location;
import dev.tarn.format.Change;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hudi.avro.model.HoodieMetadataRecord;

/** Gathers what one write adds to each index of the metadata table. */
final class IndexEntries {
  private IndexEntries() {}

  static Map<String, List<HoodieMetadataRecord>> of(
      HudiSnapshot base, Operation operation, Change change, List<StoredFile> added, String instant)
      throws IOException {
    TableFolder table = base.table();
    Map<String, List<HoodieMetadataRecord>> entries = new HashMap<>();
    entries.put(MetadataTable.FILES, MetadataTable.fileRecords(added, false));
    if (!base.config().hasIndex(MetadataTable.COLUMN_STATS)) {
      return entries;
    }
    StatsRecords stats =
        new StatsRecords(
            base.definition(),
            StatsIndex.read(table, base.config()),
            change.ordering(),
            instant,
            operation == Operation.OVERWRITE || change.removed().isEmpty());
    Map<String, List<DataFile>> byPartition = new HashMap<>();
    List<HoodieMetadataRecord> ofFiles = new ArrayList<>();
    for (DataFile file : change.added()) {
      String partition = table.partitionOf(file.location());
      byPartition.computeIfAbsent(partition, path -> new ArrayList<>()).add(file);
      ofFiles.addAll(stats.ofFile(partition, file));
    }
    entries.put(MetadataTable.COLUMN_STATS, ofFiles);
    // Rows that only move stay within their partition's bounds.
    if (base.config().hasIndex(MetadataTable.PARTITION_STATS) && operation != Operation.OPTIMIZE) {
      boolean restate = operation != Operation.OVERWRITE && restatesPartitions(base);
      if (restate) {
        Set<Location> removed = change.removed().stream().map(DataFile::location).collect(toSet());
        for (DataFile file : base.files()) {
          List<DataFile> partition = byPartition.get(table.partitionOf(file.location()));
          if (partition != null && !removed.contains(file.location())) {
            partition.add(file);
          }
        }
      }
      List<HoodieMetadataRecord> ofPartitions = new ArrayList<>();
      byPartition.forEach(
          (partition, files) ->
              ofPartitions.addAll(
                  stats.ofPartition(
                      partition, files, restate || operation == Operation.OVERWRITE)));
      entries.put(MetadataTable.PARTITION_STATS, ofPartitions);
    }
    return entries;
  }

  /** The entries for new columns. Without them Spark skips the old files on {@code is null}. */
  static Map<String, List<HoodieMetadataRecord>> ofNewColumns(
      HudiSnapshot base, TableDefinition next) throws IOException {
    Schema before = base.definition().schema();
    Predicate<ColumnPath> added =
        path ->
            !StatsIndex.META_COLUMNS.contains(path.names().get(0)) && before.find(path).isEmpty();
    List<HoodieMetadataRecord> entries = new ArrayList<>();
    if (base.config().hasIndex(MetadataTable.COLUMN_STATS)
        && next.schema().leaves().keySet().stream().anyMatch(added)) {
      StatsRecords stats =
          new StatsRecords(
              next, StatsIndex.read(base.table(), base.config()), Ordering.NONE, "", false);
      for (DataFile file : base.files()) {
        // A log file's rows are not counted, and any number above zero keeps it from being skipped.
        base.live()
            .sliceOf(file)
            .files()
            .forEach(
                stored ->
                    entries.addAll(
                        stats.ofMissing(stored, stored.name().isLog() ? 1 : file.rows(), added)));
      }
    }
    return Map.of(
        MetadataTable.FILES,
        MetadataTable.fileRecords(List.of(), false),
        MetadataTable.COLUMN_STATS,
        entries);
  }

  /** Hudi cannot widen a stored bound with one of another type, so such entries are made anew. */
  static boolean restatesPartitions(HudiSnapshot base) throws IOException {
    String created = base.config().get(TableConfig.CREATE_SCHEMA);
    if (created.isEmpty() || !StatsIndex.read(base.table(), base.config()).typed()) {
      return true;
    }
    Map<ColumnPath, Field> now = base.definition().schema().leaves();
    Map<ColumnPath, Field> first =
        new Schema(AvroSchemas.columns(AvroSchemas.parse(created))).leaves();
    return now.entrySet().stream()
        .anyMatch(
            leaf ->
                !first.containsKey(leaf.getKey())
                    || !first.get(leaf.getKey()).type().equals(leaf.getValue().type()));
  }
}
