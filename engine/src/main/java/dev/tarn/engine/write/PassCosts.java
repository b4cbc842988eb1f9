package dev.tarn.engine.write;

import dev.tarn.plan.Sweep;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Weighs reading some of a job's rows again against holding them all at once. The unit is the time
 * of reading them once.
 *
 * @param bytes of the rows in memory
 * @param leastPasses how many passes the job has anyway, which each read everything
 */
record PassCosts(double bytes, long memoryLimit, int leastPasses) {
  private static final double SPILLING = 2;

  /** Setting every row aside for another worker, who reads it again. */
  private static final double ROUTING = 6;

  /** Taking memory for all the rows from the system; a later pass uses that of the first again. */
  private static final double FRESH_MEMORY = 1;

  /** The rest is for the files that are being read and written. */
  private static final double MEMORY_FOR_ROWS = 0.75;

  /** A worker may have less than was planned for. */
  private static final double MEMORY_FOR_TASK = 0.5;

  /** Passes that fit anyway are not made smaller than this, as each ends with idle threads. */
  private static final long SMALL_PASS = 1L << 30;

  private static final int MAX_PASSES = 64;

  /** The cheapest sweep, given the best for each number of passes; empty if none pays. */
  Optional<Sweep> choose(IntFunction<Optional<Sweep>> sweeps) {
    int fitting = (int) Math.ceil(bytes / (MEMORY_FOR_ROWS * memoryLimit));
    double most = Math.max(fitting > 1 ? 2.0 * fitting : 1, bytes / SMALL_PASS);
    // A tree halves its boxes, so these counts are the likeliest to fall on its cuts.
    return IntStream.concat(
            IntStream.iterate(2, count -> count <= Math.min(most, MAX_PASSES), count -> 2 * count),
            IntStream.of(fitting, leastPasses))
        .filter(count -> count > 1 && count >= leastPasses)
        .distinct()
        .mapToObj(sweeps)
        .flatMap(Optional::stream)
        .filter(sweep -> cost(sweep) < cost(leastPasses, leastPasses))
        .min(Comparator.comparingDouble(this::cost));
  }

  /**
   * The cheapest sweep whose passes are whole rounds of tasks, each with one thread's memory; empty
   * if they skip too little to beat routing.
   */
  Optional<Sweep> chooseForWorkers(IntFunction<Optional<Sweep>> sweeps, int slots, int threads) {
    double fitting = Math.max(leastPasses, bytes * threads / (MEMORY_FOR_TASK * memoryLimit));
    int rounds = (int) Math.ceil(fitting / slots);
    return IntStream.rangeClosed(rounds, 2 * rounds)
        .map(count -> count * slots)
        .filter(count -> count <= MAX_PASSES)
        .mapToObj(sweeps)
        .flatMap(Optional::stream)
        .filter(sweep -> sweep.reads() < Math.min(ROUTING, sweep.passes().size()))
        .min(Comparator.comparingDouble(this::cost));
  }

  private double cost(Sweep sweep) {
    return cost(sweep.passes().size(), sweep.reads());
  }

  private double cost(int passes, double reads) {
    return reads
        + FRESH_MEMORY / passes
        + (bytes / passes > MEMORY_FOR_ROWS * memoryLimit ? SPILLING : 0);
  }
}
