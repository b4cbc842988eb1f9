package dev.tarn.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** A tree of cuts whose leaves are boxes that do not overlap. */
public sealed interface Cell {
  /**
   * Sends rows below a rank, and nulls, low, and the others high.
   *
   * @param tieShare the part of the rows at that very rank that goes low instead; above 0 only
   *     where one value is too common to keep whole
   */
  record Cut(int column, int rank, double tieShare, Cell low, Cell high) implements Cell {}

  /**
   * One row group.
   *
   * @param number counts the leaves from low to high, so a file's are consecutive
   */
  record Leaf(int number, int file) implements Cell {}

  /** The leaves, from low to high. */
  default List<Leaf> leaves() {
    return nodes(Leaf.class);
  }

  default List<Cut> cuts() {
    return nodes(Cut.class);
  }

  private <T> List<T> nodes(Class<T> kind) {
    List<T> found = new ArrayList<>();
    Deque<Cell> pending = new ArrayDeque<>(List.of(this));
    while (!pending.isEmpty()) {
      Cell cell = pending.pop();
      if (kind.isInstance(cell)) {
        found.add(kind.cast(cell));
      }
      if (cell instanceof Cut cut) {
        pending.push(cut.high());
        pending.push(cut.low());
      }
    }
    return found;
  }
}
