package dev.tarn.format;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.core.Version;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** One version of a table. It never changes, and reads its file list only when asked. */
public interface Snapshot {
  /** Empty before the first commit. */
  Optional<Version> version();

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

  /** Whether a commit up to this version carried the batch id. */
  boolean hasBatch(String batchId);

  /**
   * Writes the live rows of a file that has {@linkplain DataFile#pending pending changes} to a
   * Parquet file of the table's shape.
   */
  default void merge(DataFile file, Path target) {
    throw new TarnException(
        ErrorCode.UNSUPPORTED,
        file.location()
            + " has row-level deletes, which Tarn cannot apply. Have the engine that wrote them purge them (in Spark: rewrite_data_files, or REORG TABLE ... APPLY (PURGE)).");
  }
}
