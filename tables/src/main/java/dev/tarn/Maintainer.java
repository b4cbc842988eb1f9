package dev.tarn;

import static java.util.stream.Collectors.toSet;

import dev.tarn.MaintenanceRun.Outcome;
import dev.tarn.MaintenanceRun.TableResult;
import dev.tarn.core.TarnException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;

/** One run of maintenance: plans every table, does the chores that pay best, then vacuums. */
final class Maintainer {
  /** Opening a table and committing cost something too, so chores of like worth go together. */
  private static final double LIKE_WORTH = 0.5;

  /** Runs on other folders or schemas may lie between two of one scope. */
  private static final int RUNS_RECALLED = 10;

  private record Task(Ward ward, Chore chore) {}

  private Maintainer() {}

  static MaintenanceRun run(Tarn tarn, MaintainOptions options, BooleanSupplier stop) {
    Instant started = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    Budget budget = new Budget(options, stop);
    List<Ward> wards = new ArrayList<>();
    Estate.of(tarn, options).forEach(member -> wards.add(new Ward(tarn, member, options)));
    // When time is short, each run looks at other tables first.
    Collections.shuffle(wards, ThreadLocalRandom.current());
    for (int i = 0; i < wards.size(); i++) {
      tarn.listener().progress("Looking", i / (double) wards.size());
      wards.get(i).plan(budget);
    }
    optimize(wards, failedBefore(tarn, options), budget);
    wards.forEach(ward -> ward.vacuum(budget));
    MaintenanceRun run = report(started, options, wards);
    if (!options.dryRun) {
      try {
        new RunRecords(tarn.home()).add(run);
      } catch (TarnException e) {
        tarn.listener().notice("The run is done but not on record: " + e.getMessage());
      }
    }
    return run;
  }

  /** The tables that failed in the last run of this scope. */
  private static Set<String> failedBefore(Tarn tarn, MaintainOptions options) {
    try {
      return tarn.maintenanceRuns(RUNS_RECALLED).stream()
          .filter(run -> run.scope().equals(options.scope()))
          .limit(1)
          .flatMap(run -> run.tables().stream())
          .filter(table -> table.outcome() == Outcome.FAILED)
          .map(TableResult::table)
          .collect(toSet());
    } catch (TarnException e) {
      // Records that cannot be listed cannot be written either, which the run reports at its end.
      return Set.of();
    }
  }

  private static void optimize(List<Ward> wards, Set<String> suspects, Budget budget) {
    List<Task> open =
        wards.stream()
            .flatMap(ward -> ward.chores().stream().map(chore -> new Task(ward, chore)))
            .sorted(
                // A table that fails slowly would otherwise take the time of every run.
                Comparator.comparing((Task task) -> suspects.contains(task.ward().name()))
                    .thenComparingDouble(task -> -task.chore().gainPerByte()))
            .toList();
    // What a broken or busy table leaves of its bytes is offered to the others again.
    int offered;
    do {
      offered = open.size();
      open = share(open, budget).stream().filter(task -> !task.ward().hasEnded()).toList();
    } while (open.size() < offered);
    open.forEach(task -> task.ward().postpone());
  }

  /** Does the tasks that the bytes cover, and returns the others. */
  private static List<Task> share(List<Task> tasks, Budget budget) {
    // The bytes go to chores strictly by their worth; only the order of work is loosened.
    Map<Ward, Deque<Chore>> chosen = new HashMap<>();
    List<Task> uncovered = new ArrayList<>();
    long left = budget.bytesLeft();
    for (Task task : tasks) {
      if (task.chore().bytes() <= left) {
        left -= task.chore().bytes();
        chosen.computeIfAbsent(task.ward(), ward -> new ArrayDeque<>()).add(task.chore());
      } else {
        uncovered.add(task);
      }
    }
    for (Task task : tasks) {
      Deque<Chore> waiting = chosen.getOrDefault(task.ward(), new ArrayDeque<>());
      if (task.chore().equals(waiting.peek())) {
        List<Chore> together = new ArrayList<>();
        while (!waiting.isEmpty()
            && waiting.element().gainPerByte() >= LIKE_WORTH * task.chore().gainPerByte()) {
          together.add(waiting.remove());
        }
        task.ward().optimize(together, budget);
      }
    }
    return uncovered;
  }

  private static MaintenanceRun report(Instant started, MaintainOptions options, List<Ward> wards) {
    List<TableResult> tables =
        wards.stream()
            .map(Ward::result)
            .sorted(
                Comparator.comparing(TableResult::outcome)
                    .thenComparingDouble(table -> -table.gainPerByte())
                    .thenComparing(TableResult::table))
            .toList();
    Map<Outcome, Integer> outcomes = new EnumMap<>(Outcome.class);
    Arrays.stream(Outcome.values()).forEach(outcome -> outcomes.put(outcome, 0));
    tables.forEach(table -> outcomes.merge(table.outcome(), 1, Integer::sum));
    return new MaintenanceRun(
        RunRecords.newId(started),
        started,
        Instant.now().truncatedTo(ChronoUnit.MILLIS),
        options.scope(),
        options.dryRun,
        tables.stream().mapToLong(TableResult::rewrittenBytes).sum(),
        tables.stream().mapToLong(TableResult::vacuumedBytes).sum(),
        outcomes,
        tables);
  }
}
