package dev.tarn;

import static java.util.stream.Collectors.toSet;

import dev.tarn.MaintenanceRun.Outcome;
import dev.tarn.MaintenanceRun.TableResult;
import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.format.Snapshot;
import dev.tarn.plan.FileSizes;
import dev.tarn.storage.Lock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** One table during a run of maintenance: what it needs, and what became of that. */
final class Ward {
  /** Remote bidders can both withdraw, so one try is not enough. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private static final String OPTED_OUT = "It has " + MaintainOptions.OPTIMIZE_PROPERTY + "=false.";

  private final Tarn tarn;
  private final Estate.Member member;
  private final MaintainOptions options;
  private List<Chore> chores = List.of();
  private boolean vacuums;
  private Optional<Outcome> ending = Optional.empty();
  private String message = "";
  private double gain;
  private int rewrittenFiles;
  private long rewrittenBytes;
  private int addedFiles;
  private int postponed;
  private VacuumResult vacuumed = new VacuumResult(List.of(), 0);
  private long nanos;

  Ward(Tarn tarn, Estate.Member member, MaintainOptions options) {
    this.tarn = tarn;
    this.member = member;
    this.options = options;
  }

  String name() {
    return member.name();
  }

  boolean hasEnded() {
    return ending.isPresent();
  }

  List<Chore> chores() {
    return chores;
  }

  /** Only reads, so it needs no lock, and leaves no trace in a healthy table. */
  void plan(Budget budget) {
    if (!budget.hasTimeToPlan()) {
      end(Outcome.DEFERRED, "The time ran out before it was looked at.");
      return;
    }
    attempt(
        table -> {
          Snapshot snapshot = table.handle().store().current();
          Map<String, String> properties = snapshot.definition().properties();
          vacuums = properties.containsKey(MaintainOptions.VACUUM_PROPERTY);
          if (!MaintainOptions.wantsOptimize(properties)) {
            end(Outcome.SKIPPED, OPTED_OUT);
          } else if (!snapshot.listing(List.of()).files().stream()
              .allMatch(file -> table.location().contains(file.location()))) {
            // Whoever can commit to a table could otherwise have any file copied into it.
            end(
                Outcome.SKIPPED,
                "It has files outside its folder. Run 'tarn optimize' on it yourself.");
          } else {
            table.handle().allowing(snapshot, Operation.OPTIMIZE);
            chores =
                tarn.withDatabase(
                    "planning " + member.name(),
                    database -> Chore.plan(database, snapshot, options.maxBytes));
          }
        });
  }

  /** Does some of its chores, if they still fit. */
  void optimize(List<Chore> chosen, Budget budget) {
    if (hasEnded()) {
      return;
    } else if (options.dryRun) {
      chosen.forEach(
          chore -> count(chore, chore.files().size(), chore.bytes(), chore.filesAfter()));
      budget.spend(chosen.stream().mapToLong(Chore::bytes).sum());
    } else if (chosen.stream().noneMatch(chore -> budget.allows(chore.bytes()))) {
      postponed += chosen.size();
    } else {
      attempt(table -> alone(table, lock -> rewrite(table, lock, chosen, budget)));
    }
  }

  void postpone() {
    postponed++;
  }

  private void rewrite(Table table, Lock lock, List<Chore> chosen, Budget budget) {
    Snapshot snapshot = table.handle().store().current();
    if (!MaintainOptions.wantsOptimize(snapshot.definition().properties())) {
      end(Outcome.SKIPPED, OPTED_OUT);
      return;
    }
    Set<Location> live = snapshot.files().stream().map(DataFile::location).collect(toSet());
    // What another maintainer has done since the plan is not done twice.
    List<Chore> due = chosen.stream().filter(chore -> live.containsAll(chore.files())).toList();
    if (due.isEmpty()) {
      return;
    }
    Set<Location> files = due.stream().flatMap(chore -> chore.files().stream()).collect(toSet());
    OptimizeOptions rewrite = new OptimizeOptions().rewriteAll();
    rewrite.only = file -> files.contains(file.location());
    rewrite.admits =
        batch -> {
          lock.requireHeld();
          boolean fits = budget.begin(FileSizes.bytes(batch));
          postponed += fits ? 0 : 1;
          return fits;
        };
    try {
      OptimizeResult result = table.optimize(rewrite);
      budget.finish();
      count(due.get(0), result.rewrittenFiles(), result.rewrittenBytes(), result.addedFiles());
    } catch (TarnException e) {
      if (e.code() == ErrorCode.COMMIT_UNKNOWN) {
        budget.finish();
      }
      throw e;
    } finally {
      budget.abandon();
    }
  }

  private void count(Chore chore, int files, long bytes, int added) {
    gain += chore.gainPerByte() * bytes;
    rewrittenFiles += files;
    rewrittenBytes += bytes;
    addedFiles += added;
  }

  void vacuum(Budget budget) {
    if (!vacuums || ending.filter(outcome -> outcome != Outcome.SKIPPED).isPresent()) {
      return;
    } else if (!budget.hasTime()) {
      postponed++;
      return;
    }
    attempt(
        table -> {
          // Read again, as the table may have opted out since the plan.
          Optional<Duration> age =
              MaintainOptions.vacuumAge(table.handle().store().current().definition().properties());
          if (age.isPresent() && options.dryRun) {
            vacuumed = table.planVacuum(age.get());
          } else if (age.isPresent()) {
            alone(table, lock -> vacuumed = table.vacuum(age.get()));
          }
        });
  }

  private void alone(Table table, Consumer<Lock> work) {
    Lock lock;
    try {
      lock =
          tarn.storage()
              .lock(table.location().resolve(Writers.FOLDER).resolve("maintain.lock"), PATIENCE);
    } catch (TarnException e) {
      if (e.code() != ErrorCode.CONFLICT) {
        throw e;
      }
      end(Outcome.BUSY, "Another maintainer is at work on it.");
      return;
    }
    try (lock) {
      work.accept(lock);
    }
  }

  /** Whatever goes wrong ends this table's turn alone. */
  private void attempt(Consumer<Table> work) {
    long start = System.nanoTime();
    try {
      work.accept(member.open().get());
    } catch (RuntimeException | LinkageError | StackOverflowError | OutOfMemoryError e) {
      TarnException error =
          TarnException.wrap(ErrorCode.INTERNAL, "maintaining " + member.name(), e);
      // A library's own words may quote a secret, and records are served to every reader.
      end(
          error.code() == ErrorCode.UNSUPPORTED ? Outcome.SKIPPED : Outcome.FAILED,
          error.code()
              + ": "
              + (error.code() == ErrorCode.INTERNAL
                  ? "it failed unexpectedly. 'tarn optimize' on it says more."
                  : error.getMessage()));
    } finally {
      nanos += System.nanoTime() - start;
    }
  }

  private void end(Outcome outcome, String why) {
    ending = Optional.of(outcome);
    message = why;
  }

  TableResult result() {
    Outcome done = options.dryRun ? Outcome.PLANNED : Outcome.OPTIMIZED;
    Outcome outcome =
        ending
            .filter(end -> end == Outcome.FAILED || rewrittenFiles == 0)
            .orElse(rewrittenFiles > 0 ? done : postponed > 0 ? Outcome.DEFERRED : Outcome.HEALTHY);
    return new TableResult(
        member.name(),
        outcome,
        message.isEmpty() && postponed > 0 ? leftOver() : message,
        rewrittenBytes > 0
            ? gain / rewrittenBytes
            : chores.stream().mapToDouble(Chore::gainPerByte).max().orElse(0),
        rewrittenFiles,
        rewrittenBytes,
        addedFiles,
        vacuumed.files().size(),
        vacuumed.bytes(),
        Duration.ofMillis(nanos / 1_000_000));
  }

  private String leftOver() {
    long largest = chores.stream().mapToLong(Chore::bytes).max().orElse(0);
    return options.maxBytes.filter(budget -> budget.bytes() < largest).isPresent()
        ? "One piece of its work is "
            + new ByteSize(largest)
            + ", more than a whole run may rewrite. Raise the budget."
        : "The budget did not cover all of its work, which waits for a later run.";
  }
}
