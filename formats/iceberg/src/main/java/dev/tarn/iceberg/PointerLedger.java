package dev.tarn.iceberg;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.MetadataPointer;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.TableMetadata;

/** Writes each metadata file under a name of its own, and has a catalog point to it. */
final class PointerLedger implements Ledger {
  private final MetadataFolder folder;
  private final MetadataPointer pointer;

  PointerLedger(MetadataFolder folder, MetadataPointer pointer) {
    this.folder = folder;
    this.pointer = pointer;
  }

  @Override
  public MetadataFolder folder() {
    return folder;
  }

  @Override
  public Optional<MetadataFolder.Entry> newest() {
    return pointer.current().map(MetadataFolder::named);
  }

  @Override
  public CommitOutcome put(IcebergSnapshot base, TableMetadata next) throws IOException {
    Optional<Location> expected = base.entry().map(MetadataFolder.Entry::location);
    if (expected.filter(file -> MetadataFolder.isVersion(file.name())).isPresent()) {
      requireNoCommitByPath(expected);
    } else if (expected.isPresent() && next.changes().isEmpty()) {
      return new CommitOutcome.Landed(base.version());
    }
    int number = base.entry().map(entry -> entry.number() + 1).orElse(0);
    Location file =
        folder.file(
            String.format(
                Locale.ROOT,
                "%05d-%s%s",
                number,
                UUID.randomUUID(),
                MetadataFolder.extensionOf(next)));
    // Unlike a plain put, this also makes the file's name durable before the pointer moves.
    folder.storage().putIfAbsent(file, MetadataFolder.encode(next));
    try {
      if (pointer.swap(expected, file)) {
        return new CommitOutcome.Landed(IcebergSnapshot.versionOf(next.currentSnapshot()));
      }
    } catch (RuntimeException e) {
      if (!(e instanceof TarnException known
          && known.code().ending() == ErrorCode.Ending.REFUSED)) {
        return new CommitOutcome.Unknown(e);
      }
      // A reader by path would take it for the newest.
      folder.storage().delete(file);
      throw e;
    }
    folder.storage().delete(file);
    return new CommitOutcome.LostRace(true);
  }

  /** Until a catalog's first file is in the folder, nothing there stops a writer by path. */
  private void requireNoCommitByPath(Optional<Location> expected) {
    Optional<MetadataFolder.Entry> newest = folder.newest().filter(entry -> !entry.catalogOwned());
    if (newest.isPresent() && !newest.map(MetadataFolder.Entry::location).equals(expected)) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          folder.table()
              + " was written by path after the catalog took it over, and a commit would drop those rows. Register it in the catalog again.");
    }
  }

  @Override
  public List<Location> unlogged(
      TableMetadata metadata, MetadataFolder.Entry entry, Instant before) {
    return folder.unlogged(metadata, entry.number(), true, before);
  }
}
