package dev.tarn.hudi;

import static java.util.stream.Collectors.toSet;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry.State;
import dev.tarn.format.Change;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hudi.avro.model.HoodieMetadataRecord;
import org.apache.hudi.avro.model.HoodieWriteStat;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to complete a write, under the table's lock. Other engines need not share that lock,
 * so the timeline is listed again after each step that they could have missed.
 */
final class Landing {
  private final WriteLock lock;
  private final TableFolder table;
  private final Claim claim;
  private final Event action;
  private final HudiSnapshot base;
  private final Operation operation;
  private final Change change;
  private final List<DataFile> removed;

  Landing(
      WriteLock lock,
      Claim claim,
      Event action,
      HudiSnapshot base,
      Operation operation,
      Change change) {
    this.lock = lock;
    this.table = lock.table();
    this.claim = claim;
    this.action = action;
    this.base = base;
    this.operation = operation;
    this.change = change;
    this.removed = change.removed();
  }

  Optional<Rival> rival(Predicate<Event> warned) throws IOException {
    return Rival.find(lock, removed, warned);
  }

  /**
   * Shows the plan, which keeps a write that starts later off its files, and lists the timeline for
   * those that started earlier. Only now, so that other engines' updates are not held up for long.
   */
  void announce() throws IOException {
    request(Commits.clusteringRequest(table, removed, change.added().size(), change.ordering()));
    lock.refresh();
  }

  void request(byte[] plan) throws IOException {
    table.storage().put(lock.timeline().locate(action.in(State.REQUESTED)), plan);
  }

  CommitOutcome complete() throws IOException {
    Map<String, DataFile> ended = new LinkedHashMap<>();
    removed.forEach(file -> ended.put(table.groupOf(file.location()), file));
    List<StoredFile> added = new ArrayList<>();
    List<HoodieWriteStat> written = new ArrayList<>();
    for (DataFile file : change.added()) {
      StoredFile stored =
          new StoredFile(
              table.partitionOf(file.location()), FileName.of(file.location()), file.bytes());
      added.add(stored);
      written.add(stat(stored, file.rows(), ended.remove(table.groupOf(file.location()))));
    }
    for (String partition : added.stream().map(StoredFile::partition).collect(toSet())) {
      table.markPartition(partition, claim.instant());
    }
    // Readers that list folders would take any other file of this instant for a part of it.
    Set<Location> unused = new HashSet<>(claim.markedFiles());
    change.added().forEach(file -> unused.remove(file.location()));
    unused.forEach(table.storage()::delete);

    Map<String, String> extra = new HashMap<>();
    extra.put(CommitBody.SCHEMA, base.avro().toString());
    SchemaHistory.withIds(base).ifPresent(schema -> extra.put(CommitBody.SCHEMA_WITH_IDS, schema));
    change.batchId().ifPresent(id -> extra.put(CommitBody.BATCH_ID, id));
    change
        .position()
        .ifPresent(at -> extra.put(CommitBody.STREAM + at.stream(), Long.toString(at.position())));
    byte[] body = body(written, extra, ended.values());
    Map<String, List<HoodieMetadataRecord>> entries =
        IndexEntries.of(base, operation, change, added, claim.instant());
    if (!outlastLaterBounds(entries.getOrDefault(MetadataTable.PARTITION_STATS, List.of()))) {
      return new CommitOutcome.LostRace(false);
    }
    StatsIndex index = StatsIndex.read(table, base.config());
    StatsIndex safe = index.withoutNans(change.added());
    if (!safe.equals(index)) {
      safe.write(table, base.config());
    }
    String indexed =
        lock.index(
            action,
            Entries.of(entries).then(new KeyEntries(base, operation, removed, change.added())));
    return stillStands()
        ? lock.complete(claim, action, indexed, body)
        : new CommitOutcome.LostRace(false);
  }

  /**
   * Hudi applies entries in the order in which their writes began, so a partition's exact bounds
   * from a write that overtook this one would hide this one's rows. These are therefore stored
   * again, last, to widen those. False where bounds cannot be widened.
   */
  private boolean outlastLaterBounds(List<HoodieMetadataRecord> bounds) throws IOException {
    if (bounds.isEmpty()
        || base.cut().commits().stream()
            .allMatch(commit -> commit.time().compareTo(claim.instant()) < 0)) {
      return true;
    }
    if (IndexEntries.restatesPartitions(base)) {
      return false;
    }
    bounds.forEach(entry -> entry.getColumnStatsMetadata().setIsTightBound(false));
    if (lock.metadata().isPresent()) {
      lock.metadata().get().commitApart(Entries.of(Map.of(MetadataTable.PARTITION_STATS, bounds)));
    }
    return true;
  }

  private boolean stillStands() throws IOException {
    Timeline present = lock.refresh();
    boolean undisturbed =
        (operation == Operation.OPTIMIZE || operation == Operation.APPEND)
            ? !Conflicts.touchedSince(base.cut(), present, removed)
            : base.cut().isNewestOf(present);
    return undisturbed && lock.inflight(claim).isPresent() && rival(event -> true).isEmpty();
  }

  /** The counts tell how the file's size changed; which rows were updated is not known here. */
  private static HoodieWriteStat stat(StoredFile file, long rows, @Nullable DataFile before) {
    HoodieWriteStat stat =
        Commits.stat(
            file,
            rows,
            before == null ? Commits.NO_COMMIT : FileName.of(before.location()).instant());
    long growth = rows - (before == null ? 0 : before.rows());
    stat.setNumInserts(Math.max(0, growth));
    stat.setNumDeletes(Math.max(0, -growth));
    if (before != null && !FileName.of(before.location()).isLog()) {
      stat.setPrevBaseFile(before.location().name());
    }
    return stat;
  }

  private byte[] body(
      List<HoodieWriteStat> written, Map<String, String> extra, Collection<DataFile> ended)
      throws IOException {
    String name =
        switch (operation) {
          case APPEND -> "BULK_INSERT";
          case OVERWRITE ->
              removed.size() < base.files().size() ? "INSERT_OVERWRITE" : "INSERT_OVERWRITE_TABLE";
          case UPSERT -> "UPSERT";
          case DELETE -> "DELETE";
          case OPTIMIZE -> "CLUSTER";
        };
    Map<String, List<String>> replaced = new HashMap<>();
    for (DataFile file : ended) {
      replaced
          .computeIfAbsent(table.partitionOf(file.location()), partition -> new ArrayList<>())
          .add(FileName.of(file.location()).group());
    }
    if (action.action().equals(Event.REPLACE_COMMIT)) {
      return Commits.replacement(base.config(), name, written, extra, replaced);
    }
    if (!replaced.isEmpty()) {
      throw new TarnException(
          ErrorCode.INTERNAL,
          "a Hudi " + name + " cannot remove a file that has no successor. Please report this.");
    }
    return Commits.body(base.config(), name, written, extra);
  }
}
