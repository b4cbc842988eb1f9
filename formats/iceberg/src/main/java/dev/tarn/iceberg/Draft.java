package dev.tarn.iceberg;

import java.util.function.UnaryOperator;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.LocationProvider;

/**
 * A private copy of a table for Iceberg's operations to work on. They never see another writer, so
 * their own retries cannot move a change onto a version that it was not checked against.
 */
final class Draft implements TableOperations {
  private final MetadataFolder folder;
  private final TablePaths paths;
  private final StorageIo io;
  private TableMetadata metadata;

  Draft(MetadataFolder folder, TablePaths paths, TableMetadata metadata) {
    this.folder = folder;
    this.paths = paths;
    this.io =
        new StorageIo(
            folder.storage(),
            paths::resolve,
            FixedPartitions.usedBy(metadata)
                ? FixedPartitions::withLengths
                : UnaryOperator.identity());
    this.metadata = metadata;
  }

  Table table() {
    return new BaseTable(this, folder.table().name(), report -> {});
  }

  void update(UnaryOperator<TableMetadata> change) {
    metadata = change.apply(metadata);
  }

  @Override
  public TableMetadata current() {
    return metadata;
  }

  @Override
  public TableMetadata refresh() {
    return metadata;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    metadata = next;
  }

  @Override
  public StorageIo io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String name) {
    return paths.record(folder.file(name));
  }

  @Override
  public LocationProvider locationProvider() {
    throw new UnsupportedOperationException("the transaction names data files");
  }
}
