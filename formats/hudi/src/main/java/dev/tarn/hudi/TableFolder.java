package dev.tarn.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.storage.Storage;
import dev.tarn.storage.StoreFileSystem;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/**
 * The places inside a Hudi table, or inside its metadata table, which has the same form.
 *
 * @param isNew whether this writer is making the table, whose properties may still be a draft
 */
record TableFolder(Storage storage, Location root, boolean isNew) {
  static final String META = ".hoodie";
  static final String PARTITION_MARK = ".hoodie_partition_metadata";
  private static final int READ_ROUNDS = 3;

  /** Work that may fail in a library or on the disk. */
  interface Work<T> {
    T run() throws Exception;
  }

  TableFolder(Storage storage, Location root) {
    this(storage, root, false);
  }

  Location meta(String relative) {
    return root.resolve(META + "/" + relative);
  }

  Location properties() {
    return meta("hoodie.properties");
  }

  Location propertiesBackup() {
    return meta("hoodie.properties.backup");
  }

  /** Where the properties are during a first load, so that one that is killed leaves no table. */
  Location propertiesDraft() {
    return meta(Claim.FOLDER + "/draft.properties");
  }

  TableFolder metadataTable() {
    return new TableFolder(storage, meta("metadata"));
  }

  boolean holdsTable() {
    return storage.exists(properties()) || storage.exists(propertiesBackup());
  }

  /** A file's path below the table. */
  String relative(Location file) {
    return root.relativize(file);
  }

  /** The path of a file's folder below the table; empty at the top. */
  String partitionOf(Location file) {
    String path = relative(file);
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  /** Names a file's group, whose id may recur in other partitions. */
  String groupOf(Location file) {
    return partitionOf(file) + "/" + FileName.of(file).group();
  }

  /** Marks a folder as a partition, as readers that list folders need. */
  void markPartition(String partition, String instant) throws IOException {
    Location mark = root.resolve(partition).resolve(PARTITION_MARK);
    if (!storage.exists(mark)) {
      int depth = partition.isEmpty() ? 0 : partition.split("/").length;
      storage.putIfAbsent(
          mark, ("commitTime=" + instant + "\npartitionDepth=" + depth + "\n").getBytes(UTF_8));
    }
  }

  /** A whole file, if it is there. */
  Optional<byte[]> read(Location file) throws IOException {
    try {
      return Optional.of(storage.read(file));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  /** The table's address for the library, which would take a colon in a bare path for a scheme. */
  String address() {
    return StoreFileSystem.plainAddress(root);
  }

  StorageConfiguration<?> libraryStorage() {
    StorageConfiguration<?> settings = new HadoopStorageConfiguration(storage.hadoop());
    // Times must come from Parquet as numbers, as they do from log files, or they cannot be
    // compared.
    settings.set("parquet.avro.data.supplier", "org.apache.parquet.avro.GenericDataSupplier");
    // A cached one would read log blocks through the storage of whoever used it first.
    settings.set("fs.inlinefs.impl.disable.cache", "true");
    return settings;
  }

  HoodieTableMetaClient metaClient() {
    return HoodieTableMetaClient.builder().setConf(libraryStorage()).setBasePath(address()).build();
  }

  /** Runs a read, again if it fails, as another process may have archived a file under it. */
  <T> T reading(Work<T> work) {
    for (int round = 1; ; round++) {
      try {
        return work.run();
      } catch (Exception e) {
        if (e instanceof TarnException || round == READ_ROUNDS) {
          throw TarnException.wrap(ErrorCode.TABLE_DAMAGED, "reading " + root, e);
        }
      }
    }
  }

  <T> T writing(Work<T> work) {
    try {
      return work.run();
    } catch (Exception e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "writing to " + root, e);
    }
  }
}
