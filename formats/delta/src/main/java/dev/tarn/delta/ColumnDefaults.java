package dev.tarn.delta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The defaults of a table's columns, which Delta keeps as Spark SQL.
 *
 * @param constants those that are plain literals
 * @param computed whether there is another, which only Spark can work out
 */
record ColumnDefaults(Map<ColumnPath, Value> constants, boolean computed) {
  private static final String KEY = "CURRENT_DEFAULT";
  private static final Pattern NUMBER =
      Pattern.compile("(?i)([+-]?\\d+(?:\\.\\d+)?)(?:[LSYD]|BD)?");
  private static final Pattern QUOTED =
      Pattern.compile("(?i)(?:(DATE|TIMESTAMP(?:_NTZ)?) *)?(?:'([^'\\\\]*)'|\"([^\"\\\\]*)\")");

  static ColumnDefaults of(JsonNode json, Schema schema) {
    Map<ColumnPath, Value> constants = new HashMap<>();
    int understood = 0;
    for (JsonNode field : json.path("fields")) {
      String sql = field.path("metadata").path(KEY).asText("").strip();
      String name = field.path("name").asText();
      Optional<Value> value =
          sql.isEmpty() ? Optional.empty() : literal(sql, schema.field(name).type());
      value.ifPresent(constant -> constants.put(ColumnPath.of(name), constant));
      understood += value.isPresent() || sql.equalsIgnoreCase("null") ? 1 : 0;
    }
    return new ColumnDefaults(Map.copyOf(constants), json.findValues(KEY).size() > understood);
  }

  private static Optional<Value> literal(String sql, DataType type) {
    try {
      return text(sql, type).map(text -> PartitionValues.value(type, text, ZoneOffset.UTC));
    } catch (NumberFormatException | DateTimeException e) {
      return Optional.empty();
    }
  }

  /** The literal as a partition value is spelled, if it is of the column's own kind. */
  private static Optional<String> text(String sql, DataType type) {
    Matcher number = NUMBER.matcher(sql);
    Matcher quoted = QUOTED.matcher(sql);
    if (number.matches()) {
      boolean numeric = type.isInteger() || type.isFloating() || type instanceof DataType.Decimal;
      return Optional.of(number.group(1)).filter(text -> numeric);
    } else if (quoted.matches()) {
      String text = quoted.group(quoted.group(2) != null ? 2 : 3);
      // Without a zone, an instant depends on the session that inserts the row.
      boolean fits =
          type == Primitive.TIMESTAMPTZ
              ? PartitionValues.hasZone(text)
              : type.isTemporal() || (type == Primitive.STRING && quoted.group(1) == null);
      return Optional.of(text).filter(unused -> fits);
    }
    return Optional.of(sql)
        .filter(text -> type == Primitive.BOOLEAN && text.matches("(?i)true|false"));
  }
}
