package dev.tarn.server.console;

import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The versions on both sides of an optimize, which may have taken several commits. */
record Rewrite(Version before, Version after) {
  /** What Iceberg, Delta and Hudi call it. */
  private static final Set<String> ACTIONS = Set.of("replace", "OPTIMIZE", "replacecommit");

  /** The newest one whose start the timeline still has. */
  static Optional<Rewrite> last(List<TimelineEntry> timeline) {
    Optional<Rewrite> last = Optional.empty();
    Version before = null;
    for (TimelineEntry entry : timeline) {
      if (!entry.isCompletedCommit()) {
        continue;
      }
      if (!ACTIONS.contains(entry.action())) {
        before = entry.id();
      } else if (before != null) {
        last = Optional.of(new Rewrite(before, entry.id()));
      }
    }
    return last;
  }
}
