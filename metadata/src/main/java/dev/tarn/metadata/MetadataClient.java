package dev.tarn.metadata;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.storage.ReadableStore;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Store;
import dev.tarn.storage.Stores;

/**
 * Opens the metadata of Iceberg, Delta and Hudi tables. It writes nothing, opens no data file, can
 * be shared between threads and needs no closing.
 *
 * <pre>{@code
 * TableMetadata trips = MetadataClient.standard().open("s3://lake/trips");
 * trips.latestCommit().ifPresent(System.out::println);
 * trips.refresh();
 * }</pre>
 */
public final class MetadataClient {
  private final Storage storage;

  private MetadataClient(Storage storage) {
    this.storage = storage;
  }

  /** Reaches the local disk, S3 and WebHDFS, as the environment sets them up. */
  public static MetadataClient standard() {
    return over(Stores.standard());
  }

  /** Reaches tables only through a store of the caller's, which may be called from many threads. */
  public static MetadataClient over(ReadableStore store) {
    // A full store has quicker ways to look at one file, or a part of it.
    return new MetadataClient(
        new Storage(store instanceof Store full ? full : Stores.readOnly(store)));
  }

  /** Opens the table at a path or address, whatever its format. */
  public TableMetadata open(String table) {
    Location location = storage.store().locate(table);
    return open(
        table,
        Adapters.detect(storage, location)
            .orElseThrow(
                () ->
                    new TarnException(
                        ErrorCode.TABLE_NOT_FOUND,
                        "there is no Iceberg, Delta or Hudi table at "
                            + location
                            + ". Check the path.")));
  }

  /** Opens a table of a known format, which spares the requests that find it out. */
  public TableMetadata open(String table, Format format) {
    Location location = storage.store().locate(table);
    return TableMetadata.read(location, format, Adapters.of(storage, format).open(location));
  }
}
