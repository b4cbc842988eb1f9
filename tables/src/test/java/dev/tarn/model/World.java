package dev.tarn.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Rows;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.locks.LockPaths;
import dev.tarn.model.FaultyStore.Fault;
import dev.tarn.storage.Lock;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Store;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** A table and its model, which are compared after every step. */
final class World {
  /** A step and what goes wrong in it. */
  record Move(Step step, Fault fault) {}

  /** What a process's ending says about its step. */
  private enum Ending {
    DONE,
    NOT_DONE,
    EITHER
  }

  private record Result(Step step, Ending ending) {
    Stream<Map<Integer, Integer>> after(Map<Integer, Integer> before) {
      return switch (ending) {
        case DONE -> Stream.of(step.applyTo(before));
        case NOT_DONE -> Stream.of(before);
        case EITHER -> Stream.of(before, step.applyTo(before));
      };
    }
  }

  private static final Tarn TARN = Tarn.open().withThreads(1);

  private final Store store;
  private final Location table;
  private final TableOptions options;
  private final List<String> story = Collections.synchronizedList(new ArrayList<>());
  private Map<Integer, Integer> model = Map.of();
  private FaultyStore last;
  private int faults;
  private int overlaps;

  World(Store store, Location table, TableOptions options) {
    this.store = store;
    this.table = table;
    this.options = options;
    this.last = new FaultyStore(store, Fault.NONE, call -> {});
  }

  /** This world as it is now, in a copy of its {@link MemoryStore}. */
  World fork() {
    World copy = new World(((MemoryStore) store).copy(), table, options);
    copy.model = model;
    return copy;
  }

  /** The store as the latest process used it. */
  FaultyStore last() {
    return last;
  }

  int faults() {
    return faults;
  }

  int overlaps() {
    return overlaps;
  }

  String story() {
    return String.join("\n", story);
  }

  void play(Step step) {
    play(new Move(step, Fault.NONE));
  }

  void play(Move move) {
    settle(List.of(run(move, call -> {}, () -> false)));
  }

  /** The rival runs whole at the first call from the given one on at which no lock stops it. */
  void play(Move move, Move rival, int from) {
    List<Result> results = new ArrayList<>();
    Result first =
        run(
            move,
            call -> {
              if (call >= from && results.isEmpty() && isUnlocked()) {
                story.add("at call " + call + " of " + move.step().kind() + ":");
                overlaps++;
                results.add(run(rival, inner -> {}, () -> false));
              }
            },
            // A vacuum that keeps nothing may delete what a command has just set out to read.
            () -> !results.isEmpty() && rival.step().kind() == Step.Kind.VACUUM);
    results.add(first);
    settle(results);
  }

  private boolean isUnlocked() {
    if (store instanceof MemoryStore memory) {
      return memory.leases().stream().noneMatch(key -> key.contains(".lock~"))
          && memory
              .readTagged(table.resolve(LockPaths.HUDI_ON_S3))
              .filter(lock -> new String(lock.content(), UTF_8).contains("\"expired\":false"))
              .isEmpty();
    }
    for (String name : List.of(LockPaths.COMMIT, LockPaths.HUDI_ON_DISK)) {
      Location file = table.resolve(name);
      if (Files.exists(file.toPath())) {
        Optional<Lock> lock = new Storage(store).tryLock(file);
        if (lock.isEmpty()) {
          return false;
        }
        lock.get().close();
      }
    }
    return true;
  }

  private Result run(Move move, IntConsumer beforeCall, BooleanSupplier mayFail) {
    FaultyStore process = new FaultyStore(store, move.fault(), beforeCall);
    Set<String> tickets = store instanceof MemoryStore memory ? memory.leases() : Set.of();
    Ending ending = Ending.DONE;
    String said = "";
    try {
      move.step().run(TARN.withStore(process), table.path(), options);
    } catch (TarnException e) {
      said = e.code() + ": " + e.getMessage();
      boolean excused = !process.struck().isEmpty() || mayFail.getAsBoolean();
      if (!process.crashed() && (!excused || e.code() == ErrorCode.INTERNAL)) {
        throw new AssertionError(move + " " + process.struck() + " failed: " + said, e);
      }
      ending = e.code() == ErrorCode.COMMIT_UNKNOWN ? Ending.EITHER : Ending.NOT_DONE;
    }
    ending = process.crashed() ? Ending.EITHER : ending;
    story.add(move + " " + process.struck() + " -> " + ending + " " + said);
    faults += process.struck().isEmpty() ? 0 : 1;
    last = process;
    if (store instanceof MemoryStore memory) {
      memory.endLeasesBut(tickets);
    }
    return new Result(move.step(), ending);
  }

  /** The table must hold what the steps give in some order. A load in doubt is then repeated. */
  private void settle(List<Result> results) {
    Result one = results.get(0);
    Result other = results.get(results.size() - 1);
    Stream<Map<Integer, Integer>> allowed =
        results.size() == 1
            ? one.after(model)
            : Stream.concat(
                one.after(model).flatMap(other::after), other.after(model).flatMap(one::after));
    Map<Integer, Integer> rows = read();
    assertThat(rows).as("the table's rows").isIn(allowed.toList());
    model = rows;
    if (results.size() == 1 && one.ending() == Ending.EITHER && one.step().loads()) {
      play(one.step());
    }
  }

  private Map<Integer, Integer> read() {
    Tarn tarn = TARN.withStore(store);
    Map<Integer, Integer> found = new TreeMap<>();
    if (tarn.exists(table.path())) {
      try (Rows rows = tarn.table(table.path()).query("SELECT id::INT, v::INT FROM t")) {
        for (List<?> row : rows.toList()) {
          int id = ((Number) row.get(0)).intValue();
          assertThat(found.put(id, ((Number) row.get(1)).intValue()))
              .as("a second row with id %d", id)
              .isNull();
        }
      }
    }
    return found;
  }
}
