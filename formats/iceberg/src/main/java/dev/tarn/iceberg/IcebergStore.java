package dev.tarn.iceberg;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Expiry;
import dev.tarn.format.Limitation;
import dev.tarn.format.Operation;
import dev.tarn.format.Snapshot;
import dev.tarn.format.TableStore;
import dev.tarn.format.Transaction;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnChange;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** One Iceberg table. */
final class IcebergStore implements TableStore {
  private final MetadataFolder folder;
  private final Ledger ledger;
  private volatile @Nullable IcebergSnapshot planned;
  private volatile @Nullable IcebergSnapshot lastRead;

  IcebergStore(Ledger ledger) {
    this.folder = ledger.folder();
    this.ledger = ledger;
  }

  /** A table that its first commit will make. */
  IcebergStore(Ledger ledger, TableDefinition definition) {
    this(ledger);
    TableMetadata metadata = Evolution.first(definition, folder.table().path());
    this.planned = IcebergSnapshot.newest(folder, Optional.empty(), metadata);
  }

  @Override
  public IcebergSnapshot current() {
    IcebergSnapshot snapshot = planned;
    if (snapshot != null) {
      return snapshot;
    }
    Optional<MetadataFolder.Entry> newest = ledger.newest();
    if (newest.isEmpty()) {
      throw new TarnException(
          ErrorCode.TABLE_NOT_FOUND,
          "there is no Iceberg table at " + folder.table() + ". Check the path.");
    }
    snapshot = lastRead;
    if (snapshot == null || !snapshot.entry().equals(newest)) {
      Location file = newest.get().location();
      snapshot =
          reading(file, () -> IcebergSnapshot.newest(folder, newest, ledger.read(newest.get())));
      lastRead = snapshot;
    }
    return snapshot;
  }

  static <T> T reading(Location location, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw TarnException.wrap(ErrorCode.TABLE_DAMAGED, "reading " + location, e);
    }
  }

  @Override
  public Snapshot at(Version version) {
    IcebergSnapshot current = current();
    return reading(folder.table(), () -> current.earlier(find(current.metadata(), version)));
  }

  private org.apache.iceberg.Snapshot find(TableMetadata metadata, Version version) {
    return metadata.snapshots().stream()
        .filter(snapshot -> Version.of(snapshot.snapshotId()).equals(version))
        .findFirst()
        .orElseThrow(
            () ->
                new TarnException(
                    ErrorCode.VERSION_NOT_FOUND,
                    "%s keeps no version %s. See what it keeps: tarn timeline %1$s"
                        .formatted(folder.table(), version)));
  }

  /** Follows the snapshot log, so a restored version shows again at the time of the restore. */
  @Override
  public List<TimelineEntry> timeline() {
    TableMetadata metadata = current().metadata();
    List<TimelineEntry> entries = new ArrayList<>();
    Set<Long> seen = new HashSet<>();
    long lastSequence = 0;
    for (HistoryEntry logged : metadata.snapshotLog()) {
      org.apache.iceberg.Snapshot snapshot = metadata.snapshot(logged.snapshotId());
      if (snapshot != null) {
        boolean again =
            !seen.add(snapshot.snapshotId()) || snapshot.sequenceNumber() < lastSequence;
        entries.add(
            entry(snapshot, logged.timestampMillis(), again ? "restore" : snapshot.operation()));
        lastSequence = snapshot.sequenceNumber();
      }
    }
    org.apache.iceberg.Snapshot current = metadata.currentSnapshot();
    if (entries.isEmpty() && current != null) {
      // The log is optional.
      entries.add(entry(current, current.timestampMillis(), current.operation()));
    }
    return entries;
  }

  private static TimelineEntry entry(
      org.apache.iceberg.Snapshot snapshot, long millis, @Nullable String action) {
    return new TimelineEntry(
        Version.of(snapshot.snapshotId()),
        Instant.ofEpochMilli(millis),
        Objects.requireNonNullElse(action, "unknown"),
        TimelineEntry.State.COMPLETED,
        true);
  }

  @Override
  public Transaction begin(Snapshot base, Operation operation, List<DataFile> inputs) {
    return new IcebergTransaction(this, writable(base), operation);
  }

  @Override
  public CommitOutcome alter(Snapshot base, TableDefinition next) {
    return commit(base, draft -> Evolution.apply(draft, base.definition(), next));
  }

  @Override
  public CommitOutcome alter(Snapshot base, TableDefinition next, List<ColumnChange> columns) {
    return commit(
        base,
        draft -> {
          Evolution.apply(draft, base.definition(), next);
          ColumnChanges.apply(draft, next, columns);
        });
  }

  @Override
  public Optional<CommitOutcome> restore(Snapshot base, Snapshot target) {
    return target
        .version()
        .map(version -> commit(base, draft -> draft.update(table -> makeCurrent(table, version))));
  }

  private TableMetadata makeCurrent(TableMetadata metadata, Version version) {
    return TableMetadata.buildFrom(metadata)
        .setBranchSnapshot(find(metadata, version).snapshotId(), SnapshotRef.MAIN_BRANCH)
        .build();
  }

  @Override
  public Expiry planExpiry(Instant keepSince) {
    IcebergSnapshot base = writable(current());
    return reading(folder.table(), () -> new IcebergExpiry(this, ledger, base, keepSince));
  }

  /** Lands a change to a draft of {@code base}, if that is still the newest version. */
  CommitOutcome commit(Snapshot base, Consumer<Draft> change) {
    CommitOutcome outcome = publish(writable(base), change);
    planned = null;
    return outcome;
  }

  private CommitOutcome publish(IcebergSnapshot base, Consumer<Draft> change) {
    if (!ledger.newest().equals(base.entry())) {
      return new CommitOutcome.LostRace(true);
    }
    Draft draft = base.draft();
    CommitOutcome outcome;
    try {
      change.accept(draft);
      outcome = ledger.put(base, draft.current());
    } catch (IOException | RuntimeException e) {
      draft.io().discardWritten();
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "committing to " + folder.table(), e);
    }
    if (outcome instanceof CommitOutcome.LostRace) {
      draft.io().discardWritten();
    }
    return outcome;
  }

  private IcebergSnapshot writable(Snapshot snapshot) {
    for (Limitation limitation : snapshot.limitations()) {
      if (limitation.blocks() == Limitation.Blocks.READING
          || limitation.blocks() == Limitation.Blocks.WRITING) {
        throw new TarnException(
            ErrorCode.UNSUPPORTED,
            "Tarn cannot change %s, as it uses %s. Use the engine that wrote it."
                .formatted(folder.table(), limitation.feature()));
      }
    }
    return (IcebergSnapshot) snapshot;
  }
}
