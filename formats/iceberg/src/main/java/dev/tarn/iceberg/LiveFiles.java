package dev.tarn.iceberg;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.DataFile;
import dev.tarn.layout.PartitionField;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Field;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/** The data files of a snapshot, in Tarn's terms and as the manifests name them. */
final class LiveFiles {
  private record Live(DataFile file, org.apache.iceberg.DataFile stored) {}

  private final List<DataFile> files;
  private final Map<Location, List<org.apache.iceberg.DataFile>> stored = new HashMap<>();
  private final boolean allParquet;

  LiveFiles(
      Table table,
      org.apache.iceberg.@Nullable Snapshot snapshot,
      org.apache.iceberg.Schema schema,
      TablePaths paths) {
    List<Live> found =
        snapshot == null ? new ArrayList<>() : scan(table, snapshot.snapshotId(), schema, paths);
    found.sort(
        Comparator.comparingLong(
                (Live live) -> Objects.requireNonNullElse(live.stored().fileSequenceNumber(), 0L))
            .thenComparing(live -> live.file().location().path()));
    for (Live live : found) {
      stored.computeIfAbsent(live.file().location(), key -> new ArrayList<>(1)).add(live.stored());
    }
    this.files = found.stream().map(Live::file).toList();
    this.allParquet = found.stream().allMatch(live -> live.stored().format() == FileFormat.PARQUET);
  }

  private static List<Live> scan(
      Table table, long snapshotId, org.apache.iceberg.Schema schema, TablePaths paths) {
    Map<ColumnPath, Field> leaves = Schemas.read(schema).leaves();
    Map<Integer, List<PartitionField>> specs = new HashMap<>();
    table.specs().forEach((id, spec) -> specs.put(id, Partitions.fields(spec, schema)));
    List<Live> found = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        table.newScan().useSnapshot(snapshotId).includeColumnStats().planFiles()) {
      for (FileScanTask task : tasks) {
        org.apache.iceberg.DataFile file = task.file();
        found.add(
            new Live(
                new DataFile(
                    paths.resolve(file.location()),
                    file.recordCount(),
                    file.fileSizeInBytes(),
                    Partitions.read(requireNonNull(specs.get(file.specId())), file.partition()),
                    FileMetrics.read(file, leaves, schema),
                    pending(file, task.deletes())),
                file.copyWithoutStats()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return found;
  }

  private static DataFile.Pending pending(
      org.apache.iceberg.DataFile file, List<DeleteFile> deletes) {
    if (deletes.isEmpty()) {
      return DataFile.Pending.NONE;
    }
    // Delete files may repeat each other's rows, so only the largest is sure.
    long deleted =
        deletes.stream()
            .filter(delete -> delete.content() == FileContent.POSITION_DELETES)
            .filter(ContentFileUtil::isFileScoped)
            .mapToLong(DeleteFile::recordCount)
            .max()
            .orElse(0);
    return new DataFile.Pending(
        deletes.stream().map(delete -> TablePaths.nameOf(delete.location())).sorted().toList(),
        Math.min(deleted, file.recordCount()));
  }

  List<DataFile> files() {
    return files;
  }

  boolean allParquet() {
    return allParquet;
  }

  /** The manifest entries of files that a commit removes. */
  List<org.apache.iceberg.DataFile> entriesOf(List<DataFile> removed) {
    Map<Location, Long> counts =
        removed.stream().collect(groupingBy(DataFile::location, Collectors.counting()));
    List<org.apache.iceberg.DataFile> entries = new ArrayList<>();
    counts.forEach(
        (location, count) -> {
          // Iceberg removes by path, which would take every copy of a file that was added twice.
          List<org.apache.iceberg.DataFile> copies = stored.getOrDefault(location, List.of());
          if (copies.size() != count) {
            throw new TarnException(
                ErrorCode.CONFLICT,
                "the table lists %s %d times, not %d. Nothing was changed; run the command again, or rewrite the whole table."
                    .formatted(location, copies.size(), count));
          }
          entries.addAll(copies);
        });
    return entries;
  }
}
