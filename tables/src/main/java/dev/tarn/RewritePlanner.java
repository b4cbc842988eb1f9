package dev.tarn;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.tarn.core.ByteSize;
import dev.tarn.core.Location;
import dev.tarn.engine.read.TableScans;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.write.Job;
import dev.tarn.engine.write.Survey;
import dev.tarn.format.DataFile;
import dev.tarn.format.FileShape.Trait;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.Ordering;
import dev.tarn.plan.FileSizes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Chooses which files an optimize rewrites, and groups them into commits. */
final class RewritePlanner {
  /** Files that are rewritten together; of one partition, unless they have an earlier layout. */
  record Group(List<DataFile> files, Optional<Partition> partition, boolean whole) {
    long bytes() {
      return FileSizes.bytes(files);
    }
  }

  private static final int FILES_PER_COMMIT = 128;
  private static final long MIN_COMMIT = 64L << 20;
  private static final long MAX_COMMIT = 8L << 30;

  /** Ordering a partition in parts writes it twice or more, so that starts much later. */
  private static final long MAX_ORDERED_COMMIT = 64L << 30;

  private static final int MIN_ORDERED_FILES = 16;

  private final Optional<ByteSize> commitSize;
  private final Database database;
  private final Snapshot snapshot;
  private final TableScans scans;
  private final Ordering ordering;
  private final FileSizes sizes;
  private final long commitBytes;

  RewritePlanner(
      Database database,
      Snapshot snapshot,
      Ordering ordering,
      FileSizes sizes,
      Optional<ByteSize> commitSize) {
    this.database = database;
    this.snapshot = snapshot;
    this.scans = new TableScans(database, snapshot);
    this.ordering = ordering;
    this.sizes = sizes;
    this.commitSize = commitSize;
    this.commitBytes =
        commitSize
            .map(ByteSize::bytes)
            .orElse(
                (long)
                    Math.max(
                        MIN_COMMIT,
                        Math.min(MAX_COMMIT, (double) FILES_PER_COMMIT * sizes.target())));
  }

  /** A bucket is one file, however large it grows, and so are the rows that are pinned to one. */
  static FileSizes sizes(Snapshot snapshot, Optional<ByteSize> asked) {
    return snapshot.buckets().isPresent() || pinsRows(snapshot)
        ? new FileSizes(Long.MAX_VALUE)
        : FileSizes.of(asked.orElse(snapshot.definition().fileSize()));
  }

  /** The jobs of one commit. What the survey has found out about the files is used again. */
  List<Job> jobs(List<Group> batch, boolean anew) {
    scans.prepare(batch.stream().flatMap(group -> group.files().stream()).toList());
    return batch.stream()
        .map(
            group ->
                new Job(
                    scans.read(group.files()),
                    ordering,
                    sizes,
                    group.partition(),
                    anew || !isPacking(group)
                        ? Optional.empty()
                        : Optional.of(new Job.Packing(group.files(), scans))))
        .toList();
  }

  /** Whether rows only change files, and no file has to keep its identity. */
  private boolean isPacking(Group group) {
    return ordering instanceof Ordering.AsArrived
        && group.partition().isPresent()
        && snapshot.buckets().isEmpty()
        && (group.files().size() > 1 || sizes.count(group.bytes()) > 1);
  }

  static boolean pinsRows(Snapshot snapshot) {
    return snapshot.shape().has(Trait.PINS_ROWS);
  }

  /**
   * The sets of files among which rows may move: partitions, or single files if rows are pinned.
   */
  static List<List<DataFile>> units(Snapshot snapshot, List<DataFile> files) {
    return pinsRows(snapshot)
        ? files.stream().map(List::of).toList()
        : List.copyOf(
            files.stream()
                .collect(groupingBy(DataFile::partition, LinkedHashMap::new, Collectors.toList()))
                .values());
  }

  /** Whether pinned rows keep an optimize from merging, splitting or ordering files as it would. */
  static boolean isHeldBack(
      Snapshot snapshot, List<DataFile> files, Ordering ordering, Optional<ByteSize> asked) {
    if (!pinsRows(snapshot) || snapshot.buckets().isPresent()) {
      return false;
    }
    FileSizes wanted = FileSizes.of(asked.orElse(snapshot.definition().fileSize()));
    return files.stream().anyMatch(wanted::isLarge)
        || files.stream().collect(groupingBy(DataFile::partition)).values().stream()
            .anyMatch(
                partition ->
                    ordering instanceof Ordering.AsArrived
                        ? !wanted.mergeable(partition).isEmpty()
                        : partition.size() > 1);
  }

  static boolean hasOldLayout(Snapshot snapshot, DataFile file) {
    return !file.partition().fields().equals(snapshot.partitionFields());
  }

  List<Group> everything(List<DataFile> files) {
    // Apart, files of two layouts would each leave a file in a partition, for another round to
    // merge.
    if (files.stream().anyMatch(file -> hasOldLayout(snapshot, file))
        && chunks(files).size() == 1) {
      return List.of(new Group(files, Optional.empty(), true));
    }
    return groups(files, partitions -> partitions);
  }

  List<Group> needed(List<DataFile> files) {
    return groups(
        files,
        partitions ->
            ordering instanceof Ordering.AsArrived
                ? partitions.stream()
                    .map(partition -> due(partition, sizes.mergeable(partition)))
                    .toList()
                : overlapping(partitions));
  }

  private List<Group> groups(List<DataFile> files, UnaryOperator<List<List<DataFile>>> choose) {
    List<Group> groups = new ArrayList<>();
    chunks(files.stream().filter(file -> hasOldLayout(snapshot, file)).toList())
        .forEach(chunk -> groups.add(new Group(chunk, Optional.empty(), false)));
    List<List<DataFile>> partitions =
        units(
            snapshot,
            files.stream()
                .filter(file -> !hasOldLayout(snapshot, file))
                .filter(
                    file ->
                        snapshot.buckets().isEmpty()
                            || file.rows() > 0
                            || !file.pending().isEmpty())
                .toList());
    List<List<DataFile>> chosen = choose.apply(partitions);
    for (int i = 0; i < partitions.size(); i++) {
      List<DataFile> some = chosen.get(i);
      List<List<DataFile>> chunks =
          ordering instanceof Ordering.AsArrived ? chunks(some) : neighbourhoods(some);
      for (List<DataFile> chunk : chunks) {
        groups.add(
            new Group(
                chunk,
                Optional.of(chunk.get(0).partition()),
                some.size() == partitions.get(i).size()
                    && (chunks.size() == 1 || ordering instanceof Ordering.AsArrived)));
      }
    }
    return groups;
  }

  private List<DataFile> due(List<DataFile> partition, List<DataFile> small) {
    Set<Location> merged = small.stream().map(DataFile::location).collect(toSet());
    return partition.stream()
        .filter(
            file ->
                merged.contains(file.location())
                    || sizes.isLarge(file)
                    || !file.pending().isEmpty())
        .toList();
  }

  private List<List<DataFile>> overlapping(List<List<DataFile>> partitions) {
    List<List<DataFile>> chosen = new ArrayList<>();
    for (List<List<DataFile>> batch : pack(partitions, List::size, Survey.MAX_FILES)) {
      List<List<DataFile>> due =
          batch.stream()
              .map(partition -> due(partition, sizes.mergeableInTiers(partition)))
              .toList();
      List<DataFile> open =
          IntStream.range(0, batch.size())
              .filter(i -> due.get(i).size() < batch.get(i).size())
              .mapToObj(batch::get)
              .flatMap(List::stream)
              .toList();
      Survey survey = open.isEmpty() ? null : new Survey(database, scans, open, ordering, sizes);
      for (int i = 0; i < batch.size(); i++) {
        chosen.add(
            survey == null || due.get(i).size() == batch.get(i).size()
                ? due.get(i)
                : survey.select(batch.get(i), due.get(i), sizes));
      }
    }
    return chosen;
  }

  /**
   * Ordered files are best planned together. Too many for one commit are ordered in groups of
   * neighbours instead, which later rounds merge further.
   */
  private List<List<DataFile>> neighbourhoods(List<DataFile> files) {
    double limit =
        Math.max(
            (double) commitSize.map(ByteSize::bytes).orElse(MAX_ORDERED_COMMIT),
            (double) MIN_ORDERED_FILES * sizes.target());
    int count = (int) Math.ceil(FileSizes.bytes(files) / limit);
    return files.isEmpty()
        ? List.of()
        : count <= 1
            ? List.of(files)
            : new Survey(database, scans, files, ordering, sizes).neighbourhoods(files, count);
  }

  /** Even runs of files, each of about one commit. */
  private List<List<DataFile>> chunks(List<DataFile> files) {
    double total = FileSizes.bytes(files);
    long count = Math.max(1, Math.round(total / Math.max(commitBytes, sizes.target())));
    Map<Long, List<DataFile>> chunks = new TreeMap<>();
    long before = 0;
    for (DataFile file : files) {
      chunks
          .computeIfAbsent((long) (before / (total + 1) * count), unseen -> new ArrayList<>())
          .add(file);
      before += file.bytes();
    }
    return List.copyOf(chunks.values());
  }

  List<List<Group>> commits(List<Group> groups) {
    return pack(groups, Group::bytes, commitBytes);
  }

  private static <T> List<List<T>> pack(List<T> items, ToLongFunction<T> weight, long limit) {
    List<List<T>> batches = new ArrayList<>();
    long filled = 0;
    for (T item : items) {
      if (batches.isEmpty() || filled + weight.applyAsLong(item) > limit) {
        batches.add(new ArrayList<>());
        filled = 0;
      }
      batches.get(batches.size() - 1).add(item);
      filled += weight.applyAsLong(item);
    }
    return batches;
  }
}
