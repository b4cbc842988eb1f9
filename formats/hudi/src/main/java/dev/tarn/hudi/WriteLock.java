package dev.tarn.hudi;

import dev.tarn.core.TarnException;
import dev.tarn.core.Version;
import dev.tarn.format.CommitOutcome;
import dev.tarn.storage.ProcessLock;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hudi.avro.model.HoodieMetadataRecord;

/**
 * The sole right to change a table's timeline, among Tarn's writers in all processes. Taking it
 * first clears up after any of them that died.
 */
final class WriteLock implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(10);

  private final TableFolder table;
  private final ProcessLock lock;
  private final TableConfig config;
  private final Optional<MetadataTable> metadata;
  private Timeline timeline;

  private WriteLock(TableFolder table, ProcessLock lock) throws IOException {
    this.table = table;
    this.lock = lock;
    this.config = TableConfig.read(table);
    this.metadata = MetadataTable.open(table, config);
    this.timeline = Timeline.read(table, config);
  }

  static WriteLock acquire(TableFolder table) throws IOException {
    ProcessLock lock = ProcessLock.acquire(table.meta(Claim.FOLDER + "/commit.lock"), PATIENCE);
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

  /** Completes an action: first in the metadata table, then by the one file that makes it count. */
  CommitOutcome complete(
      Claim claim, Event action, Map<String, List<HoodieMetadataRecord>> entries, byte[] body)
      throws IOException {
    String newest = timeline.newestTime();
    if (metadata.isPresent()) {
      Map<String, List<HoodieMetadataRecord>> kept = new HashMap<>(entries);
      kept.keySet().retainAll(config.list(TableConfig.INDEXES));
      metadata.get().undo(action.time());
      newest = Collections.max(List.of(newest, metadata.get().commit(action.time(), kept)));
    }
    Event done = action.completedAt(timeline.after(newest));
    try {
      timeline.publish(done, body);
    } catch (IOException e) {
      if (!table.storage().exists(timeline.locate(done))) {
        throw e;
      }
    }
    Optional<Event> newestCommit = done.isWrite() ? Optional.of(done) : timeline.newestCommit();
    try {
      timeline = Timeline.read(table, config);
      claim.retire();
    } catch (IOException | RuntimeException e) {
      // The commit stands, and the next writer clears up.
    }
    return new CommitOutcome.Landed(newestCommit.map(commit -> new Version(commit.time())));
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
      metadata.ifPresent(index -> index.undo(claim.instant()));
      claim.markedFiles().forEach(table.storage()::delete);
      timeline.filesOf(claim.instant()).forEach(table.storage()::delete);
      timeline = Timeline.read(table, config);
    }
    claim.retire();
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (TarnException e) {
      // Reporting it would turn a landed commit into a failure, whose files are then deleted.
    }
  }
}
