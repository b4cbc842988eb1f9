package dev.tarn.hudi;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hudi.avro.model.HoodieMetadataColumnStats;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.data.HoodieListData;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.metadata.ColumnStatsIndexPrefixRawKey;
import org.apache.hudi.metadata.HoodieBackedTableMetadata;
import org.apache.hudi.metadata.RawKey;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.hadoop.HoodieHadoopStorage;
import org.jspecify.annotations.Nullable;

/** Reads what a table stores about its files, from its metadata table where it has one. */
final class MetadataReader implements AutoCloseable {
  private final TableFolder table;
  private final TableConfig config;
  private final @Nullable HoodieBackedTableMetadata metadata;

  MetadataReader(HudiSnapshot snapshot) throws IOException {
    this.table = snapshot.table();
    this.config = snapshot.config();
    if (config.hasIndex(MetadataTable.FILES)
        && table.metadataTable().holdsTable()
        && !MetadataTable.isBehind(snapshot)) {
      StorageConfiguration<?> settings = table.libraryStorage();
      this.metadata =
          new HoodieBackedTableMetadata(
              new HoodieLocalEngineContext(settings),
              new HoodieHadoopStorage(table.address(), settings),
              HoodieMetadataConfig.newBuilder().enable(true).build(),
              table.address());
    } else {
      this.metadata = null;
    }
  }

  /** The files of every version that has not been cleaned, and perhaps of writes under way. */
  List<StoredFile> files() throws IOException {
    if (metadata == null) {
      return StoredFile.list(table);
    }
    List<StoredFile> files = new ArrayList<>();
    for (var record :
        metadata
            .getRecordsByKeyPrefixes(
                HoodieListData.eager(List.<RawKey>of(() -> "")), MetadataTable.FILES, true)
            .collectAsList()) {
      String key = record.getRecordKey();
      if (!key.equals(MetadataTable.ALL_PARTITIONS)) {
        String partition = key.equals(MetadataTable.partitionKey("")) ? "" : key;
        record
            .getData()
            .getFileList(metadata.getStorage(), new StoragePath(table.address()))
            .forEach(
                info ->
                    FileName.parse(info.getPath().getName())
                        .ifPresent(
                            name -> files.add(new StoredFile(partition, name, info.getLength()))));
      }
    }
    return files;
  }

  /** The stored statistics of some columns, by column and then by file name. */
  Map<String, Map<String, HoodieMetadataColumnStats>> stats(Collection<String> columns) {
    Map<String, Map<String, HoodieMetadataColumnStats>> byColumn = new HashMap<>();
    columns.forEach(column -> byColumn.put(column, new HashMap<>()));
    if (metadata != null && config.hasIndex(MetadataTable.COLUMN_STATS)) {
      List<ColumnStatsIndexPrefixRawKey> keys =
          columns.stream().map(ColumnStatsIndexPrefixRawKey::new).toList();
      for (var record :
          metadata
              .getRecordsByKeyPrefixes(HoodieListData.eager(keys), MetadataTable.COLUMN_STATS, true)
              .collectAsList()) {
        record
            .getData()
            .getColumnStatMetadata()
            .toJavaOptional()
            .filter(stats -> stats.getValueCount() != null && stats.getNullCount() != null)
            .ifPresent(
                stats ->
                    byColumn
                        .computeIfAbsent(stats.getColumnName(), name -> new HashMap<>())
                        .put(stats.getFileName(), stats));
      }
    }
    return byColumn;
  }

  @Override
  public void close() {
    if (metadata != null) {
      metadata.close();
    }
  }
}
