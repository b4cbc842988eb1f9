package dev.tarn;

import dev.tarn.core.Location;
import dev.tarn.core.Version;
import dev.tarn.engine.query.PlainCondition;
import dev.tarn.filter.Filter;
import dev.tarn.filter.Pruner;
import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.PartitionField;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The live files of one version of a table, with what a reader knows before it opens them. */
public final class FileListing {
  /**
   * One data file.
   *
   * @param rows less those that are known to be deleted
   */
  public record Item(Location location, long rows, long bytes, List<PartitionValue> partition) {}

  /** A file's value for one of the partition fields that it was written under. */
  public record PartitionValue(PartitionField field, @Nullable Value value) {}

  /** What one column of one file may hold. A bound that is not known is null. */
  public record Bounds(
      @Nullable Value min,
      @Nullable Value max,
      boolean mayHoldNull,
      boolean mayHoldValue,
      boolean mayHoldNan) {}

  private final Tarn tarn;
  private final Optional<Version> version;
  private final Schema schema;
  private final List<DataFile> files;
  private final Pruner pruner;

  FileListing(Tarn tarn, Optional<Version> version, Schema schema, List<DataFile> files) {
    this.tarn = tarn;
    this.version = version;
    this.schema = schema;
    this.files =
        files.stream().sorted(Comparator.comparing(file -> file.location().toString())).toList();
    this.pruner = new Pruner(schema);
  }

  static FileListing of(Tarn tarn, Snapshot snapshot) {
    return new FileListing(
        tarn, snapshot.version(), snapshot.definition().schema(), snapshot.files());
  }

  /** Empty before the first commit. */
  public Optional<Version> version() {
    return version;
  }

  public Schema schema() {
    return schema;
  }

  public int size() {
    return files.size();
  }

  /** In the order of their locations, which the other methods follow too. */
  public List<Item> items() {
    return files.stream().map(FileListing::item).toList();
  }

  /** Each file's bounds for one of the {@linkplain Schema#leaves schema's leaves}. */
  public List<Bounds> bounds(ColumnPath column) {
    boolean floating = schema.find(column).orElseThrow().type().isFloating();
    return files.stream().map(file -> bounds(file, column, floating)).toList();
  }

  /**
   * The positions of the files that {@link Table#explain} counts as read. The condition may come
   * from a stranger: one with a subquery or a costly function is refused.
   */
  public BitSet opened(String where) {
    return matching(
        tarn.withDatabase(
            "reading a filter", database -> PlainCondition.read(database, schema, where)));
  }

  BitSet matching(Filter filter) {
    BitSet opened = new BitSet(files.size());
    for (int i = 0; i < files.size(); i++) {
      opened.set(i, pruner.mayMatch(filter, files.get(i)));
    }
    return opened;
  }

  private static Item item(DataFile file) {
    return new Item(
        file.location(),
        file.liveRows(),
        file.bytes(),
        file.partition().entries().stream()
            .map(entry -> new PartitionValue(entry.field(), entry.value()))
            .toList());
  }

  private Bounds bounds(DataFile file, ColumnPath column, boolean floating) {
    ColumnStats stats = file.statsOf(column);
    Value min = stats.min();
    Value max = stats.max();
    // Delta and Hudi keep no statistics of a partition column.
    for (Partition.Entry entry : file.partition().entries()) {
      if (entry.field().isIdentity() && column.names().equals(List.of(entry.field().column()))) {
        min = min == null ? entry.value() : min;
        max = max == null ? entry.value() : max;
      }
    }
    return new Bounds(
        min,
        max,
        pruner.mayMatch(new Filter.IsNull(column), file),
        pruner.mayMatch(new Filter.NotNull(column), file),
        floating && !Objects.equals(stats.nans(), 0L));
  }
}
