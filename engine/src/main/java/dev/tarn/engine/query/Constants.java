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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Has DuckDB evaluate the constants of a filter, and restates each comparison in its column's type.
 */
final class Constants {
  private static final int MAX_CONSTANTS = 2_000;

  /** Above this, a double no longer holds every integer. */
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  private record Pending(
      ColumnPath column, DataType type, Comparison comparison, JsonNode constant) {}

  private final List<Pending> pending = new ArrayList<>();
  private final Map<Integer, Filter> resolved = new HashMap<>();

  /** Notes a comparison, whose filter is known after {@link #evaluate}. */
  Supplier<Filter> compare(
      ColumnPath column, DataType type, Comparison comparison, JsonNode constant) {
    int index = pending.size();
    pending.add(new Pending(column, type, comparison, constant));
    return () -> resolved.getOrDefault(index, Filter.Constant.ANY);
  }

  void evaluate(Database database) {
    if (pending.isEmpty() || pending.size() > MAX_CONSTANTS) {
      return;
    }
    try {
      List<String> constants =
          SqlTree.spell(database, pending.stream().map(Pending::constant).toList());
      String columns =
          IntStream.range(0, pending.size())
              .mapToObj(i -> probe("(" + constants.get(i) + ")", pending.get(i).type()))
              .collect(joining(", "));
      database.forEach(
          "SELECT " + columns,
          row -> {
            for (int i = 0; i < pending.size(); i++) {
              resolved.put(i, read(pending.get(i), row, 4 * i + 1));
            }
          });
    } catch (SqlFailure e) {
      // Some "constant" is an alias or an outer column. Without these filters, more files are read.
      resolved.clear();
    }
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

  private static Filter read(Pending test, ResultSet row, int first) throws SQLException {
    if (row.getBoolean(first + 1)) {
      return Filter.Constant.NONE;
    }
    Value nearest = Sql.value(row, first + 2, test.type());
    if (nearest == null || !comparesExactly(test.type(), row.getString(first), nearest)) {
      return Filter.Constant.ANY;
    }
    int side = row.getInt(first + 3);
    if (side == 0) {
      return new Filter.Compare(test.column(), test.comparison(), nearest);
    }
    // No value of the column lies between the constant and its neighbour.
    return switch (test.comparison()) {
      case EQUAL -> Filter.Constant.NONE;
      case NOT_EQUAL -> new Filter.NotNull(test.column());
      case BELOW, AT_MOST ->
          new Filter.Compare(
              test.column(), side < 0 ? Comparison.AT_MOST : Comparison.BELOW, nearest);
      case ABOVE, AT_LEAST ->
          new Filter.Compare(
              test.column(), side < 0 ? Comparison.ABOVE : Comparison.AT_LEAST, nearest);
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
