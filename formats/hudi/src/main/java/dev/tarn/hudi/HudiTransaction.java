package dev.tarn.hudi;

import static java.util.stream.Collectors.toSet;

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
import dev.tarn.layout.Ordering;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One write, under the instant that names its files and stamps its new rows. */
final class HudiTransaction implements Transaction {
  /** How long a commit waits for other engines' pending writes to show what they change. */
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /**
   * After giving way to so many writes, an optimize keeps later ones off its files while it waits.
   */
  private static final int COURTESIES = 3;

  private final HudiSnapshot planned;
  private final TableFolder table;
  private final Operation operation;
  private final Claim claim;
  private final byte[] request;
  private final KeyGenerator keys;
  private final Map<Partition, String> inputFolders = new HashMap<>();
  private final Set<String> waitedFor = new HashSet<>();

  /** While an optimize shows its plan, the writes that were pending before it did. */
  private @Nullable Set<String> unwarned;

  private boolean over;

  private HudiTransaction(
      HudiSnapshot planned,
      Operation operation,
      List<DataFile> inputs,
      KeyGenerator keys,
      Claim claim,
      byte[] request) {
    this.keys = keys;
    this.planned = planned;
    this.table = planned.table();
    this.operation = operation;
    this.claim = claim;
    this.request = request;
    inputs.forEach(file -> inputFolders.put(file.partition(), table.partitionOf(file.location())));
  }

  static HudiTransaction begin(HudiSnapshot base, Operation operation, List<DataFile> inputs)
      throws IOException {
    boolean replaces = operation == Operation.OVERWRITE || operation == Operation.OPTIMIZE;
    byte[] request = replaces ? Commits.request() : new byte[0];
    if (operation == Operation.OPTIMIZE && !Conflicts.othersCluster(base)) {
      // A writer that believes itself alone rolls back all that is pending, except clustering
      // plans.
      request = Commits.clusteringRequest(base.table(), List.of(), 0, Ordering.NONE);
    }
    KeyGenerator keys = operation == Operation.OPTIMIZE ? KeyGenerator.OTHER : KeySpelling.of(base);
    try (WriteLock lock = WriteLock.acquire(base.table())) {
      Optional<Rival> rival = Rival.find(lock, inputs, event -> true);
      if (rival.isPresent() && !rival.get().isUnderWay(lock.timeline())) {
        throw rival.get().refusal(base.table());
      }
      Claim claim =
          lock.start(replaces ? Event.REPLACE_COMMIT : lock.config().writeAction(), request);
      return new HudiTransaction(base, operation, inputs, keys, claim, request);
    }
  }

  @Override
  public List<MetaColumn> metaColumns() {
    if (!planned.config().hasMetaColumns()) {
      return List.of();
    }
    List<MetaColumn.Part> sequence =
        List.of(new MetaColumn.Literal(claim.instant() + "_0_"), MetaColumn.Slot.ROW_NUMBER);
    // Rows that only move keep their keys, however those were made.
    List<String> key = operation == Operation.OPTIMIZE ? List.of() : planned.definition().key();
    return List.of(
        new MetaColumn(
            AvroSchemas.COMMIT_TIME, List.of(new MetaColumn.Literal(claim.instant())), true),
        new MetaColumn(AvroSchemas.SEQUENCE_NUMBER, sequence, true),
        new MetaColumn(AvroSchemas.RECORD_KEY, key.isEmpty() ? sequence : keys.parts(key), true),
        new MetaColumn(AvroSchemas.PARTITION_PATH, List.of(MetaColumn.Slot.FOLDER), false),
        new MetaColumn(AvroSchemas.FILE_NAME, List.of(MetaColumn.Slot.FILE_NAME), false));
  }

  @Override
  public Optional<Location> witness() {
    return Optional.of(claim.markers());
  }

  @Override
  public Location newFile(Partition partition) {
    String folder = inputFolders.get(partition);
    return name(
        folder == null ? planned.paths().format(partition) : folder,
        FileName.newGroup(partition.bucket()),
        "CREATE");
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
          Instant deadline = Instant.now().plus(PATIENCE);
          while (true) {
            Rival rival;
            try (WriteLock lock = WriteLock.acquire(table)) {
              if (!base.isNewest(lock.config(), lock.timeline())) {
                return new CommitOutcome.LostRace(true);
              }
              Optional<Event> action = lock.inflight(claim);
              if (action.isEmpty() || !stillFits(base, change)) {
                return new CommitOutcome.LostRace(false);
              }
              HudiStore.requireWritable(base);
              Landing landing = new Landing(lock, claim, action.get(), base, operation, change);
              Optional<Rival> found = rival(landing, lock, deadline);
              boolean insists = waitedFor.size() >= COURTESIES;
              if (operation == Operation.OPTIMIZE
                  && unwarned == null
                  && (found.isEmpty() || insists)) {
                landing.announce();
                unwarned = lock.timeline().pending().stream().map(Event::time).collect(toSet());
                found = rival(landing, lock, deadline);
                if (found.isPresent() && !insists) {
                  landing.request(request);
                  unwarned = null;
                }
              }
              if (found.isEmpty()) {
                return land(landing, lock, change);
              }
              rival = found.get();
              waitedFor.add(rival.event().time());
            }
            // Outside the lock, which the rival may need.
            rival.await(table, base.config(), deadline);
          }
        });
  }

  private boolean stillFits(HudiSnapshot base, Change change) throws IOException {
    // Before version 8 a log file does not show which of its blocks have been committed.
    return Conflicts.stillFits(planned, base, operation, change)
        && (base.config().storesCompletionTimes()
            || operation == Operation.OVERWRITE
            || !Conflicts.touchedSince(planned.cut(), base.cut().timeline(), change.removed()));
  }

  /** A write to wait for. One that cannot be waited for, or no longer, is refused. */
  private Optional<Rival> rival(Landing landing, WriteLock lock, Instant deadline)
      throws IOException {
    Optional<Rival> rival =
        landing.rival(event -> unwarned != null && !unwarned.contains(event.time()));
    if (rival.isEmpty()
        || (rival.get().isUnderWay(lock.timeline()) && Instant.now().isBefore(deadline))) {
      return rival;
    }
    if (!rival.get().checksForItself(table)) {
      throw rival.get().refusal(table);
    }
    return Optional.empty();
  }

  private CommitOutcome land(Landing landing, WriteLock lock, Change change) throws IOException {
    if (operation == Operation.OPTIMIZE
        && !folders(change.removed()).containsAll(folders(change.added()))) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "some rows of "
              + table.root()
              + " are not in the folders that their partition values name, and optimize would move them. Use the engine that wrote the table.");
    }
    if (operation == Operation.OPTIMIZE
        && lock.config().pinsRows()
        && !groups(change.removed()).containsAll(groups(change.added()))) {
      throw new TarnException(
          ErrorCode.INTERNAL,
          "an optimize of "
              + table.root()
              + " would move rows to a new file group. Nothing was changed. Please report this.");
    }
    CommitOutcome outcome = landing.complete();
    if (outcome instanceof CommitOutcome.Landed) {
      over = true;
      Upkeep.runIfDue(lock);
    }
    return outcome;
  }

  private Set<String> groups(List<DataFile> files) {
    return files.stream().map(file -> table.groupOf(file.location())).collect(toSet());
  }

  private Set<String> folders(List<DataFile> files) {
    return files.stream().map(file -> table.partitionOf(file.location())).collect(toSet());
  }

  @Override
  public void abort() {
    end(false);
  }

  @Override
  public void giveWay() {
    end(operation == Operation.OPTIMIZE);
  }

  private void end(boolean mayComplete) {
    if (!over) {
      over = true;
      table.writing(
          () -> {
            try (WriteLock lock = WriteLock.acquire(table)) {
              Optional<Event> action = mayComplete ? lock.inflight(claim) : Optional.empty();
              if (action.isPresent()
                  && Conflicts.othersWroteSince(planned.cut(), lock.timeline())) {
                completeEmpty(lock, action.get());
              } else {
                lock.settle(claim);
              }
              return true;
            }
          });
    }
  }

  /**
   * Just after its commit, Spark lists the pending plans and reads each. Were one gone by then, it
   * would report as failed a statement that has landed.
   */
  private void completeEmpty(WriteLock lock, Event action) throws IOException {
    claim.markedFiles().forEach(table.storage()::delete);
    table.storage().put(lock.timeline().locate(action.in(State.REQUESTED)), request);
    lock.complete(
        claim,
        action,
        Entries.of(Map.of()),
        Commits.replacement(lock.config(), "CLUSTER", List.of(), Map.of(), Map.of()));
  }

  @Override
  public void close() {
    over = true;
    claim.close();
  }
}
