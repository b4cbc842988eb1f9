package dev.tarn;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.format.Change;
import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.format.StreamPosition;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.PartitionField;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What makes a write happen at most once, and how much of a table it overwrites.
 *
 * @param partitionsOnly whether an overwrite spares the partitions that get no rows
 */
record Terms(Optional<String> batchId, Optional<StreamPosition> position, boolean partitionsOnly) {
  static Terms of(LoadOptions options) {
    return new Terms(options.batchId, Optional.empty(), false);
  }

  /** Whether the table has to record the write even if no row changes. */
  boolean leaveReceipt() {
    return batchId.isPresent() || position.isPresent();
  }

  /** Checked in every attempt to commit, as an earlier one whose reply was lost may have landed. */
  void requireOpen(Snapshot planned, Snapshot newest) {
    if (batchId.filter(newest::hasBatch).isPresent()
        || position
            .map(StreamPosition::stream)
            .filter(
                stream ->
                    newest != planned && newest.positionOf(stream) != planned.positionOf(stream))
            .isPresent()) {
      throw new Commits.Outdated();
    }
  }

  /** The files that an overwrite removes. */
  List<DataFile> replaced(Snapshot newest, List<DataFile> added) {
    List<PartitionField> fields = newest.partitionFields();
    if (!partitionsOnly || fields.isEmpty()) {
      return newest.files();
    }
    if (Stream.concat(newest.files().stream(), added.stream())
        .anyMatch(file -> !file.partition().fields().equals(fields))) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "some files were written under an earlier partitioning, so the rows of one partition cannot be told apart. Run 'tarn optimize --rewrite-all' first, or overwrite the whole table.");
    }
    Set<List<Partition.Entry>> written =
        added.stream().map(file -> file.partition().entries()).collect(Collectors.toSet());
    return newest.files().stream()
        .filter(file -> written.contains(file.partition().entries()))
        .toList();
  }

  Change change(List<DataFile> added, List<DataFile> removed, Ordering ordering) {
    return new Change(added, removed, ordering, batchId, position);
  }
}
