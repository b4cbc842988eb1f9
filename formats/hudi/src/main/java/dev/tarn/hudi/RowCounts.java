package dev.tarn.hudi;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Counts a base file's rows by the commit that wrote it. */
final class RowCounts {
  /** From so many commits on, they are read while the files are being listed. */
  private static final int MANY_COMMITS = 200;

  private final Cut cut;
  private final Map<String, Map<String, Long>> byCommit = new ConcurrentHashMap<>();
  private @Nullable Cut history;

  RowCounts(HudiSnapshot snapshot) {
    this.cut = snapshot.cut();
    if (cut.commits().size() >= MANY_COMMITS
        && !snapshot.config().hasIndex(MetadataTable.COLUMN_STATS)) {
      Thread reader = new Thread(this::readAhead, "tarn-hudi-commits");
      reader.setDaemon(true);
      reader.start();
    }
  }

  /** Newest first, to meet the caller, which starts with the oldest. */
  private void readAhead() {
    try {
      for (int i = cut.commits().size() - 1; i >= 0; i--) {
        Event commit = cut.commits().get(i);
        if (byCommit.containsKey(commit.time())) {
          return;
        }
        byCommit.put(commit.time(), counts(cut.timeline().body(commit)));
      }
    } catch (IOException | RuntimeException e) {
      // The caller meets the same fault if it needs that commit.
    }
  }

  /** Negative if the commit does not tell. */
  long of(StoredFile file) throws IOException {
    String instant = file.name().instant();
    Map<String, Long> counts = byCommit.get(instant);
    if (counts == null) {
      Cut holder = cut.commitAt(instant).isPresent() ? cut : history();
      Optional<Event> commit = holder.commitAt(instant);
      counts = commit.isPresent() ? counts(holder.timeline().body(commit.get())) : Map.of();
      byCommit.put(instant, counts);
    }
    return counts.getOrDefault(file.name().text(), -1L);
  }

  private Cut history() {
    if (history == null) {
      history = new Cut(cut.timeline().withArchive(), cut.last());
    }
    return history;
  }

  private static Map<String, Long> counts(byte[] body) throws IOException {
    Map<String, Long> counts = new HashMap<>();
    CommitBody.parse(body).written().forEach(stat -> counts.put(stat.name(), stat.rows()));
    return counts;
  }
}
