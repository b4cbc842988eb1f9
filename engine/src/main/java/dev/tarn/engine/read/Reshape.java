package dev.tarn.engine.read;

import static java.util.stream.Collectors.joining;

import dev.tarn.engine.sql.Sql;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import java.util.List;
import java.util.stream.IntStream;

/** Turns a value into one of the same structure with other field names or wider scalars. */
public final class Reshape {
  private Reshape() {}

  /**
   * Fields are paired by position. A plain cast would pair them by name, and mix up swapped ones.
   */
  public static String sql(String value, DataType from, DataType to) {
    return sql(value, from, to, 0);
  }

  private static String sql(String value, DataType from, DataType to, int depth) {
    if (Sql.type(from).equals(Sql.type(to))) {
      return value;
    }
    List<Field> old = from.children();
    List<Field> fields = to.children();
    String item = "__tarn_item" + depth;
    if (to instanceof DataType.Struct) {
      String packed =
          IntStream.range(0, fields.size())
              .mapToObj(
                  i ->
                      Sql.name(fields.get(i).name())
                          + " := "
                          + sql(
                              "struct_extract_at(" + value + ", " + (i + 1) + ")",
                              old.get(i).type(),
                              fields.get(i).type(),
                              depth))
              .collect(joining(", "));
      return "CASE WHEN " + value + " IS NOT NULL THEN struct_pack(" + packed + ") END";
    } else if (to instanceof DataType.ListOf) {
      return "list_transform("
          + value
          + ", lambda "
          + item
          + ": "
          + sql(item, old.get(0).type(), fields.get(0).type(), depth + 1)
          + ")";
    } else if (to instanceof DataType.MapOf) {
      DataType entriesFrom = DataType.ListOf.of(new DataType.Struct(old));
      DataType entriesTo = DataType.ListOf.of(new DataType.Struct(fields));
      return "map_from_entries("
          + sql("map_entries(" + value + ")", entriesFrom, entriesTo, depth)
          + ")";
    }
    return Sql.cast(value, to);
  }
}
