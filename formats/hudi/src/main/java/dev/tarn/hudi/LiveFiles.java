package dev.tarn.hudi;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.tarn.core.Location;
import dev.tarn.format.DataFile;
import dev.tarn.format.Listing;
import dev.tarn.format.Partition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The files of one version, and the slice that each stands for. */
final class LiveFiles {
  private final HudiSnapshot snapshot;
  private final List<Slice> slices;
  private final StoredStats stats;
  private final RowCounts counts;
  private @Nullable List<DataFile> files;
  private @Nullable Map<Location, Slice> byLocation;

  LiveFiles(HudiSnapshot snapshot) throws IOException {
    this.snapshot = snapshot;
    this.counts = new RowCounts(snapshot);
    try (MetadataReader reader = new MetadataReader(snapshot)) {
      this.slices =
          snapshot.cut().slices(reader.files(), snapshot.config().storesCompletionTimes());
      this.stats = new StoredStats(snapshot, reader, slices.size());
    }
  }

  /** Opens a base file that the metadata does not count. */
  synchronized List<DataFile> files() throws IOException {
    if (files == null) {
      files = describe(true).files();
    }
    return files;
  }

  synchronized Listing listing() throws IOException {
    return describe(false);
  }

  synchronized Slice sliceOf(DataFile file) {
    if (byLocation == null) {
      byLocation =
          slices.stream()
              .collect(toMap(slice -> slice.head().in(snapshot.table()), slice -> slice));
    }
    return requireNonNull(byLocation.get(file.location()));
  }

  private Listing describe(boolean opensFiles) throws IOException {
    Map<String, Partition> partitions = new HashMap<>();
    List<DataFile> described = new ArrayList<>(slices.size());
    int uncounted = 0;
    for (Slice slice : slices) {
      StoredFile head = slice.head();
      Long indexed = stats.rows(head);
      long rows = slice.base().isEmpty() ? 0 : indexed != null ? indexed : counts.of(head);
      // Taking a file for empty would drop its rows, so a read never believes that unseen.
      if (opensFiles && rows <= 0 && slice.base().isPresent()) {
        try (ParquetColumns parquet = new ParquetColumns(snapshot.table(), head)) {
          rows = parquet.rows();
        }
      } else if (rows < 0) {
        rows = 0;
        uncounted++;
      }
      Partition folder =
          partitions.computeIfAbsent(
              head.partition(), path -> Partition.of(snapshot.paths().parse(path)));
      int bucket = snapshot.bucketOf(head.name());
      described.add(
          new DataFile(
              head.in(snapshot.table()),
              rows,
              head.bytes(),
              bucket == Partition.NO_BUCKET ? folder : new Partition(folder.entries(), bucket),
              // A log file can bring any value, so the base file's bounds no longer hold.
              slice.logs().isEmpty() && (opensFiles || indexed != null)
                  ? stats.of(head, rows)
                  : Map.of(),
              pending(slice)));
    }
    return new Listing(List.copyOf(described), uncounted);
  }

  private static DataFile.Pending pending(Slice slice) {
    return slice.logs().isEmpty()
        ? DataFile.Pending.NONE
        : new DataFile.Pending(
            slice.logs().stream().map(log -> log.name().text() + ":" + log.bytes()).toList(), 0);
  }
}
