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

  private final @Nullable NewTable maker;

  /** Set until the first write, which drafts the table or finds that another maker has. */
  private @Nullable NewTable unborn;

  private @Nullable HudiSnapshot latest;

  HudiStore(TableFolder table, @Nullable NewTable unborn) {
    this.table = table;
    this.maker = unborn;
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
          return making(
              ours -> {
                // After a lost race the table is another maker's, and may be of any kind.
                if (!ours) {
                  requireWritable(current());
                }
                return HudiTransaction.begin(base, operation, inputs);
              });
        });
  }

  /** Runs a write's first step, after drafting the table if it is still to be made. */
  private <T> T making(NewTable.FirstStep<T> step) throws IOException {
    if (maker == null || (!isUnborn() && table.holdsTable())) {
      return step.run(true);
    }
    return maker.draft(
        ours -> {
          synchronized (this) {
            unborn = null;
          }
          return step.run(ours);
        });
  }

  private synchronized boolean isUnborn() {
    return unborn != null;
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
          return making(ours -> ours ? alterLocked(base, next) : new CommitOutcome.LostRace(false));
        });
  }

  private CommitOutcome alterLocked(HudiSnapshot base, TableDefinition next) throws IOException {
    try (WriteLock lock = WriteLock.acquire(table)) {
      if (!base.isNewest(lock.config(), lock.timeline())) {
        return new CommitOutcome.LostRace(true);
      }
      lock.publishDraft();
      return Alteration.apply(lock, base, next);
    }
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
