package dev.tarn;

import dev.tarn.core.Version;
import dev.tarn.format.Snapshot;
import java.util.Optional;

/**
 * What a load changed.
 *
 * @param rows those written or, by a delete, removed
 * @param stale upserted rows that lost to a stored row with a newer event time
 * @param version the table's version afterwards
 */
public record LoadResult(
    Status status,
    long rows,
    long inserted,
    long updated,
    long deleted,
    long stale,
    int addedFiles,
    int removedFiles,
    long addedBytes,
    Optional<Version> version) {
  /** How the load ended. */
  public enum Status {
    /** It made the table. */
    CREATED,
    COMMITTED,
    /** The input left nothing to do. */
    UNCHANGED,
    /** Its batch id had been loaded before. */
    REPEATED
  }

  static LoadResult nothing(Status status, Snapshot snapshot) {
    return new LoadResult(status, 0, 0, 0, 0, 0, 0, 0, 0, snapshot.version());
  }
}
