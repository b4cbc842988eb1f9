package dev.tarn.format;

import static java.util.stream.Collectors.groupingBy;

import dev.tarn.core.Location;
import dev.tarn.core.Version;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Value;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** One version of a table. It never changes, and reads its file list only when asked. */
public interface Snapshot {
  /** Empty before the first commit. */
  Optional<Version> version();

  /** The name that the table's own metadata gives it. */
  default Optional<String> name() {
    return Optional.empty();
  }

  /** Read from the table itself. The schema has stored names and ids, and no meta columns. */
  TableDefinition definition();

  /** The fields that new files are partitioned by, as the files' {@link Partition}s name them. */
  default List<PartitionField> partitionFields() {
    return definition().layout().partitions();
  }

  /** The partition fields that the table had before its current ones, oldest first. */
  default List<List<PartitionField>> pastPartitionFields() {
    return List.of();
  }

  FileShape shape();

  /** Present when the table has a bucket index. */
  default Optional<Buckets> buckets() {
    return Optional.empty();
  }

  /** Refuses partition values that the table cannot keep. */
  default void requireStorable(Partition partition) {}

  List<Limitation> limitations();

  /** The live files with the statistics that the table stores, oldest first where that is known. */
  List<DataFile> files();

  /** As {@link #files}, but faster where the statistics of all but some columns can be left out. */
  default List<DataFile> filesWithStatsOf(List<String> columns) {
    return files();
  }

  /**
   * As {@link #filesWithStatsOf}, but from metadata alone: no data file is opened, now or later.
   */
  default Listing listing(List<String> columns) {
    return new Listing(filesWithStatsOf(columns), 0);
  }

  /** Whether a commit up to this version carried the batch id. */
  boolean hasBatch(String batchId);

  /** The last {@link StreamPosition} that a commit carried. Only for the newest snapshot. */
  default long positionOf(String stream) {
    return StreamPosition.NONE;
  }

  /** Present when rows have ids that a rewrite must keep. */
  default Optional<Lineage> lineage() {
    return Optional.empty();
  }

  /** The values of fields in files that were written before the field was added. */
  default Map<ColumnPath, Value> initialDefaults() {
    return Map.of();
  }

  /** The values of columns that a load does not give. */
  default Map<ColumnPath, Value> writeDefaults() {
    return Map.of();
  }

  /** By field id, the names that a field may have in files that carry no ids. */
  default Map<Integer, List<String>> nameMapping() {
    return Map.of();
  }

  /**
   * Whether a rewrite of files that was planned on an earlier snapshot may land on this one: they
   * are live still, and have no new deletes that the rewrite would undo.
   */
  default boolean allowsRewrite(Snapshot planned, List<DataFile> inputs) {
    return holds(inputs);
  }

  /** Whether files are live, with no deletes that they did not have. */
  default boolean holds(List<DataFile> wanted) {
    if (wanted.isEmpty()) {
      return true;
    }
    Map<Location, Set<DataFile.Pending>> live =
        files().stream()
            .collect(
                groupingBy(
                    DataFile::location, Collectors.mapping(DataFile::pending, Collectors.toSet())));
    return wanted.stream()
        .allMatch(file -> live.getOrDefault(file.location(), Set.of()).contains(file.pending()));
  }

  /** The facts of some live files, in their order. It may read deletion vectors. */
  default List<FileFacts> factsOf(List<DataFile> files) {
    return files.stream().map(file -> FileFacts.none()).toList();
  }

  /**
   * In a format whose {@linkplain DataFile#pending pending changes} are more than deletes, writes
   * the live rows of such a file to a Parquet file of the table's shape, and returns true.
   */
  default boolean merge(DataFile file, Path target) {
    return false;
  }

  /**
   * As {@link #merge}, but much faster, as the file's own rows stay where they are. Writes only the
   * rows that the changes bring, and no file if there are none.
   *
   * @return the positions of the file's rows that no longer count; empty if only a merge will do
   */
  default Optional<BitSet> mergeApart(DataFile file, Path target) {
    return Optional.empty();
  }

  /** Whether a file's footer must be asked if its old dates are in the {@link SparkCalendar}. */
  default boolean mayUseSparkCalendar(DataFile file) {
    return false;
  }
}
