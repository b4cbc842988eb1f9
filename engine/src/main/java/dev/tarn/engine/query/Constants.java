package dev.tarn.engine.query;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.engine.sql.SqlFailure;
import dev.tarn.filter.Comparison;
import dev.tarn.filter.Filter;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Value;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Has DuckDB evaluate the constants of a filter, and restates each comparison in its column's type.
 */
final class Constants {
  /** A filter with more constants than this is taken to match every row. */
  static final int MAX_IN_FILTER = 2_000;

  /** DuckDB plans a wide SELECT in more than linear time. */
  private static final int AT_ONCE = 200;

  /** Above this, a double no longer holds every integer. */
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  /** A constant as it meets a column of some type. */
  private record Pending(DataType type, JsonNode constant) {}

  /** Gives the filter for a comparison with a constant. */
  private interface Resolved extends BiFunction<ColumnPath, Comparison, Filter> {}

  private final Set<Pending> pending = new LinkedHashSet<>();
  private final Map<Pending, Resolved> resolved = new HashMap<>();
  private int size;

  /** Notes a comparison, whose filter is known after {@link #evaluate}. */
  Supplier<Filter> compare(
      ColumnPath column, DataType type, Comparison comparison, JsonNode constant) {
    size++;
    Optional<Value> plain = plain(type, constant);
    if (plain.isPresent()) {
      return () -> new Filter.Compare(column, comparison, plain.get());
    }
    Pending test = new Pending(type, SqlTree.withoutPositions(constant));
    if (!resolved.containsKey(test)) {
      pending.add(test);
    }
    return () ->
        resolved.getOrDefault(test, (any, way) -> Filter.Constant.ANY).apply(column, comparison);
  }

  /** The comparisons that were noted. */
  int size() {
    return size;
  }

  /** The commonest constants, which need no engine. */
  private static Optional<Value> plain(DataType type, JsonNode constant) {
    String kind = constant.path("literal").path("kind").asText();
    String text = constant.path("literal").path("text").asText();
    if (type == Primitive.STRING && kind.equals("STRING")) {
      return Optional.of(new Value.Text(text));
    }
    int digits = type == Primitive.BIGINT ? 18 : type == Primitive.INT ? 9 : 0;
    return kind.equals("INTEGER")
            && text.length() <= digits
            && text.chars().allMatch(c -> c >= '0' && c <= '9')
        ? Optional.of(new Value.Int(Long.parseLong(text)))
        : Optional.empty();
  }

  void evaluate(Database database) {
    List<Pending> tests = List.copyOf(pending);
    pending.clear();
    for (int from = 0; from < tests.size(); from += AT_ONCE) {
      evaluate(database, tests.subList(from, Math.min(tests.size(), from + AT_ONCE)));
    }
  }

  private void evaluate(Database database, List<Pending> tests) {
    try {
      List<String> constants =
          SqlTree.spell(database, tests.stream().map(Pending::constant).toList());
      String values =
          IntStream.range(0, tests.size())
              .mapToObj(i -> constants.get(i) + " AS __tarn_c" + i)
              .collect(joining(", "));
      String columns =
          IntStream.range(0, tests.size())
              .mapToObj(
                  i ->
                      probe(
                          isLiteral(tests.get(i)) ? "(" + constants.get(i) + ")" : "__tarn_c" + i,
                          tests.get(i).type()))
              .collect(joining(", "));
      database.forEach(
          "SELECT " + columns + " FROM (SELECT " + values + ")",
          row -> {
            for (int i = 0; i < tests.size(); i++) {
              resolved.put(tests.get(i), read(tests.get(i).type(), row, 4 * i + 1));
            }
          });
    } catch (SqlFailure e) {
      // Some "constant" is malformed. Without its filter, more files are read.
      if (tests.size() > 1) {
        evaluate(database, tests.subList(0, tests.size() / 2));
        evaluate(database, tests.subList(tests.size() / 2, tests.size()));
      }
    }
  }

  /** A literal takes the type of what it is compared with, which a column would not. */
  private static boolean isLiteral(Pending test) {
    return test.constant().has("literal");
  }

  /**
   * The constant's type, whether it is null, its nearest value of the column's type, and on which
   * side.
   */
  private static String probe(String constant, DataType type) {
    String nearest = "TRY_CAST(" + constant + " AS " + Sql.type(type) + ")";
    return "typeof(%s), %s IS NULL, %s, CASE WHEN %s < %s THEN -1 WHEN %s > %s THEN 1 ELSE 0 END"
        .formatted(
            constant, constant, Sql.readable(nearest, type), nearest, constant, nearest, constant);
  }

  private static Resolved read(DataType type, ResultSet row, int first) throws SQLException {
    if (row.getBoolean(first + 1)) {
      return (column, comparison) -> Filter.Constant.NONE;
    }
    Value nearest = Sql.value(row, first + 2, type);
    if (nearest == null || !comparesExactly(type, row.getString(first), nearest)) {
      return (column, comparison) -> Filter.Constant.ANY;
    }
    int side = row.getInt(first + 3);
    if (side == 0) {
      return (column, comparison) -> new Filter.Compare(column, comparison, nearest);
    }
    // No value of the column lies between the constant and its neighbour.
    return (column, comparison) ->
        switch (comparison) {
          case EQUAL -> Filter.Constant.NONE;
          case NOT_EQUAL -> new Filter.NotNull(column);
          case BELOW, AT_MOST ->
              new Filter.Compare(column, side < 0 ? Comparison.AT_MOST : Comparison.BELOW, nearest);
          case ABOVE, AT_LEAST ->
              new Filter.Compare(
                  column, side < 0 ? Comparison.ABOVE : Comparison.AT_LEAST, nearest);
        };
  }

  /** False where DuckDB converts the column instead, in a way that changes or merges its order. */
  private static boolean comparesExactly(DataType column, String constantType, Value nearest) {
    if (column == Primitive.STRING) {
      return constantType.equals("VARCHAR");
    } else if (constantType.equals("DOUBLE") && nearest instanceof Value.Int number) {
      return number.value() > -EXACT_IN_DOUBLE && number.value() < EXACT_IN_DOUBLE;
    }
    return column.isFloating() || !(constantType.equals("DOUBLE") || constantType.equals("FLOAT"));
  }
}
