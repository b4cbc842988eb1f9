package dev.tarn.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.TableOptions;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.model.FaultyStore.Fault;
import dev.tarn.model.World.Move;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Stores;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Commands overlap and meet storage faults, and the table must still agree with a map.
 *
 * <p>{@code -Dtarn.histories=1000} is the long mode. {@code -Dtarn.seed=N} gives the first seed.
 */
class ModelTest {
  private static final int FEW = 2;
  private static final int HISTORIES = Integer.getInteger("tarn.histories", FEW);
  private static final int FIRST_SEED = Integer.getInteger("tarn.seed", 0);
  private static final Location REMOTE = Location.parse("s3://lake/t");

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(Format.class)
  void seededHistoriesLoseNothing(Format format) {
    int faults = 0;
    int overlaps = 0;
    for (int seed = FIRST_SEED; seed < FIRST_SEED + HISTORIES; seed++) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      Location local = Location.of(folder.resolve("t"));
      TableOptions options = layout(format, random);
      World world =
          seed % 2 == 0
              ? new World(Stores.standard(), local, options)
              : new World(new MemoryStore(), REMOTE, options);
      telling(format + " with -Dtarn.seed=" + seed, world, () -> history(world, random));
      new Storage().deleteTree(local);
      faults += world.faults();
      overlaps += world.overlaps();
      if ((seed - FIRST_SEED) % 25 == 24) {
        System.out.printf(
            "%s: up to seed %d, %d faults, %d overlaps%n", format, seed, faults, overlaps);
      }
    }
    assertThat(faults + overlaps).isPositive();
  }

  private static TableOptions layout(Format format, Random random) {
    TableOptions options = new TableOptions().format(format).key("id");
    if (format == Format.HUDI && random.nextBoolean()) {
      options =
          options
              .property("hoodie.table.type", "MERGE_ON_READ")
              .property("tarn.merge-file-groups", Boolean.toString(random.nextBoolean()));
    }
    return random.nextInt(3) == 0 ? options.partitionKey("p") : options;
  }

  private static void history(World world, Random random) {
    Step first = new Step(Step.Kind.APPEND, List.of(0, 1, 2, 3), 1);
    if (random.nextInt(4) == 0) {
      world.play(new Move(first, fault(random, 60, 12)));
    }
    world.play(first);
    world.play(Step.of(Step.Kind.UPSERT, 2, random));
    // Faults are spread over as many calls as a command makes in this format.
    int calls = world.last().calls();
    int writes = world.last().writes();
    // One history in ten is long enough for checkpoints and archiving.
    int steps = random.nextInt(10) == 0 ? 24 : 4;
    for (int value = 3; value < 3 + 2 * steps; value += 2) {
      Move move = move(random, value, calls, writes);
      if (random.nextInt(3) == 0) {
        world.play(move, move(random, value + 1, calls, writes), random.nextInt(calls));
      } else {
        world.play(move);
      }
    }
    recover(world, random);
  }

  private static Move move(Random random, int value, int calls, int writes) {
    Step step = Step.of(oneOf(Step.Kind.values(), random), value, random);
    return new Move(step, random.nextInt(4) == 0 ? Fault.NONE : fault(random, calls, writes));
  }

  private static Fault fault(Random random, int calls, int writes) {
    boolean countsReads = random.nextInt(3) == 0;
    return new Fault(
        oneOf(FaultyStore.Kind.values(), random),
        random.nextInt(countsReads ? calls : writes),
        countsReads);
  }

  private static <T> T oneOf(T[] values, Random random) {
    return values[random.nextInt(values.length)];
  }

  /** Whatever was left behind stops no later write, and clearing it away costs no row. */
  private static void recover(World world, Random random) {
    world.play(Step.of(Step.Kind.UPSERT, 1000, random));
    world.play(Step.of(Step.Kind.VACUUM, 1001, random));
  }

  /** The short mode crashes only an optimize, at a few of its writes. */
  @ParameterizedTest
  @EnumSource(Format.class)
  void aFaultAtEachWriteLosesNothing(Format format) {
    boolean all = HISTORIES > FEW;
    World start = new World(new MemoryStore(), REMOTE, new TableOptions().format(format).key("id"));
    start.play(new Step(Step.Kind.APPEND, List.of(0, 1, 2, 3, 4, 5), 1));
    start.play(new Step(Step.Kind.UPSERT, List.of(1, 7), 2));
    for (Step.Kind kind : all ? List.of(Step.Kind.values()) : List.of(Step.Kind.OPTIMIZE)) {
      Step step = Step.of(kind, 3, new Random(0));
      World calm = start.fork();
      calm.play(step);
      int writes = calm.last().writes();
      for (FaultyStore.Kind fault :
          all ? List.of(FaultyStore.Kind.values()) : List.of(FaultyStore.Kind.CRASH)) {
        for (int at = 0; at < writes; at += all ? 1 : Math.max(1, writes / 4)) {
          World world = start.fork();
          Move move = new Move(step, new Fault(fault, at, false));
          telling(
              format.toString(),
              world,
              () -> {
                world.play(move);
                assertThat(world.faults()).isOne();
                recover(world, new Random(0));
              });
        }
      }
    }
  }

  private static void telling(String title, World world, Runnable play) {
    try {
      play.run();
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(title + "\n" + world.story() + "\n" + e.getMessage(), e);
    }
  }
}
