package dev.tarn.hudi;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts a base file's rows by the statistics index, or else by its commit. */
final class RowCounts {
  private final HudiSnapshot snapshot;
  private final StoredStats stats;
  private final Set<String> readCommits = new HashSet<>();
  private final Map<String, Long> written = new HashMap<>();
  private @Nullable Cut history;

  RowCounts(HudiSnapshot snapshot, StoredStats stats) {
    this.snapshot = snapshot;
    this.stats = stats;
  }

  /** Negative if neither tells. */
  long of(StoredFile file) throws IOException {
    Long indexed = stats.rows(file);
    if (indexed != null) {
      return indexed;
    }
    if (readCommits.add(file.name().instant())) {
      readCommit(file.name().instant());
    }
    return written.getOrDefault(file.name().text(), -1L);
  }

  private void readCommit(String instant) throws IOException {
    Cut cut = snapshot.cut();
    if (cut.commitAt(instant).isEmpty()) {
      if (history == null) {
        history = new Cut(cut.timeline().withArchive(), cut.last());
      }
      cut = history;
    }
    Optional<Event> commit = cut.commitAt(instant);
    if (commit.isPresent()) {
      CommitBody.parse(cut.timeline().body(commit.get()))
          .written()
          .forEach(stat -> written.put(stat.name(), stat.rows()));
    }
  }
}
