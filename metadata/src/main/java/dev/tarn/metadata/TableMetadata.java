package dev.tarn.metadata;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.core.Secrets;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.format.Overview;
import dev.tarn.format.TableStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A table as it was when it was opened or last {@linkplain #refresh refreshed}. Each part is read
 * at most once in that time. Safe for many threads; every failure is a {@link TarnException}.
 */
public final class TableMetadata {
  private final Location location;
  private final Format format;
  private final TableStore store;
  private Overview overview;
  private @Nullable List<TimelineEntry> timeline;
  private @Nullable List<TimelineEntry> timelineWithArchive;

  private TableMetadata(Location location, Format format, TableStore store) {
    this.location = location;
    this.format = format;
    this.store = store;
    this.overview = reading(location, store::overview);
  }

  /** For Tarn's own modules, which have found the table already. Not a stable API. */
  public static TableMetadata read(Location location, Format format, TableStore store) {
    return new TableMetadata(location, format, store);
  }

  public Location location() {
    return location;
  }

  public Format format() {
    return format;
  }

  /** The name in the table's metadata, or else that of its folder. */
  public synchronized String name() {
    return overview.name().orElse(location.name());
  }

  /** In key order, with the values of secret-looking ones hidden. */
  public synchronized Map<String, String> properties() {
    return Secrets.hidden(reading(location, overview::properties));
  }

  /** The last completed commit; empty before the first. A pending write or a clean is none. */
  public synchronized Optional<Version> latestCommit() {
    return overview.latestCommit();
  }

  /** Oldest first, each event once in its furthest state, without Hudi's archived ones. */
  public synchronized List<TimelineEntry> timeline() {
    if (timeline == null) {
      timeline = List.copyOf(reading(location, overview::timeline));
    }
    return timeline;
  }

  /** The timeline with the events that Hudi has archived. Other formats have no archive. */
  public synchronized List<TimelineEntry> timelineWithArchive() {
    if (timelineWithArchive == null) {
      timelineWithArchive = List.copyOf(reading(location, overview::timelineWithArchive));
    }
    return timelineWithArchive;
  }

  /** Reads the table anew. If that fails, this stays as it was. */
  public synchronized void refresh() {
    overview = reading(location, store::overview);
    timeline = null;
    timelineWithArchive = null;
  }

  private static <T> T reading(Location table, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw TarnException.wrap(ErrorCode.TABLE_DAMAGED, "reading " + table, e);
    }
  }
}
