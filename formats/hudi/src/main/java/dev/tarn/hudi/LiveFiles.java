package dev.tarn.hudi;

import static java.util.Objects.requireNonNull;

import dev.tarn.core.Location;
import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hudi.avro.model.HoodieMetadataColumnStats;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.ParquetUtils;
import org.apache.hudi.metadata.HoodieIndexVersion;
import org.apache.hudi.stats.HoodieColumnRangeMetadata;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;

/** The files of one version with their statistics, and the slice that each stands for. */
record LiveFiles(List<DataFile> files, Map<Location, Slice> slices) {
  static LiveFiles read(HudiSnapshot snapshot) throws IOException {
    if (snapshot.cut().last().isEmpty()) {
      return new LiveFiles(List.of(), Map.of());
    }
    TableFolder table = snapshot.table();
    Schema schema = snapshot.definition().schema();
    Columns columns = new Columns(StatsIndex.paths(schema), schema.leaves());
    List<Slice> live;
    Map<String, List<HoodieMetadataColumnStats>> indexed;
    try (MetadataReader reader = new MetadataReader(snapshot)) {
      live = snapshot.cut().slices(reader.files(), snapshot.config().storesCompletionTimes());
      indexed =
          live.isEmpty() || columns.paths().isEmpty()
              ? Map.of()
              : reader.stats(columns.paths().keySet());
    }
    boolean bucketed = snapshot.definition().layout().bucketIndex().isPresent();
    Map<String, List<Partition.Entry>> partitions = new HashMap<>();
    List<DataFile> files = new ArrayList<>();
    Map<Location, Slice> slices = new HashMap<>();
    for (Slice slice : live) {
      StoredFile head = slice.head();
      Location location = head.in(table);
      Contents contents = new Contents(0, List.of());
      if (slice.base().isPresent()) {
        Optional<Contents> stored =
            Contents.indexed(indexed.getOrDefault(head.name().text(), List.of()));
        contents =
            stored.isPresent()
                ? stored.get()
                : Contents.fromFooter(location, columns.paths().keySet());
      }
      files.add(
          new DataFile(
              location,
              contents.rows(),
              head.bytes(),
              new Partition(
                  partitions.computeIfAbsent(head.partition(), snapshot.paths()::parse),
                  bucketed ? head.name().bucket() : Partition.NO_BUCKET),
              // A log file can bring any value, so the base file's bounds no longer hold.
              slice.logs().isEmpty() ? columns.stats(contents, head.name()) : Map.of(),
              new DataFile.Pending(
                  slice.logs().stream().map(log -> log.name().text() + ":" + log.bytes()).toList(),
                  0)));
      slices.put(location, slice);
    }
    return new LiveFiles(List.copyOf(files), slices);
  }

  private record Contents(long rows, List<? extends HoodieColumnRangeMetadata<?>> ranges) {
    static Optional<Contents> indexed(List<HoodieMetadataColumnStats> entries) {
      List<? extends HoodieColumnRangeMetadata<?>> ranges =
          entries.stream()
              .filter(entry -> entry.getValueCount() != null && entry.getNullCount() != null)
              .map(HoodieColumnRangeMetadata::fromColumnStats)
              .toList();
      return ranges.stream().findFirst().map(first -> new Contents(first.getValueCount(), ranges));
    }

    /** Without an entry in the index, the footer is all that a reader has to go by. */
    static Contents fromFooter(Location file, Set<String> columns) throws IOException {
      try (ParquetFileReader reader =
          ParquetFileReader.open(
              new LocalInputFile(file.toPath()),
              ParquetReadOptions.builder(new PlainParquetConfiguration()).build())) {
        try {
          return new Contents(
              reader.getRecordCount(),
              new ParquetUtils()
                  .readColumnStatsFromMetadata(
                      reader.getFooter(),
                      file.name(),
                      Option.of(List.copyOf(columns)),
                      HoodieIndexVersion.V2));
        } catch (IllegalArgumentException | UnsupportedOperationException e) {
          // The library has no statistics for some Parquet types.
          return new Contents(reader.getRecordCount(), List.of());
        }
      }
    }
  }

  private record Columns(Map<String, ColumnPath> paths, Map<ColumnPath, Field> leaves) {
    Map<ColumnPath, ColumnStats> stats(Contents contents, FileName file) {
      Map<ColumnPath, ColumnStats> stats = new HashMap<>();
      for (HoodieColumnRangeMetadata<?> range : contents.ranges()) {
        ColumnPath path = paths.get(range.getColumnName());
        if (path != null) {
          DataType type = requireNonNull(leaves.get(path)).type();
          ColumnStats stored =
              new ColumnStats(
                  StoredValues.read(range.getMinValue(), type),
                  StoredValues.read(range.getMaxValue(), type),
                  range.getNullCount(),
                  null);
          stats.put(path, trusted(stored, contents.rows(), type, file.isTarns()));
        }
      }
      return stats;
    }
  }

  /** Leaves out what the library is known to get wrong when it reads statistics from a footer. */
  static ColumnStats trusted(ColumnStats stored, long rows, DataType type, boolean measuredByTarn) {
    Long nulls = stored.nulls();
    if (nulls == null || nulls < 0) {
      return ColumnStats.UNKNOWN;
    }
    if (nulls == rows) {
      // It counts every value as null in a column that has no statistics.
      return measuredByTarn ? new ColumnStats(null, null, nulls, 0L) : ColumnStats.UNKNOWN;
    }
    if (stored.min() instanceof Value.Real min && stored.max() instanceof Value.Real max) {
      // It records a row group that holds a NaN as running from 0 to 0.
      boolean suspect =
          measuredByTarn
              ? min.value() == 0 && max.value() == 0
              : min.value() <= 0 && max.value() >= 0;
      if (suspect || Double.isNaN(min.value())) {
        return new ColumnStats(null, null, nulls, null);
      }
      return !(max.value() < Double.POSITIVE_INFINITY)
          ? new ColumnStats(min, null, nulls, null)
          : new ColumnStats(min, max, nulls, 0L);
    }
    return measuredByTarn || type.isFloating() ? stored : StoredValues.orderProof(stored);
  }
}
