package dev.tarn;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.Version;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.write.TableWriter;
import dev.tarn.format.Change;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.format.Snapshot;
import dev.tarn.format.Transaction;
import dev.tarn.layout.TableDefinition;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The one commit loop. A commit lands, loses the race and is checked and tried again, or is
 * unknown.
 */
final class Commits {
  private static final int MAX_ATTEMPTS = 100;
  private static final int MAX_PLANS = 20;

  private final Handle table;
  private final Storage storage;
  private final Writers writers;

  /** What a write planned no longer fits the table. Nothing was committed. */
  static final class Outdated extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Outdated() {
      super(null, null, false, false);
    }
  }

  /** Files that are written and ready. */
  interface Prepared {
    /** The change to make on the newest snapshot; throws {@link Outdated} if there is none. */
    Change on(Snapshot newest);
  }

  /** A change that is in the table. */
  record Committed(Change change, Optional<Version> version) {}

  Commits(Storage storage, Handle table) {
    this.table = table;
    this.storage = storage;
    this.writers = new Writers(storage, table.location());
  }

  /** Runs work again from its start for as long as it finds itself outdated. */
  static <T> T replanning(Storage storage, Location table, Supplier<T> work) {
    for (int plan = 0; plan < MAX_PLANS; plan++) {
      try {
        return plan == 0 ? work.get() : new Writers(storage, table).inQueue(work);
      } catch (Outdated e) {
        // The next plan starts from the table as it is now.
      }
    }
    throw conflict(table);
  }

  /**
   * Writes files and commits them. They are deleted only if the commit is known not to have landed.
   */
  Committed write(
      Database database,
      Snapshot base,
      Operation operation,
      List<DataFile> inputs,
      Function<TableWriter, Prepared> work) {
    Writers.Lease lease = writers.register();
    try (lease;
        Transaction transaction = table.store().begin(base, operation, inputs)) {
      TableWriter writer = new TableWriter(database, storage, table.location(), base, transaction);
      boolean written = false;
      try {
        Prepared prepared = work.apply(writer);
        written = true;
        database.listener().progress("Committing", 0);
        return commit(
            base,
            operation,
            transaction,
            newest -> {
              Change change = prepared.on(newest);
              lease.requireHeld();
              return change;
            });
      } catch (RuntimeException e) {
        if (!(e instanceof TarnException known && known.code() == ErrorCode.COMMIT_UNKNOWN)) {
          undo(
              writer,
              written && e instanceof Outdated ? transaction::giveWay : transaction::abort,
              e);
        }
        throw e;
      }
    }
  }

  private static void undo(TableWriter writer, Runnable takeBack, RuntimeException cause) {
    // The files go first: on a full disk, taking the transaction back needs their room.
    for (Runnable step : List.<Runnable>of(writer::discard, takeBack)) {
      try {
        step.run();
      } catch (RuntimeException e) {
        cause.addSuppressed(e);
      }
    }
  }

  private Committed commit(
      Snapshot base, Operation operation, Transaction transaction, Prepared prepared) {
    AtomicReference<Change> change = new AtomicReference<>();
    Optional<Version> version =
        loop(
            newest -> {
              if (!writesAlike(base, table.allowing(newest, operation))) {
                throw new Outdated();
              }
              Change next = prepared.on(newest);
              change.set(next);
              return attempt(transaction, newest, next);
            });
    return new Committed(requireNonNull(change.get()), version);
  }

  private CommitOutcome attempt(Transaction transaction, Snapshot newest, Change change) {
    CommitOutcome outcome;
    try {
      outcome = transaction.commit(newest, change);
    } catch (RuntimeException e) {
      if (e instanceof TarnException) {
        throw e;
      }
      // The adapter did not classify it, so it may have come after the commit.
      outcome = new CommitOutcome.Unknown(e);
    }
    return outcome instanceof CommitOutcome.Unknown ? settle(change).orElse(outcome) : outcome;
  }

  /** A commit whose files are live has landed, whatever became of its reply. */
  private Optional<CommitOutcome> settle(Change change) {
    try {
      Snapshot now = table.store().current();
      Set<Location> added = change.added().stream().map(DataFile::location).collect(toSet());
      return now.files().stream().anyMatch(file -> added.contains(file.location()))
          ? Optional.of(new CommitOutcome.Landed(now.version()))
          : Optional.empty();
    } catch (RuntimeException e) {
      return Optional.empty();
    }
  }

  private static boolean writesAlike(Snapshot a, Snapshot b) {
    TableDefinition one = a.definition();
    TableDefinition other = b.definition();
    return one.schema().equals(other.schema())
        && one.layout().equals(other.layout())
        && one.key().equals(other.key())
        && one.eventTime().equals(other.eventTime())
        && a.partitionFields().equals(b.partitionFields());
  }

  /** Requires files to be live still, with no deletes that they did not have. */
  static void requireLive(Snapshot newest, List<DataFile> files) {
    if (!newest.holds(files)) {
      throw new Outdated();
    }
  }

  /** Commits a new definition, worked out afresh for each attempt, unless it equals the old. */
  Optional<Version> alter(UnaryOperator<TableDefinition> change) {
    Snapshot seen = table.writable();
    // Checked before the lock is made, so that a refusal leaves the table's folder as it was.
    TableDefinition next = change.apply(seen.definition());
    if (next.equals(seen.definition())) {
      return seen.version();
    }
    return loop(
        newest ->
            table
                .store()
                .alter(
                    newest,
                    newest.definition().equals(seen.definition())
                        ? next
                        : change.apply(newest.definition())));
  }

  /** Makes attempts on the newest snapshot until one lands. */
  Optional<Version> loop(Function<Snapshot, CommitOutcome> attempt) {
    // Kept outside, so that failing to release the lock cannot turn a landed commit into a failure.
    AtomicReference<CommitOutcome> last = new AtomicReference<>();
    for (int tries = 1; tries <= MAX_ATTEMPTS; tries++) {
      last.set(null);
      try {
        writers.inTurn(
            () -> {
              last.set(attempt.apply(table.store().current()));
              return true;
            });
      } catch (TarnException e) {
        if (last.get() == null) {
          throw e;
        }
      }
      CommitOutcome outcome = last.get();
      if (outcome instanceof CommitOutcome.Landed landed) {
        return landed.version();
      } else if (outcome instanceof CommitOutcome.Unknown unknown) {
        throw new TarnException(
            ErrorCode.COMMIT_UNKNOWN,
            "it is not known whether the commit to "
                + table.location()
                + " landed ("
                + unknown.cause().getMessage()
                + "). No file was deleted. Look at 'tarn timeline' before you try again; a load with a --batch-id is safe to repeat.",
            unknown.cause());
      } else if (outcome instanceof CommitOutcome.LostRace lost && !lost.filesReusable()) {
        throw new Outdated();
      }
      java.util.concurrent.locks.LockSupport.parkNanos(
          ThreadLocalRandom.current().nextLong(TimeUnit.MILLISECONDS.toNanos(10L * tries)));
    }
    throw conflict(table.location());
  }

  private static TarnException conflict(Location table) {
    return new TarnException(
        ErrorCode.CONFLICT,
        "other writers kept changing " + table + ", so this change was not committed. Try again.");
  }
}
