package dev.tarn.engine.query;

import static dev.tarn.filter.Filter.Constant.ANY;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.filter.Comparison;
import dev.tarn.filter.Filter;
import dev.tarn.schema.Value;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * A test of a timestamp's date, as in {@code CAST(ts AS DATE) = '2026-01-05'}, is one of a range.
 */
final class DayOf {
  private static final long MICROS = TimeUnit.DAYS.toMicros(1);

  /** Later days, such as infinity, have no bounds in microseconds. */
  private static final long MAX_DAY = Long.MAX_VALUE / MICROS - 1;

  private DayOf() {}

  /** What an expression takes the date of. DuckDB parses {@code date(x)} as a cast too. */
  static Optional<JsonNode> operand(JsonNode node) {
    if (node.path("type").asText().equals("OPERATOR_CAST")
        && node.path("type_expr").path("type_name").asText().equalsIgnoreCase("date")) {
      return Optional.of(node.path("child"));
    }
    return node.path("function_name").asText().equalsIgnoreCase("to_date")
            && node.path("arguments").size() == 1
        ? Optional.of(node.path("arguments").path(0).path("expression"))
        : Optional.empty();
  }

  /** Restates for a timestamp column one test that took it for a column of dates. */
  static Filter onTimestamps(Filter onDates) {
    if (!(onDates instanceof Filter.Compare test)) {
      return onDates;
    }
    if (!(test.value() instanceof Value.Int day) || Math.abs(day.value()) > MAX_DAY) {
      return ANY;
    }
    Value first = new Value.Int(day.value() * MICROS);
    Value last = new Value.Int((day.value() + 1) * MICROS - 1);
    return switch (test.comparison()) {
      case EQUAL -> Filter.between(test.column(), first, last);
      case NOT_EQUAL ->
          new Filter.Or(
              List.of(
                  new Filter.Compare(test.column(), Comparison.BELOW, first),
                  new Filter.Compare(test.column(), Comparison.ABOVE, last)));
      case BELOW, AT_LEAST -> new Filter.Compare(test.column(), test.comparison(), first);
      case ABOVE, AT_MOST -> new Filter.Compare(test.column(), test.comparison(), last);
    };
  }
}
