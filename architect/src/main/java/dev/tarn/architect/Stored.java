package dev.tarn.architect;

import java.util.List;
import java.util.Map;

/**
 * A target as its table has it, or will.
 *
 * @param columns in the table's order and spelling
 * @param properties those of a table that exists
 */
record Stored(Target target, List<Column> columns, Map<String, String> properties) {
  static Stored asDesigned(Target target) {
    return new Stored(target, target.columns, Map.of());
  }

  /** One of the target's columns, as the table spells it. */
  String spelled(Column column) {
    return Column.find(columns, column.name()).orElse(column).name();
  }
}
