package dev.tarn.iceberg;

import static java.util.Objects.requireNonNull;

import dev.tarn.core.Location;
import dev.tarn.format.CommitOutcome;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;

/** Leaves it to one of Iceberg's own catalog clients to find and write the metadata files. */
final class CatalogLedger implements Ledger {
  private final MetadataFolder folder;
  private final IcebergCatalog catalog;
  private final TableOperations table;

  CatalogLedger(MetadataFolder folder, IcebergCatalog catalog, TableOperations table) {
    this.folder = folder;
    this.catalog = catalog;
    this.table = table;
  }

  @Override
  public MetadataFolder folder() {
    return folder;
  }

  @Override
  public synchronized Optional<MetadataFolder.Entry> newest() {
    return Optional.ofNullable(catalog.asking(table::refresh)).map(this::entryOf);
  }

  /** Only the name is used, as a catalog may keep its files where Tarn cannot reach. */
  private MetadataFolder.Entry entryOf(TableMetadata metadata) {
    String file = metadata.metadataFileLocation();
    return MetadataFolder.named(
        folder.file(
            file == null ? Long.toString(metadata.lastUpdatedMillis()) : TablePaths.nameOf(file)));
  }

  /** It may be newer than the entry, whose commit then loses the race. */
  @Override
  public synchronized TableMetadata read(MetadataFolder.Entry entry) {
    return table.current();
  }

  @Override
  public synchronized CommitOutcome put(IcebergSnapshot base, TableMetadata next) {
    TableMetadata current = table.current();
    if (!base.entry().equals(Optional.of(entryOf(current)))) {
      return new CommitOutcome.LostRace(true);
    }
    CommitOutcome landed =
        new CommitOutcome.Landed(IcebergSnapshot.versionOf(next.currentSnapshot()));
    try {
      if (!next.changes().isEmpty()) {
        table.commit(current, next);
      }
      return landed;
    } catch (RuntimeException e) {
      // A request that landed and was sent again is answered with a conflict, so look first.
      try {
        if (holdsNewSnapshot(base.metadata(), next)) {
          return landed;
        }
      } catch (RuntimeException again) {
        e.addSuppressed(again);
        return new CommitOutcome.Unknown(catalog.explain(e));
      }
      if (e instanceof CommitFailedException) {
        return new CommitOutcome.LostRace(true);
      } else if (e instanceof CleanableFailure) {
        throw catalog.explain(e);
      }
      return new CommitOutcome.Unknown(catalog.explain(e));
    }
  }

  private boolean holdsNewSnapshot(TableMetadata base, TableMetadata next) {
    org.apache.iceberg.Snapshot made = next.currentSnapshot();
    return made != null
        && base.snapshot(made.snapshotId()) == null
        && requireNonNull(table.refresh()).snapshot(made.snapshotId()) != null;
  }

  /** The catalog wrote them, and has its own rules for them. */
  @Override
  public List<Location> unlogged(
      TableMetadata metadata, MetadataFolder.Entry entry, Instant before) {
    return List.of();
  }
}
