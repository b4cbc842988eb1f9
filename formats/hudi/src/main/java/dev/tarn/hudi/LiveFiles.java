package dev.tarn.hudi;

import dev.tarn.core.Location;
import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The files of one version, and the slice that each stands for. */
record LiveFiles(List<DataFile> files, Map<Location, Slice> slices) {
  static LiveFiles read(HudiSnapshot snapshot) throws IOException {
    if (snapshot.cut().last().isEmpty()) {
      return new LiveFiles(List.of(), Map.of());
    }
    List<Slice> live;
    StoredStats stats;
    try (MetadataReader reader = new MetadataReader(snapshot)) {
      live = snapshot.cut().slices(reader.files(), snapshot.config().storesCompletionTimes());
      stats = new StoredStats(snapshot, reader, live.size());
    }
    RowCounts counts = new RowCounts(snapshot, stats);

    Map<String, List<Partition.Entry>> partitions = new HashMap<>();
    List<DataFile> files = new ArrayList<>();
    Map<Location, Slice> slices = new HashMap<>();
    for (Slice slice : live) {
      StoredFile head = slice.head();
      Location location = head.in(snapshot.table());
      long rows = slice.base().isPresent() ? counts.of(head) : 0;
      files.add(
          new DataFile(
              location,
              rows,
              head.bytes(),
              new Partition(
                  partitions.computeIfAbsent(head.partition(), snapshot.paths()::parse),
                  snapshot.bucketOf(head.name())),
              // A log file can bring any value, so the base file's bounds no longer hold.
              slice.logs().isEmpty() ? stats.of(head, rows) : Map.of(),
              new DataFile.Pending(
                  slice.logs().stream().map(log -> log.name().text() + ":" + log.bytes()).toList(),
                  0)));
      slices.put(location, slice);
    }
    return new LiveFiles(List.copyOf(files), slices);
  }

  /** Counts a base file's rows by the index or else its commit, and opens it only failing both. */
  private static final class RowCounts {
    private final HudiSnapshot snapshot;
    private final StoredStats stats;
    private final Set<String> readCommits = new HashSet<>();
    private final Map<String, CommitBody.Written> written = new HashMap<>();
    private @Nullable Cut history;

    RowCounts(HudiSnapshot snapshot, StoredStats stats) {
      this.snapshot = snapshot;
      this.stats = stats;
    }

    long of(StoredFile file) throws IOException {
      Long indexed = stats.rows(file);
      if (indexed != null) {
        return indexed;
      }
      if (readCommits.add(file.name().instant())) {
        readCommit(file.name().instant());
      }
      CommitBody.Written stat = written.get(file.name().text());
      // Taking a file for empty would drop its rows, so that is never believed unseen.
      if (stat != null && stat.rows() > 0) {
        return stat.rows();
      }
      TableFolder table = snapshot.table();
      try (ParquetColumns parquet = new ParquetColumns(table, file)) {
        return parquet.rows();
      }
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
            .forEach(stat -> written.put(stat.name(), stat));
      }
    }
  }
}
