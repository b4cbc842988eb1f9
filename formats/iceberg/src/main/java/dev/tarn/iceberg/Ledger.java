package dev.tarn.iceberg;

import dev.tarn.core.Location;
import dev.tarn.format.CommitOutcome;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.inmemory.InMemoryInputFile;

/** Whatever decides which metadata file is a table's current one: its folder, or a catalog. */
interface Ledger {
  MetadataFolder folder();

  /** Empty while there is no table. */
  Optional<MetadataFolder.Entry> newest();

  default TableMetadata read(MetadataFolder.Entry entry) {
    Location file = entry.location();
    return TableMetadataParser.read(
        new InMemoryInputFile(file.path(), StorageIo.read(folder().storage(), file)));
  }

  /**
   * Makes {@code next} current if {@code base} still is. Throws only when it is known not to have.
   */
  CommitOutcome put(IcebergSnapshot base, TableMetadata next) throws IOException;

  /** The metadata files from before a time that have dropped out of the log of a version. */
  List<Location> unlogged(TableMetadata metadata, MetadataFolder.Entry entry, Instant before);
}
