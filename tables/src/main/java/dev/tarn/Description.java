package dev.tarn;

import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.core.Secrets;
import dev.tarn.core.Version;
import dev.tarn.format.DataFile;
import dev.tarn.format.Limitation;
import dev.tarn.format.Listing;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.plan.FileSizes;
import java.util.List;
import java.util.Optional;

/**
 * A table as its metadata describes it.
 *
 * @param name as the metadata has it, or else that of the folder
 * @param rowsExact false where only reading data, delete or log files would tell the number of rows
 * @param uncountedFiles files whose rows the metadata does not count, and {@code rows} leaves out
 * @param definition with the values of secret-looking properties hidden
 * @param pastPartitioning the partition fields that the table had before, oldest first
 * @param unsupported features that keep Tarn from some operations on this table
 */
public record Description(
    Format format,
    Location location,
    String name,
    Optional<Version> version,
    long rows,
    boolean rowsExact,
    int uncountedFiles,
    int files,
    long bytes,
    TableDefinition definition,
    List<List<PartitionField>> pastPartitioning,
    List<String> unsupported,
    Health health) {
  static Description of(Handle table, Snapshot snapshot) {
    Listing listing = snapshot.listing(Health.columnsOf(snapshot));
    List<DataFile> files = listing.files();
    return new Description(
        table.format(),
        table.location(),
        snapshot.name().orElse(table.location().name()),
        snapshot.version(),
        FileSizes.rows(files),
        listing.uncounted() == 0 && files.stream().allMatch(file -> file.pending().isCounted()),
        listing.uncounted(),
        files.size(),
        FileSizes.bytes(files),
        shown(snapshot.definition()),
        snapshot.pastPartitionFields(),
        snapshot.limitations().stream().map(Limitation::feature).distinct().toList(),
        Health.of(snapshot, files));
  }

  static TableDefinition shown(TableDefinition stored) {
    return stored.withProperties(Secrets.hidden(stored.properties()));
  }
}
