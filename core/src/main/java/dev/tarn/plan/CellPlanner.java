package dev.tarn.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a sample into equal boxes: first files, then the row groups within each. A box is halved on
 * the column where that spares filters the most rows, with a column that has fallen behind counting
 * for more. So every column gets the same benefit, and one that has no more to give takes no cuts.
 * Weights scale the costs, so that a column ends with ranges narrower by its weight.
 */
public final class CellPlanner {
  /** How far a box may be from the even size so that a cut can fall between two values. */
  private static final double SIZE_TOLERANCE = 0.12;

  /** The power of a column's remaining cost that weighs its cuts. */
  private static final int CATCH_UP = 3;

  private final Sample sample;
  private final int columns;
  private final int[][] order;
  private final Axis[] axes;
  private final double[] share;
  private final boolean[] goesLow;
  private final int[] buffer;

  /** A range of positions in every column's order, holding the same rows in each. */
  private static final class Box {
    final int from;
    final int to;
    int parts;
    boolean isFile;
    @Nullable Split split;

    Box(int from, int to, int parts) {
      this.from = from;
      this.to = to;
      this.parts = parts;
    }

    int size() {
      return to - from;
    }
  }

  private record Choice(int column, int position, int lowParts, double score) {}

  private record Split(int column, int rank, double tieShare, Box low, Box high) {}

  private CellPlanner(Sample sample, int files) {
    this.sample = sample;
    columns = sample.columns();
    order = new int[columns][];
    axes = new Axis[columns];
    share = new double[columns];
    goesLow = new boolean[sample.size()];
    buffer = new int[sample.size()];
    for (int column = 0; column < columns; column++) {
      order[column] = sample.order(column);
      axes[column] = new Axis(sample, column, order[column], Math.pow(files, -1.0 / columns) / 2);
      share[column] = cost(column, 0, sample.size());
    }
  }

  /** Plans the boxes. There are fewer than asked for only when the sample runs out of rows. */
  public static Cell plan(Sample sample, int files, int groupsPerFile) {
    if (sample.size() == 0) {
      return new Cell.Leaf(0, 0);
    }
    CellPlanner planner = new CellPlanner(sample, files);
    Box root = new Box(0, sample.size(), Math.min(files, sample.size()));
    List<Box> fileBoxes = planner.divide(List.of(root));
    for (Box file : fileBoxes) {
      file.isFile = true;
      file.parts = Math.min(groupsPerFile, file.size());
    }
    planner.divide(fileBoxes);
    return freeze(root, new int[] {0, -1});
  }

  /** The sample's rows in each file of a plan. */
  public static List<int[]> files(Sample sample, int files) {
    CellPlanner planner = new CellPlanner(sample, files);
    return planner
        .divide(List.of(new Box(0, sample.size(), Math.min(files, sample.size()))))
        .stream()
        .map(box -> Arrays.copyOfRange(planner.order[0], box.from, box.to))
        .toList();
  }

  private List<Box> divide(List<Box> boxes) {
    double unit = sample.size() / (double) boxes.stream().mapToInt(box -> box.parts).sum();
    PriorityQueue<Box> pending =
        new PriorityQueue<>((a, b) -> a.parts != b.parts ? b.parts - a.parts : a.from - b.from);
    pending.addAll(boxes);
    List<Box> done = new ArrayList<>();
    while (!pending.isEmpty()) {
      Box box = pending.poll();
      if (box.parts == 1) {
        done.add(box);
        continue;
      }
      Choice best = choose(box, 0, unit);
      for (int column = 1; column < columns; column++) {
        Choice other = choose(box, column, unit);
        best = other.score() > best.score() ? other : best;
      }
      Split split = split(box, best);
      box.split = split;
      pending.add(split.low());
      pending.add(split.high());
    }
    return done;
  }

  /** The best cut of one column: between two values if the sizes allow, or else through one. */
  private Choice choose(Box box, int column, double unit) {
    int half = box.parts / 2;
    int middle = box.from + (int) ((long) box.size() * half / box.parts);
    int rank = rankAt(column, middle);
    double tolerance = Math.max(SIZE_TOLERANCE, Math.abs(box.size() / (box.parts * unit) - 1));
    Choice best = null;
    for (int position :
        new int[] {firstAtLeast(box, column, rank), firstAtLeast(box, column, rank + 1)}) {
      int lowSize = position - box.from;
      int highSize = box.to - position;
      int lowParts =
          (int)
              Math.max(
                  1,
                  Math.min(box.parts - 1, Math.round((double) lowSize * box.parts / box.size())));
      int highParts = box.parts - lowParts;
      if (lowSize >= lowParts
          && highSize >= highParts
          && Math.abs(lowSize / (lowParts * unit) - 1) <= tolerance
          && Math.abs(highSize / (highParts * unit) - 1) <= tolerance
          && (best == null || Math.abs(position - middle) < Math.abs(best.position() - middle))) {
        best = new Choice(column, position, lowParts, score(box, column, position));
      }
    }
    return best != null ? best : new Choice(column, middle, half, score(box, column, middle));
  }

  private double score(Box box, int column, int position) {
    double gain =
        cost(column, box.from, box.to)
            - cost(column, box.from, position)
            - cost(column, position, box.to);
    // An uneven cut uses up less of the files that there are to spend.
    double low = (position - box.from) / (double) box.size();
    double spent = -low * Math.log(low) - (1 - low) * Math.log(1 - low);
    int weight = sample.weight(column);
    double behind = weight * Math.max(0, share[column] - axes[column].floor());
    return weight * gain / spent * Math.pow(behind, CATCH_UP);
  }

  /** The share of all rows that this range of a column's order adds to the average filter. */
  private double cost(int column, int from, int to) {
    return axes[column].width(order[column][from], order[column][to - 1])
        * (to - from)
        / sample.size();
  }

  private Split split(Box box, Choice choice) {
    int cut = choice.column();
    int position = choice.position();
    int rank = rankAt(cut, position);
    int tiesFrom = firstAtLeast(box, cut, rank);
    double tieShare =
        (position - tiesFrom) / (double) (firstAtLeast(box, cut, rank + 1) - tiesFrom);
    for (int i = box.from; i < box.to; i++) {
      goesLow[order[cut][i]] = i < position;
    }
    for (int column = 0; column < columns; column++) {
      share[column] -= cost(column, box.from, box.to);
      int[] rows = order[column];
      int low = box.from;
      int high = 0;
      for (int i = box.from; i < box.to; i++) {
        if (goesLow[rows[i]]) {
          rows[low++] = rows[i];
        } else {
          buffer[high++] = rows[i];
        }
      }
      System.arraycopy(buffer, 0, rows, low, high);
      share[column] += cost(column, box.from, position) + cost(column, position, box.to);
    }
    return new Split(
        cut,
        rank,
        tieShare,
        new Box(box.from, position, choice.lowParts()),
        new Box(position, box.to, box.parts - choice.lowParts()));
  }

  private int rankAt(int column, int position) {
    return sample.rank(column, order[column][position]);
  }

  private int firstAtLeast(Box box, int column, int rank) {
    int low = box.from;
    int high = box.to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (rankAt(column, middle) < rank) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Numbers the boxes; {@code counters} holds the next leaf and the current file. */
  private static Cell freeze(Box box, int[] counters) {
    if (box.isFile) {
      counters[1]++;
    }
    Split split = box.split;
    return split == null
        ? new Cell.Leaf(counters[0]++, counters[1])
        : new Cell.Cut(
            split.column(),
            split.rank(),
            split.tieShare(),
            freeze(split.low(), counters),
            freeze(split.high(), counters));
  }
}
