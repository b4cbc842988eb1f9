package dev.tarn;

import static java.util.Objects.requireNonNull;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Parallel;
import dev.tarn.engine.sql.Transfers;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.Expiry;
import dev.tarn.format.TableFormat;
import dev.tarn.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Deletes the files in a table's folder that nothing needs any more. */
final class Vacuum {
  /**
   * Another engine's running write cannot be seen, so its uncommitted files get at least this long.
   */
  private static final Duration FOREIGN_GRACE = Duration.ofDays(3);

  /** File times are coarser than the clock. */
  private static final Duration CLOCK_SLACK = Duration.ofSeconds(2);

  /** Only files of the kinds that tables consist of can be orphans; users' notes are not. */
  private static final Pattern TABLE_FILE =
      Pattern.compile(".*\\.(parquet|orc|avro|bin|puffin|stats)|\\.tarn-.*\\.tmp");

  private final Storage storage;
  private final Handle table;
  private final Writers writers;
  private final Duration olderThan;

  Vacuum(Storage storage, Handle table, Duration olderThan) {
    if (olderThan.isNegative()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "the age of what is vacuumed cannot be negative. Give one such as 7d.");
    }
    this.storage = storage;
    this.table = table;
    this.writers = new Writers(storage, table.location());
    this.olderThan = olderThan;
  }

  VacuumResult preview() {
    table.writable();
    Supplier<VacuumResult> plan =
        () -> {
          Instant cutoff = cutoff();
          return dead(table.store().planExpiry(cutoff), cutoff);
        };
    return storage.exists(table.location().resolve(Writers.FOLDER))
        ? writers.inTurn(plan)
        : plan.get();
  }

  VacuumResult run() {
    table.writable();
    AtomicReference<VacuumResult> result = new AtomicReference<>();
    new Commits(storage, table)
        .loop(
            newest -> {
              Instant cutoff = cutoff();
              Expiry expiry = table.store().planExpiry(cutoff);
              VacuumResult dead = dead(expiry, cutoff);
              CommitOutcome outcome = expiry.commit();
              if (outcome instanceof CommitOutcome.Landed) {
                Parallel.map(
                    dead.files(),
                    table.location().isLocal() ? 1 : Transfers.THREADS,
                    file -> {
                      storage.delete(file);
                      return file;
                    });
                result.set(dead);
              }
              return outcome instanceof CommitOutcome.LostRace
                  ? new CommitOutcome.LostRace(true)
                  : outcome;
            });
    return requireNonNull(result.get());
  }

  /** Nothing is given up that a running writer has written, or may be reading. */
  private Instant cutoff() {
    Instant asked = Instant.now().minus(olderThan);
    return writers
        .oldestRunning()
        .map(start -> start.minus(CLOCK_SLACK))
        .filter(start -> start.isBefore(asked))
        .orElse(asked);
  }

  private VacuumResult dead(Expiry expiry, Instant cutoff) {
    Set<Location> expired = Set.copyOf(expiry.expiredFiles());
    Map<Location, Boolean> nested = new HashMap<>();
    List<Storage.Entry> files = storage.walk(table.location());
    // After the walk, so that the part of every file that it found is seen too.
    Parts.Holds holds = new Parts(storage, table.location()).holds(cutoff);
    List<Storage.Entry> dead =
        files.stream()
            .filter(
                file ->
                    expired.contains(file.location())
                        || holds.isGivenUp(file)
                        || (isOldOrphan(file, cutoff)
                            && !holds.keep(file)
                            && !expiry.needs(file.location())
                            && !isInAnotherTable(file.location(), nested)))
            .toList();
    return new VacuumResult(
        dead.stream().map(Storage.Entry::location).toList(),
        dead.stream().mapToLong(Storage.Entry::bytes).sum());
  }

  private static boolean isOldOrphan(Storage.Entry file, Instant cutoff) {
    String name = file.location().name();
    boolean own =
        name.startsWith(TableFormat.FILE_PREFIX) || name.startsWith("." + TableFormat.FILE_PREFIX);
    return TABLE_FILE.matcher(name).matches()
        && file.modified().isBefore(cutoff)
        && (own || file.modified().isBefore(Instant.now().minus(FOREIGN_GRACE)));
  }

  private boolean isInAnotherTable(Location file, Map<Location, Boolean> known) {
    for (Location folder = file.parent();
        !folder.equals(table.location());
        folder = folder.parent()) {
      if (known.computeIfAbsent(
          folder,
          each ->
              storage.exists(each.resolve(Writers.FOLDER))
                  || Formats.detect(storage, each).isPresent())) {
        return true;
      }
    }
    return false;
  }
}
