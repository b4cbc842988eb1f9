package dev.tarn.iceberg;

import dev.tarn.core.Location;
import dev.tarn.format.Change;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.format.TableFormat;
import dev.tarn.format.TarnProperties;
import dev.tarn.format.Transaction;
import dev.tarn.layout.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.DataFileSet;
import org.apache.iceberg.util.DeleteFileSet;

/** One write, which becomes one snapshot. */
final class IcebergTransaction implements Transaction {
  private static final String OPERATION = TarnProperties.PREFIX + "operation";

  private final IcebergStore store;
  private final IcebergSnapshot start;
  private final Operation operation;
  private final Partitions partitions;
  private final UUID id = UUID.randomUUID();
  private int named;

  IcebergTransaction(IcebergStore store, IcebergSnapshot start, Operation operation) {
    this.store = store;
    this.start = start;
    this.operation = operation;
    this.partitions = new Partitions(start.metadata());
  }

  /** Whether Tarn committed a snapshot. */
  static boolean made(org.apache.iceberg.Snapshot snapshot) {
    return snapshot.summary() != null && snapshot.summary().containsKey(OPERATION);
  }

  @Override
  public Location newFile(Partition partition) {
    // Padded, so that names sort in the order of the plan.
    String number = Integer.toString(named++);
    String name = id + "-" + "0".repeat(Math.max(0, 5 - number.length())) + number + ".parquet";
    return start
        .location()
        .resolve("data/" + partitions.folder(partition) + "/" + TableFormat.FILE_PREFIX + name);
  }

  @Override
  public CommitOutcome commit(Snapshot base, Change change) {
    if (operation == Operation.OPTIMIZE && escapesDeletes((IcebergSnapshot) base, change)) {
      return new CommitOutcome.LostRace(false);
    }
    return store.commit(
        base,
        draft -> {
          SnapshotUpdate<?> update = update(draft.table(), (IcebergSnapshot) base, change);
          update.set(OPERATION, operation.name().toLowerCase(Locale.ROOT));
          change.batchId().ifPresent(batch -> update.set(BatchIds.SUMMARY, batch));
          update.scanManifestsWith(new SameThread());
          update.writeManifestsWith(new SameThread(), 1);
          update.commit();
          change.position().ifPresent(at -> draft.update(table -> StreamPositions.with(table, at)));
        });
  }

  /**
   * An equality delete holds for one partition of one spec. Rows that move to another spec would
   * slip out from under one that came meanwhile, or under one that was not meant for them.
   */
  private boolean escapesDeletes(IcebergSnapshot base, Change change) {
    if (base.version().equals(start.version())
        || Stream.concat(change.removed().stream(), change.added().stream())
                .map(file -> file.partition().fields())
                .distinct()
                .count()
            <= 1) {
      return false;
    }
    return IcebergStore.reading(base.location(), base::deleteFiles).stream()
        .anyMatch(delete -> Deletes.isEqualityAfter(delete, start.sequence()));
  }

  /** The deletes that no file needs after the change. Rewritten rows need those that came since. */
  private DeleteFileSet deadDeletes(IcebergSnapshot base, Change change) {
    DeleteFileSet needed = base.live().deletesWithout(change.removed());
    DeleteFileSet dead = DeleteFileSet.create();
    for (DeleteFile delete : base.deleteFiles()) {
      if (!needed.contains(delete)
          && !(operation == Operation.OPTIMIZE
              && Deletes.isEqualityAfter(delete, start.sequence()))) {
        dead.add(delete);
      }
    }
    return dead;
  }

  private SnapshotUpdate<?> update(Table table, IcebergSnapshot base, Change change) {
    List<org.apache.iceberg.DataFile> added = added(base, change);
    if (change.removed().isEmpty() && operation != Operation.OVERWRITE) {
      AppendFiles append = table.newAppend();
      added.forEach(append::appendFile);
      return append;
    }
    List<org.apache.iceberg.DataFile> removed = base.live().entriesOf(change.removed());
    if (operation == Operation.OPTIMIZE) {
      // The starting number keeps later equality deletes in force for the moved rows.
      RewriteFiles rewrite =
          table
              .newRewrite()
              .validateFromSnapshot(table.currentSnapshot().snapshotId())
              .dataSequenceNumber(start.sequence());
      removed.forEach(rewrite::deleteFile);
      deadDeletes(base, change).forEach(rewrite::deleteFile);
      added.forEach(rewrite::addFile);
      return rewrite;
    }
    OverwriteFiles overwrite =
        table.newOverwrite().deleteFiles(DataFileSet.of(removed), deadDeletes(base, change));
    added.forEach(overwrite::addFile);
    return overwrite;
  }

  private static List<org.apache.iceberg.DataFile> added(IcebergSnapshot base, Change change) {
    TableMetadata metadata = base.metadata();
    Partitions partitions = new Partitions(metadata);
    FileMetrics metrics = new FileMetrics(metadata, base.definition(), change.ordering());
    boolean sorted =
        change.ordering().equals(new Ordering.Sorted(base.definition().layout().sortOrder()));
    List<org.apache.iceberg.DataFile> added = new ArrayList<>();
    for (DataFile file : change.added()) {
      PartitionSpec spec = partitions.specOf(file.partition());
      DataFiles.Builder entry =
          DataFiles.builder(spec)
              .withPath(base.paths().record(file.location()))
              .withFormat(FileFormat.PARQUET)
              .withFileSizeInBytes(file.bytes())
              .withMetrics(metrics.write(file))
              .withSortOrder(sorted ? metadata.sortOrder() : SortOrder.unsorted());
      if (!spec.fields().isEmpty()) {
        entry.withPartition(Partitions.write(spec, file.partition()));
      }
      added.add(entry.build());
    }
    return added;
  }
}
