package dev.tarn.flink.frame;

import static dev.tarn.flink.frame.FlinkSql.name;
import static java.util.stream.Collectors.joining;

import dev.tarn.schema.Names;
import java.util.ArrayList;
import java.util.List;

/** Spells a join of two frames, which its condition knows as {@code l} and {@code r}. */
record Joins(DataFrame left, DataFrame right, JoinType type) {
  /** On equal values in columns of both. Each of them appears once. */
  String using(List<String> keys) {
    if (keys.isEmpty()) {
      throw DataFrames.usage(
          "a join needs a column. Name one that both frames have, or use joinOn.");
    }
    keys.forEach(left::require);
    keys.forEach(right::require);
    String on =
        keys.stream().map(key -> "l." + name(key) + " = r." + name(key)).collect(joining(" AND "));
    if (!filters()) {
      return sql(on, keys);
    }
    // Flink fails to plan some uses of EXISTS inside a view.
    return "SELECT l.* FROM %s l %s JOIN (SELECT DISTINCT %s FROM %s) r ON %s%s"
        .formatted(
            left.view(),
            type == JoinType.ANTI ? "LEFT" : "INNER",
            FlinkSql.names(keys),
            right.view(),
            on,
            type == JoinType.ANTI ? " WHERE r." + name(keys.get(0)) + " IS NULL" : "");
  }

  String on(String condition) {
    if (filters()) {
      throw DataFrames.usage(
          "a semi or anti join goes by equal columns. Use join with their names.");
    }
    return sql("(" + condition + "\n)", List.of());
  }

  private boolean filters() {
    return type == JoinType.SEMI || type == JoinType.ANTI;
  }

  private String sql(String on, List<String> keys) {
    List<String> columns = new ArrayList<>();
    for (String column : left.columns()) {
      columns.add(keys.contains(column) ? key(name(column)) : "l." + name(column));
    }
    for (String column : right.columns()) {
      if (!keys.contains(column)) {
        if (left.columns().contains(column)) {
          throw DataFrames.usage(
              "both frames have a column " + Names.quote(column) + ". Rename or drop it in one.");
        }
        columns.add("r." + name(column));
      }
    }
    return "SELECT %s FROM %s l %s JOIN %s r ON %s"
        .formatted(String.join(", ", columns), left.view(), type, right.view(), on);
  }

  private String key(String name) {
    return switch (type) {
      case RIGHT -> "r." + name;
      case FULL -> "COALESCE(l.%1$s, r.%1$s) AS %1$s".formatted(name);
      default -> "l." + name;
    };
  }
}
