package dev.tarn.iceberg;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.CommitOutcome;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** Writes the table's next numbered metadata file, if no other writer has written that one. */
final class FolderLedger implements Ledger {
  /**
   * A deleted file's number is free again, and a Hadoop catalog that is still working on the
   * version before would take it and lose its commit. So files stay for longer than a commit takes.
   */
  private static final Duration GRACE = Duration.ofMinutes(1);

  private final MetadataFolder folder;

  FolderLedger(MetadataFolder folder) {
    this.folder = folder;
  }

  @Override
  public MetadataFolder folder() {
    return folder;
  }

  @Override
  public Optional<MetadataFolder.Entry> newest() {
    return folder.newest();
  }

  @Override
  public CommitOutcome put(IcebergSnapshot base, TableMetadata next) throws IOException {
    int last = base.entry().map(MetadataFolder.Entry::number).orElse(0);
    if (base.entry().isPresent() && next.changes().isEmpty()) {
      // A stale hint must be mended before vacuum deletes the file that it names.
      tidy(next, last);
      return new CommitOutcome.Landed(base.version());
    }
    int number = last + 1;
    Location file = folder.file("v" + number + MetadataFolder.extensionOf(next));
    byte[] content = MetadataFolder.encode(next);
    try {
      if (!folder.storage().putIfAbsent(file, content)) {
        return new CommitOutcome.LostRace(true);
      }
    } catch (TarnException e) {
      if (e.code() == ErrorCode.COMMIT_UNKNOWN) {
        return new CommitOutcome.Unknown(e);
      }
      throw e;
    }
    try {
      // Old files go in order, so while the base is there this number has never been used.
      if (base.entry().filter(entry -> !folder.storage().exists(entry.location())).isPresent()) {
        return new CommitOutcome.Unknown(
            new IOException("the version before " + file + " was removed during the commit"));
      }
    } catch (RuntimeException e) {
      return new CommitOutcome.Unknown(e);
    }
    tidy(next, number);
    return new CommitOutcome.Landed(IcebergSnapshot.versionOf(next.currentSnapshot()));
  }

  private void tidy(TableMetadata metadata, int number) {
    try {
      folder.writeHint(number);
      if (metadata.propertyAsBoolean(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, true)
          && metadata.propertyAsBoolean(TableProperties.GC_ENABLED, true)) {
        folder
            .unlogged(metadata, number, false, Instant.now().minus(GRACE))
            .forEach(folder.storage()::delete);
      }
    } catch (IOException | RuntimeException e) {
      // The commit has landed, readers look past the hint, and the next commit tidies again.
    }
  }

  @Override
  public List<Location> unlogged(
      TableMetadata metadata, MetadataFolder.Entry entry, Instant before) {
    return folder.unlogged(metadata, entry.number(), false, before);
  }
}
