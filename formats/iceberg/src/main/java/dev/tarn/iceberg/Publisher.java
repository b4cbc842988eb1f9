package dev.tarn.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.CommitOutcome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;

/** Makes a draft the table's next metadata file, if no other writer has written that one. */
final class Publisher {
  /**
   * A deleted file's number is free again, and a Hadoop catalog that is still working on the
   * version before would take it and lose its commit. So files stay for longer than a commit takes.
   */
  private static final Duration GRACE = Duration.ofMinutes(1);

  private final MetadataFolder folder;

  Publisher(MetadataFolder folder) {
    this.folder = folder;
  }

  CommitOutcome publish(IcebergSnapshot base, Consumer<Draft> change) {
    if (!folder.newest().equals(base.entry())) {
      return new CommitOutcome.LostRace(true);
    }
    Draft draft = base.draft();
    CommitOutcome outcome;
    try {
      change.accept(draft);
      outcome = put(base, draft.current());
    } catch (IOException | RuntimeException e) {
      draft.io().discardWritten();
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "committing to " + folder.table(), e);
    }
    if (outcome instanceof CommitOutcome.LostRace) {
      draft.io().discardWritten();
    }
    return outcome;
  }

  /** Throws only while the file is known not to be there. */
  private CommitOutcome put(IcebergSnapshot base, TableMetadata next) throws IOException {
    int last = base.entry().map(MetadataFolder.Entry::number).orElse(0);
    if (base.entry().isPresent() && next.changes().isEmpty()) {
      // A stale hint must be mended before vacuum deletes the file that it names.
      tidy(next, last);
      return new CommitOutcome.Landed(base.version());
    }
    int number = last + 1;
    String extension =
        TableMetadataParser.getFileExtension(
            next.property(
                TableProperties.METADATA_COMPRESSION,
                TableProperties.METADATA_COMPRESSION_DEFAULT));
    Location file = folder.file("v" + number + extension);
    byte[] json = TableMetadataParser.toJson(next).getBytes(UTF_8);
    byte[] content = extension.startsWith(".gz") ? gzip(json) : json;
    try {
      if (!folder.storage().putIfAbsent(file, content)) {
        return new CommitOutcome.LostRace(true);
      }
    } catch (IOException e) {
      if (folder.storage().exists(file)) {
        return new CommitOutcome.Unknown(e);
      }
      throw e;
    }
    // Old files go in order, so while the base is there this number has never been used.
    if (base.entry().filter(entry -> !folder.storage().exists(entry.location())).isPresent()) {
      return new CommitOutcome.Unknown(
          new IOException("the version before " + file + " was removed during the commit"));
    }
    tidy(next, number);
    return new CommitOutcome.Landed(IcebergSnapshot.versionOf(next.currentSnapshot()));
  }

  private void tidy(TableMetadata metadata, int number) {
    try {
      folder.writeHint(number);
      if (metadata.propertyAsBoolean(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, true)
          && metadata.propertyAsBoolean(TableProperties.GC_ENABLED, true)) {
        unlogged(metadata, number, Instant.now().minus(GRACE)).forEach(folder.storage()::delete);
      }
    } catch (IOException | RuntimeException e) {
      // The commit has landed, readers look past the hint, and the next commit tidies again.
    }
  }

  /** The files from before a time that have dropped out of the metadata log of a version. */
  List<Location> unlogged(TableMetadata metadata, int number, Instant before) {
    int oldest = number - metadata.previousFiles().size();
    return oldest > 1 ? folder.below(oldest, before) : List.of();
  }

  private static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(content);
    }
    return bytes.toByteArray();
  }
}
