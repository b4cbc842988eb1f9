package dev.tarn.engine.write;

import java.util.List;
import java.util.function.Supplier;

/**
 * A way to write a routed job a few files at a time.
 *
 * @param reads how many times over the input is likely to be read
 */
record Passes(List<Pass> each, double reads) {
  /**
   * Some of the files, by their numbers.
   *
   * @param rows makes a query that gives at least their rows, with their axes
   */
  record Pass(List<Integer> files, Supplier<String> rows) {}
}
