package dev.tarn.format;

import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A table's name, properties and history at one moment. It needs neither the schema nor the list of
 * files, and may read its timeline only when asked.
 */
public interface Overview {
  /** The name that the table's own metadata gives it. */
  Optional<String> name();

  Map<String, String> properties();

  /** The last completed commit; empty before the first. */
  Optional<Version> latestCommit();

  /** Oldest first, without what the format has moved to an archive. */
  List<TimelineEntry> timeline();

  /** The timeline with its archived part. */
  default List<TimelineEntry> timelineWithArchive() {
    return timeline();
  }
}
