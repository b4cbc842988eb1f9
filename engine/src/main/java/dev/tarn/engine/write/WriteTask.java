package dev.tarn.engine.write;

import dev.tarn.core.Location;
import dev.tarn.format.Partition;
import java.io.Serializable;
import java.util.List;

/**
 * Writes some data files. Tasks do not depend on each other, or on the order they run in.
 *
 * @param query gives the columns as they are stored, and {@link #CELL} when the task is routed
 * @param options of DuckDB's COPY
 * @param routed whether rows go to targets by their cell; otherwise there is one target
 * @param rows about how many rows it writes
 */
public record WriteTask(
    String query, List<String> options, boolean routed, List<Target> targets, long rows)
    implements Serializable {
  static final String CELL = "__tarn_cell";

  WriteTask withQuery(String other) {
    return new WriteTask(other, options, routed, targets, rows);
  }

  /** A file, made of the cells from {@code firstCell} up to {@code endCell}. */
  public record Target(Location location, Partition partition, int firstCell, int endCell)
      implements Serializable {}
}
