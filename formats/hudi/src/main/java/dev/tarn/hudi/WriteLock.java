package dev.tarn.hudi;

import static java.util.stream.Collectors.toSet;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry.State;
import dev.tarn.core.Version;
import dev.tarn.format.CommitOutcome;
import dev.tarn.locks.Hold;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The sole right to change a table's timeline, among the writers in all processes. Taking it first
 * clears up after any of Tarn's that died.
 */
final class WriteLock implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(10);

  private final TableFolder table;
  private final Hold lock;
  private final TableConfig config;
  private final Optional<MetadataTable> metadata;
  private Timeline timeline;
  private boolean inDoubt;

  private WriteLock(TableFolder table, Hold lock) throws IOException {
    this.table = table;
    this.lock = lock;
    this.config = TableConfig.read(table);
    this.metadata = MetadataTable.open(table, config);
    this.timeline = Timeline.read(table, config);
  }

  static WriteLock acquire(TableFolder table) throws IOException {
    Hold lock = TimelineLock.acquire(table, PATIENCE);
    boolean handedOver = false;
    try {
      WriteLock held = new WriteLock(table, lock);
      held.recover();
      handedOver = true;
      return held;
    } finally {
      if (!handedOver) {
        lock.close();
      }
    }
  }

  TableFolder table() {
    return table;
  }

  TableConfig config() {
    return config;
  }

  Timeline timeline() {
    return timeline;
  }

  Optional<MetadataTable> metadata() {
    return metadata;
  }

  /** Such a write may have begun its metadata table commit, which upkeep would roll back. */
  boolean anotherEngineIsWriting() {
    List<String> tarns = Claim.list(table);
    return timeline.pending().stream()
        .anyMatch(event -> !tarns.contains(event.time()) && Heartbeat.isAlive(table, event.time()));
  }

  private void recover() throws IOException {
    for (String instant : Claim.list(table)) {
      Optional<Claim> orphan = Claim.tryTake(table, instant);
      if (orphan.isPresent()) {
        try (Claim claim = orphan.get()) {
          settle(claim);
        }
      }
    }
  }

  /** Puts a new action on the timeline, as pending. */
  Claim start(String action, byte[] request) throws IOException {
    // A lock file outlives its instant when another engine rolls that back.
    String instant =
        timeline.after(
            Collections.max(
                Stream.concat(Stream.of(timeline.newestTime()), Claim.list(table).stream())
                    .toList()));
    Claim claim = Claim.tryTake(table, instant).orElseThrow();
    try {
      claim.startHeartbeat();
      timeline.start(Event.requested(instant, action), request);
      timeline = Timeline.read(table, config);
      return claim;
    } catch (IOException | RuntimeException e) {
      claim.close();
      throw e;
    }
  }

  /** The action that a claim is for, unless it has completed or been rolled back. */
  Optional<Event> pending(Claim claim) {
    return timeline.pending().stream()
        .filter(event -> event.time().equals(claim.instant()))
        .findFirst();
  }

  /** A claim's action, unless any engine has begun to roll it back, or may have. */
  Optional<Event> inflight(Claim claim) throws IOException {
    for (Event event : timeline.pending()) {
      if (event.action().equals("rollback") && timeline.plan(event).contains(claim.instant())) {
        return Optional.empty();
      }
    }
    return pending(claim).filter(event -> event.state() == State.INFLIGHT && !claim.hasLapsed());
  }

  /** Lists the timeline again, for what writers that do not share the lock have done to it. */
  Timeline refresh() {
    timeline = Timeline.read(table, config);
    return timeline;
  }

  CommitOutcome complete(Claim claim, Event action, Entries entries, byte[] body)
      throws IOException {
    if (metadata.isPresent()) {
      metadata.get().undo(action.time());
    }
    return complete(claim, action, index(action, entries), body);
  }

  /** Makes the table exist, if its properties are still a draft. */
  void publishDraft() throws IOException {
    if (table.isNew() && !table.holdsTable()) {
      lock.confirm();
      if (!table.storage().putIfAbsent(table.properties(), config.bytes())) {
        throw new TarnException(
            ErrorCode.CONFLICT,
            "another engine has just made a table at " + table.root() + ". Try again.");
      }
      table.storage().delete(table.propertiesDraft());
    }
  }

  /** The first step in completing an action. Returns the time that the second must come after. */
  String index(Event action, Entries entries) throws IOException {
    lock.confirm();
    return metadata.isPresent() ? metadata.get().commit(action.time(), entries) : "";
  }

  /** The second step: the one file that makes the action count. */
  CommitOutcome complete(Claim claim, Event action, String indexed, byte[] body)
      throws IOException {
    String newest = Collections.max(List.of(timeline.newestTime(), indexed));
    Event done = action.completedAt(timeline.after(newest));
    if (done.isWrite()) {
      keepUndoable(done);
    }
    publishDraft();
    lock.confirm();
    inDoubt = true;
    timeline.publish(done, body);
    inDoubt = false;
    Optional<Event> newestCommit = done.isWrite() ? Optional.of(done) : timeline.newestCommit();
    try {
      timeline = Timeline.read(table, config);
      claim.retire();
    } catch (RuntimeException e) {
      // The commit stands, and the next writer clears up.
    }
    return new CommitOutcome.Landed(newestCommit.map(commit -> new Version(commit.time())));
  }

  /**
   * Lets other engines roll back their pending writes, should those fail, once this one has passed
   * them.
   */
  private void keepUndoable(Event done) throws IOException {
    Set<String> passed =
        timeline.pending().stream()
            // Plans for compaction and clustering are run again, and never rolled back for good.
            .filter(event -> event.isWrite() && event.action().equals(event.finalAction()))
            .filter(event -> event.time().compareTo(done.time()) < 0)
            .map(Event::time)
            .collect(toSet());
    if (!passed.isEmpty()) {
      Heartbeat.keepStandIns(table, timeline.pending().stream().map(Event::time).collect(toSet()));
      for (String instant : passed) {
        Heartbeat.standIn(table, instant);
      }
    }
  }

  /**
   * Ends a claim whose writer will not go on: a write is taken back, and a clean, which may have
   * deleted files already, is finished. Each step can be repeated after a crash.
   */
  void settle(Claim claim) throws IOException {
    Optional<Event> action = pending(claim);
    if (action.isPresent() && action.get().action().equals(Event.CLEAN)) {
      Cleaning.finish(this, claim, action.get());
      return;
    }
    if (action.isPresent()) {
      lock.confirm();
      // First of all, so that a writer wrongly taken for dead cannot commit what is left.
      table.storage().delete(timeline.locate(action.get().in(State.INFLIGHT)));
      if (metadata.isPresent()) {
        metadata.get().undo(claim.instant());
      }
      claim.markedFiles().forEach(table.storage()::delete);
      timeline.filesOf(claim.instant()).forEach(table.storage()::delete);
      timeline = Timeline.read(table, config);
    }
    claim.retire();
  }

  @Override
  public void close() {
    try {
      if (inDoubt) {
        // The next holder would roll back a commit that may yet arrive.
        lock.abandon();
      } else {
        lock.close();
      }
    } catch (IOException | TarnException e) {
      // Reporting it would turn a landed commit into a failure, whose files are then deleted.
    }
  }
}
