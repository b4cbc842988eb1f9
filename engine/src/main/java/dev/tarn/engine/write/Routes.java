package dev.tarn.engine.write;

import static java.util.stream.Collectors.joining;

import dev.tarn.engine.read.Source;
import dev.tarn.plan.Cell;
import dev.tarn.plan.Sample;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Spells cell trees as SQL over rows that have been given their axes by {@link #withAxes}. */
final class Routes {
  private static final String AXIS = "__tarn_axis";

  private final List<Map<Integer, String>> literals;

  /** Takes, for each axis, the value of each rank that is cut at. */
  Routes(List<Map<Integer, String>> literals) {
    this.literals = literals;
  }

  static String withAxes(String rows, List<RankedSample.Axis> axes) {
    return "SELECT *, "
        + IntStream.range(0, axes.size())
            .mapToObj(i -> axes.get(i).sql() + " AS " + AXIS + i)
            .collect(joining(", "))
        + " FROM ("
        + rows
        + ")";
  }

  /**
   * The number of a row's leaf plus {@code base}, if that is from {@code from} up to {@code to},
   * and null otherwise.
   */
  String cell(Cell tree, int base, int from, int to) {
    return cell(tree, base, from, to, 0);
  }

  private String cell(Cell tree, int base, int from, int to, int depth) {
    if (tree instanceof Cell.Cut cut) {
      String high = cell(cut.high(), base, from, to, depth + 1);
      String low = cell(cut.low(), base, from, to, depth + 1);
      return high.equals(low)
          ? low
          : "CASE WHEN " + goesHigh(cut, depth) + " THEN " + high + " ELSE " + low + " END";
    }
    int cell = base + ((Cell.Leaf) tree).number();
    return cell >= from && cell < to ? Integer.toString(cell) : "NULL";
  }

  /** The condition for being in one leaf. */
  String inside(Cell tree, Cell.Leaf leaf) {
    StringJoiner conditions = new StringJoiner(" AND ").setEmptyValue("true");
    int depth = 0;
    for (Cell cell = tree; cell instanceof Cell.Cut cut; depth++) {
      boolean high = cut.high().leaves().get(0).number() <= leaf.number();
      conditions.add(high ? goesHigh(cut, depth) : "(" + goesHigh(cut, depth) + ") IS NOT TRUE");
      cell = high ? cut.high() : cut.low();
    }
    return conditions.toString();
  }

  private String goesHigh(Cell.Cut cut, int depth) {
    String axis = AXIS + cut.column();
    String value = literals.get(cut.column()).get(cut.rank());
    if (cut.tieShare() == 0) {
      return cut.rank() == Sample.NULL ? "true" : axis + " >= " + value;
    }
    // By row number, not at random: every task that scans a row must send it the same way.
    String tieGoesHigh =
        "NOT " + RankedSample.chance("hash(" + Source.ROW + ") // " + (depth + 2), cut.tieShare());
    return cut.rank() == Sample.NULL
        ? "(" + axis + " IS NOT NULL OR " + tieGoesHigh + ")"
        : "("
            + axis
            + " > "
            + value
            + " OR ("
            + axis
            + " = "
            + value
            + " AND "
            + tieGoesHigh
            + "))";
  }
}
