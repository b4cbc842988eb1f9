package dev.tarn.format;

import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The overview of a format that has no cheaper way to one than reading a snapshot. */
record SnapshotOverview(TableStore store, Snapshot snapshot) implements Overview {
  @Override
  public Optional<String> name() {
    return snapshot.name();
  }

  @Override
  public Map<String, String> properties() {
    return snapshot.definition().properties();
  }

  @Override
  public Optional<Version> latestCommit() {
    return snapshot.version();
  }

  /** Leaves out what was committed after the snapshot. */
  @Override
  public List<TimelineEntry> timeline() {
    List<TimelineEntry> entries = store.timeline();
    int last =
        entries.stream().map(entry -> Optional.of(entry.id())).toList().lastIndexOf(latestCommit());
    return entries.subList(0, last + 1);
  }
}
