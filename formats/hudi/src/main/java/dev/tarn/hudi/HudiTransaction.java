package dev.tarn.hudi;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry.State;
import dev.tarn.format.Change;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.MetaColumn;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.format.Transaction;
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
import org.apache.hudi.avro.model.HoodieMetadataRecord;
import org.apache.hudi.avro.model.HoodieWriteStat;
import org.jspecify.annotations.Nullable;

/** One write, under the instant that names its files and stamps its new rows. */
final class HudiTransaction implements Transaction {
  private final HudiSnapshot planned;
  private final TableFolder table;
  private final Operation operation;
  private final Claim claim;
  private boolean over;

  private HudiTransaction(HudiSnapshot planned, Operation operation, Claim claim) {
    this.planned = planned;
    this.table = planned.table();
    this.operation = operation;
    this.claim = claim;
  }

  static HudiTransaction begin(HudiSnapshot base, Operation operation) throws IOException {
    boolean replaces = operation == Operation.OVERWRITE || operation == Operation.OPTIMIZE;
    byte[] request = replaces ? Commits.request() : new byte[0];
    try (WriteLock lock = WriteLock.acquire(base.table())) {
      return new HudiTransaction(
          base,
          operation,
          lock.start(replaces ? Event.REPLACE_COMMIT : lock.config().writeAction(), request));
    }
  }

  @Override
  public List<MetaColumn> metaColumns() {
    List<MetaColumn.Part> sequence =
        List.of(new MetaColumn.Literal(claim.instant() + "_0_"), MetaColumn.Slot.ROW_NUMBER);
    List<String> key = planned.definition().key();
    return List.of(
        new MetaColumn(
            AvroSchemas.COMMIT_TIME, List.of(new MetaColumn.Literal(claim.instant())), true),
        new MetaColumn(AvroSchemas.SEQUENCE_NUMBER, sequence, true),
        new MetaColumn(
            AvroSchemas.RECORD_KEY,
            key.isEmpty() ? sequence : KeyGenerator.of(planned.config()).parts(key),
            true),
        new MetaColumn(AvroSchemas.PARTITION_PATH, List.of(MetaColumn.Slot.FOLDER), false),
        new MetaColumn(AvroSchemas.FILE_NAME, List.of(MetaColumn.Slot.FILE_NAME), false));
  }

  @Override
  public Location newFile(Partition partition) {
    return name(planned.paths().format(partition), FileName.newGroup(partition.bucket()), "CREATE");
  }

  @Override
  public Location successorOf(DataFile file) {
    return name(table.partitionOf(file.location()), FileName.of(file.location()).group(), "MERGE");
  }

  private Location name(String partition, String group, String kind) {
    Location file = new StoredFile(partition, FileName.base(group, claim.instant()), 0).in(table);
    return table.writing(
        () -> {
          claim.mark(file, kind);
          return file;
        });
  }

  @Override
  public CommitOutcome commit(Snapshot snapshot, Change change) {
    HudiSnapshot base = (HudiSnapshot) snapshot;
    return table.writing(
        () -> {
          try (WriteLock lock = WriteLock.acquire(table)) {
            if (!base.isNewest(lock.config(), lock.timeline())) {
              return new CommitOutcome.LostRace(true);
            }
            Optional<Event> action = lock.inflight(claim);
            if (action.isEmpty() || !Conflicts.stillFits(planned, base, operation, change)) {
              return new CommitOutcome.LostRace(false);
            }
            HudiStore.requireWritable(base);
            List<DataFile> removed =
                operation == Operation.OVERWRITE ? base.files() : change.removed();
            Conflicts.requireUntouched(lock, removed);
            CommitOutcome outcome = land(lock, action.get(), base, change, removed);
            over = true;
            Upkeep.runIfDue(lock);
            return outcome;
          }
        });
  }

  private CommitOutcome land(
      WriteLock lock, Event action, HudiSnapshot base, Change change, List<DataFile> removed)
      throws IOException {
    Map<String, DataFile> ended = new LinkedHashMap<>();
    removed.forEach(file -> ended.put(groupOf(file), file));
    List<StoredFile> added = new ArrayList<>();
    List<HoodieWriteStat> written = new ArrayList<>();
    for (DataFile file : change.added()) {
      StoredFile stored =
          new StoredFile(
              table.partitionOf(file.location()), FileName.of(file.location()), file.bytes());
      table.markPartition(stored.partition(), claim.instant());
      added.add(stored);
      written.add(stat(stored, file.rows(), ended.remove(groupOf(file))));
    }
    // Readers that list folders would take any other file of this instant for a part of it.
    Set<Location> unused = new HashSet<>(claim.markedFiles());
    change.added().forEach(file -> unused.remove(file.location()));
    unused.forEach(table.storage()::delete);

    Map<String, String> extra = new HashMap<>();
    extra.put(CommitBody.SCHEMA, base.avro().toString());
    change.batchId().ifPresent(id -> extra.put(CommitBody.BATCH_ID, id));
    Map<String, List<HoodieMetadataRecord>> entries =
        IndexEntries.of(base, operation, change, added, claim.instant());
    byte[] body = body(action, written, extra, ended.values());
    StatsIndex index = StatsIndex.read(table, base.config());
    StatsIndex safe = index.withoutNans(change.added());
    if (!safe.equals(index)) {
      safe.write(table, base.config());
    }
    if (operation == Operation.OPTIMIZE) {
      // Only now, as Spark would run a pending plan, and fails on two that share a file.
      table
          .storage()
          .put(
              lock.timeline().locate(action.in(State.REQUESTED)),
              Commits.clusteringRequest(table, removed, added.size(), change.ordering()));
    }
    return lock.complete(claim, action, entries, body);
  }

  private String groupOf(DataFile file) {
    return table.partitionOf(file.location()) + "/" + FileName.of(file.location()).group();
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
      Event action,
      List<HoodieWriteStat> written,
      Map<String, String> extra,
      Collection<DataFile> ended)
      throws IOException {
    String name =
        switch (operation) {
          case APPEND -> "BULK_INSERT";
          case OVERWRITE -> "INSERT_OVERWRITE_TABLE";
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
      return Commits.replacement(planned.config(), name, written, extra, replaced);
    }
    if (!replaced.isEmpty()) {
      throw new TarnException(
          ErrorCode.INTERNAL,
          "a Hudi " + name + " cannot remove a file that has no successor. Please report this.");
    }
    return Commits.body(planned.config(), name, written, extra);
  }

  @Override
  public void abort() {
    if (!over) {
      over = true;
      table.writing(
          () -> {
            try (WriteLock lock = WriteLock.acquire(table)) {
              lock.settle(claim);
              return true;
            }
          });
    }
  }

  @Override
  public void close() {
    over = true;
    claim.close();
  }
}
