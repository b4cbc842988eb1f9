package dev.tarn.engine.write;

import static java.util.stream.Collectors.joining;

import dev.tarn.engine.read.Source;
import dev.tarn.plan.Cell;
import dev.tarn.plan.Sample;
import dev.tarn.plan.Sweep;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Spells cell trees as SQL over rows that have been given their axes by {@link #withAxes}. */
final class Routes {
  /** The number of a cell that is another task's. */
  static final int ELSEWHERE = -1;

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

  /** The list after SELECT that leaves the axes out again. */
  static String withoutAxes(List<RankedSample.Axis> axes) {
    return IntStream.range(0, axes.size())
        .mapToObj(i -> AXIS + i)
        .collect(joining(", ", "* EXCLUDE (", ")"));
  }

  /** What a function makes of the number of a row's leaf; null for {@link #ELSEWHERE}. */
  String number(Cell tree, IntUnaryOperator numbers) {
    return number(tree, numbers, 0);
  }

  private String number(Cell tree, IntUnaryOperator numbers, int depth) {
    if (tree instanceof Cell.Cut cut) {
      String high = number(cut.high(), numbers, depth + 1);
      String low = number(cut.low(), numbers, depth + 1);
      return high.equals(low)
          ? low
          : "CASE WHEN " + goesHigh(cut, depth) + " THEN " + high + " ELSE " + low + " END";
    }
    int number = numbers.applyAsInt(((Cell.Leaf) tree).number());
    return number == ELSEWHERE ? "NULL" : Integer.toString(number);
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

  /** A condition for a range of an axis, plain enough for the scan to skip row groups by. */
  String within(int column, Sweep.Range range) {
    String axis = AXIS + column;
    if (range.high() == Sample.NULL) {
      return axis + " IS NULL";
    }
    Map<Integer, String> values = literals.get(column);
    String below = range.high() == Sweep.OPEN ? "true" : axis + " <= " + values.get(range.high());
    return range.low() == Sample.NULL
        ? "(" + below + " OR " + axis + " IS NULL)"
        : below + " AND " + axis + " >= " + values.get(range.low());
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
