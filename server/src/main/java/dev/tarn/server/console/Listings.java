package dev.tarn.server.console;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.FileListing;
import dev.tarn.Table;
import dev.tarn.Tarn;
import dev.tarn.catalog.Entry;
import dev.tarn.core.Version;
import java.time.Duration;
import java.util.Optional;

/** Keeps the versions that are being looked at, so that a keystroke does not read a table's log. */
final class Listings {
  /** Each file's statistics of one column take about this much of the heap. */
  private static final int BYTES_PER_BOUND = 200;

  private record Key(long table, Optional<Version> version) {}

  private final Tarn tarn;
  private final long roomInKb = Runtime.getRuntime().maxMemory() / 4 / 1024;
  private final Cache<Key, FileListing> kept =
      Caffeine.newBuilder()
          .maximumWeight(roomInKb)
          .weigher((Key key, FileListing listing) -> kilobytes(listing))
          .expireAfterAccess(Duration.ofMinutes(10))
          .build();

  Listings(Tarn tarn) {
    this.tarn = tarn;
  }

  /** Reads a version, or else the newest, afresh: its columns can change without a new version. */
  FileListing read(Entry table, Optional<Version> version) {
    FileListing listing = load(table, version);
    kept.put(new Key(table.revision().id(), listing.version()), listing);
    return listing;
  }

  /** What {@link #read} gave for a version. */
  FileListing again(Entry table, Optional<Version> version) {
    return kept.get(new Key(table.revision().id(), version), key -> load(table, version));
  }

  private FileListing load(Entry entry, Optional<Version> version) {
    Table table = tarn.table(entry);
    return version.isEmpty() || version.equals(table.version())
        ? table.files()
        : table.files(version.get());
  }

  /** However large, two fit, as two are compared. */
  private int kilobytes(FileListing listing) {
    long bounds = listing.size() * (listing.schema().leaves().size() + 2L);
    return (int) Math.min(roomInKb / 2, 1 + bounds * BYTES_PER_BOUND / 1024);
  }
}
