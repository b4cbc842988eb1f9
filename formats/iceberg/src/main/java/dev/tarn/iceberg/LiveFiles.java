package dev.tarn.iceberg;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.DataFile;
import dev.tarn.format.Limitation;
import dev.tarn.format.Partition;
import dev.tarn.layout.PartitionField;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Field;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.DeleteFileSet;
import org.jspecify.annotations.Nullable;

/** The data files of a snapshot, in Tarn's terms and as the manifests name them. */
final class LiveFiles {
  /** A data file with its manifest entry, and the deletes that apply to it. */
  record Live(
      DataFile file,
      org.apache.iceberg.DataFile stored,
      List<DeleteFile> deletes,
      boolean inReach) {}

  private final List<Live> all;
  private final List<DataFile> files;
  private @Nullable Map<Location, List<Live>> byLocation;

  /** Reads the manifests, with the statistics of some fields. */
  LiveFiles(
      Table table,
      org.apache.iceberg.@Nullable Snapshot snapshot,
      org.apache.iceberg.Schema schema,
      TablePaths paths,
      Map<ColumnPath, Field> leaves) {
    all =
        snapshot == null
            ? new ArrayList<>()
            : scan(table, snapshot.snapshotId(), schema, paths, leaves);
    all.sort(
        Comparator.comparingLong(
                (Live live) -> Objects.requireNonNullElse(live.stored().fileSequenceNumber(), 0L))
            .thenComparing(live -> live.file().location().path()));
    files = all.stream().map(Live::file).toList();
  }

  private static List<Live> scan(
      Table table,
      long snapshotId,
      org.apache.iceberg.Schema schema,
      TablePaths paths,
      Map<ColumnPath, Field> leaves) {
    Map<Integer, List<PartitionField>> specs = new HashMap<>();
    table.specs().forEach((id, spec) -> specs.put(id, Partitions.fields(spec, schema)));
    List<Live> found = new ArrayList<>();
    Map<Partition, Partition> partitions = new HashMap<>();
    TableScan scan = table.newScan().useSnapshot(snapshotId);
    try (CloseableIterable<FileScanTask> tasks =
        (leaves.isEmpty() ? scan : scan.includeColumnStats()).planFiles()) {
      for (FileScanTask task : tasks) {
        org.apache.iceberg.DataFile file = task.file();
        List<DeleteFile> deletes =
            task.deletes().stream().filter(delete -> Deletes.mayName(delete, file)).toList();
        Optional<Location> location = paths.locate(file.location());
        found.add(
            new Live(
                new DataFile(
                    location.orElseGet(() -> paths.standIn(file.location())),
                    file.recordCount(),
                    file.fileSizeInBytes(),
                    partitions.computeIfAbsent(
                        Partitions.read(requireNonNull(specs.get(file.specId())), file.partition()),
                        first -> first),
                    FileMetrics.read(file, leaves, schema),
                    Deletes.pending(file, deletes)),
                file.copyWithoutStats(),
                deletes,
                location.isPresent()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return found;
  }

  List<DataFile> files() {
    return files;
  }

  /** What keeps Tarn from reading these files. */
  List<Limitation> limitations() {
    Set<FileFormat> formats = EnumSet.noneOf(FileFormat.class);
    for (Live live : all) {
      formats.add(live.stored().format());
      live.deletes().forEach(delete -> formats.add(delete.format()));
    }
    formats.removeAll(EnumSet.of(FileFormat.PARQUET, FileFormat.PUFFIN));
    List<String> features = new ArrayList<>();
    formats.forEach(format -> features.add(format + " files, which are not Parquet"));
    if (!all.stream().allMatch(Live::inReach)) {
      features.add(
          "data files on another disk, bucket or host, or outside the folder that it was copied to");
    }
    return features.stream()
        .map(feature -> new Limitation(feature, Limitation.Blocks.READING))
        .toList();
  }

  /** More than one when the file was added twice. */
  synchronized List<Live> copiesAt(Location location) {
    if (byLocation == null) {
      byLocation = all.stream().collect(groupingBy(live -> live.file().location()));
    }
    return byLocation.getOrDefault(location, List.of());
  }

  /** The entries of files in their order. A file that is named twice gets its two entries. */
  List<Live> find(List<DataFile> wanted) {
    Map<Location, List<Live>> unused = new HashMap<>();
    List<Live> found = new ArrayList<>();
    for (DataFile file : wanted) {
      List<Live> copies =
          unused.computeIfAbsent(file.location(), location -> new ArrayList<>(copiesAt(location)));
      Live live =
          Stream.concat(copies.stream(), copiesAt(file.location()).stream())
              .filter(copy -> copy.file().pending().equals(file.pending()))
              .findFirst()
              .orElseThrow(() -> new IllegalArgumentException(file.location() + " is not live"));
      copies.remove(live);
      found.add(live);
    }
    return found;
  }

  /** The manifest entries of files that a commit removes. */
  List<org.apache.iceberg.DataFile> entriesOf(List<DataFile> removed) {
    Map<Location, Long> counts =
        removed.stream().collect(groupingBy(DataFile::location, Collectors.counting()));
    List<org.apache.iceberg.DataFile> entries = new ArrayList<>();
    counts.forEach(
        (location, count) -> {
          // Iceberg removes by path, which would take every copy of a file that was added twice.
          List<Live> copies = copiesAt(location);
          if (copies.size() != count) {
            throw new TarnException(
                ErrorCode.CONFLICT,
                "the table lists %s %d times, not %d. Nothing was changed; run the command again, or rewrite the whole table."
                    .formatted(location, copies.size(), count));
          }
          copies.forEach(copy -> entries.add(copy.stored()));
        });
    return entries;
  }

  /** The deletes that still apply to some file once others are removed. */
  DeleteFileSet deletesWithout(List<DataFile> removed) {
    Set<Location> gone = removed.stream().map(DataFile::location).collect(Collectors.toSet());
    DeleteFileSet needed = DeleteFileSet.create();
    all.stream()
        .filter(live -> !gone.contains(live.file().location()))
        .forEach(live -> needed.addAll(live.deletes()));
    return needed;
  }
}
