package dev.tarn.hudi;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Expiry;
import dev.tarn.format.Limitation;
import dev.tarn.format.Operation;
import dev.tarn.format.Overview;
import dev.tarn.format.Snapshot;
import dev.tarn.format.TableStore;
import dev.tarn.format.Transaction;
import dev.tarn.layout.TableDefinition;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One Hudi table. */
final class HudiStore implements TableStore {
  private final TableFolder table;

  /** Set until the first write, which makes the table or finds that another maker has. */
  private @Nullable NewTable unborn;

  private @Nullable HudiSnapshot latest;

  HudiStore(TableFolder table, @Nullable NewTable unborn) {
    this.table = table;
    this.unborn = unborn;
  }

  @Override
  public synchronized HudiSnapshot current() {
    if (unborn != null) {
      return unborn.snapshot();
    }
    HudiSnapshot known = latest;
    latest =
        table.reading(
            () -> {
              TableConfig config = TableConfig.read(table);
              Timeline timeline = Timeline.read(table, config);
              return known != null && known.isNewest(config, timeline)
                  ? known
                  : new HudiSnapshot(table, config, new Cut(timeline, timeline.newestCommit()));
            });
    return latest;
  }

  @Override
  public Snapshot at(Version version) {
    return table.reading(
        () -> {
          TableConfig config = current().config();
          Timeline timeline = Timeline.read(table, config).withArchive();
          List<Event> intact = Cleaning.intactCommits(timeline);
          Optional<Event> commit =
              intact.stream().filter(event -> event.time().equals(version.id())).findFirst();
          if (commit.isEmpty()) {
            throw new TarnException(
                ErrorCode.VERSION_NOT_FOUND,
                table.root()
                    + " does not keep the version "
                    + version
                    + intact.stream()
                        .findFirst()
                        .map(oldest -> " (oldest: " + oldest.time() + ")")
                        .orElse("")
                    + ". See its history with: tarn timeline "
                    + table.root());
          }
          return new HudiSnapshot(table, config, new Cut(timeline, commit));
        });
  }

  @Override
  public List<TimelineEntry> timeline() {
    return table.holdsTable() ? overview().timelineWithArchive() : List.of();
  }

  @Override
  public Overview overview() {
    return table.reading(() -> new HudiOverview(table));
  }

  @Override
  public Transaction begin(Snapshot snapshot, Operation operation, List<DataFile> inputs) {
    HudiSnapshot base = (HudiSnapshot) snapshot;
    return table.writing(
        () -> {
          requireWritable(base);
          // After a lost race the table is another maker's, and may be of any kind.
          if (!makeTable()) {
            requireWritable(current());
          }
          return HudiTransaction.begin(base, operation, inputs);
        });
  }

  /** Makes the table if it is still to be made. False if another maker was first. */
  private synchronized boolean makeTable() throws IOException {
    boolean ours = unborn == null || unborn.publish();
    unborn = null;
    return ours;
  }

  static void requireWritable(HudiSnapshot snapshot) {
    for (Limitation limitation : snapshot.limitations()) {
      if (limitation.blocks() == Limitation.Blocks.READING
          || limitation.blocks() == Limitation.Blocks.WRITING) {
        throw new TarnException(
            ErrorCode.UNSUPPORTED,
            "Tarn cannot write to "
                + snapshot.table().root()
                + ", as it uses "
                + limitation.feature()
                + ". Change it with the engine that made it, or load its rows into a new table.");
      }
    }
  }

  @Override
  public CommitOutcome alter(Snapshot snapshot, TableDefinition next) {
    HudiSnapshot base = (HudiSnapshot) snapshot;
    return table.writing(
        () -> {
          requireWritable(base);
          if (!makeTable()) {
            return new CommitOutcome.LostRace(false);
          }
          try (WriteLock lock = WriteLock.acquire(table)) {
            return base.isNewest(lock.config(), lock.timeline())
                ? Alteration.apply(lock, base, next)
                : new CommitOutcome.LostRace(true);
          }
        });
  }

  /** Hudi's own restore erases the later history, so the rows are copied instead. */
  @Override
  public Optional<CommitOutcome> restore(Snapshot base, Snapshot target) {
    return Optional.empty();
  }

  @Override
  public Expiry planExpiry(Instant keepSince) {
    return table.reading(
        () -> {
          HudiSnapshot current = current();
          requireWritable(current);
          return new HudiExpiry(current, keepSince);
        });
  }
}
