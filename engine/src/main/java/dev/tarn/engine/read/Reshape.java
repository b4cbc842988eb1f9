package dev.tarn.engine.read;

import static java.util.stream.Collectors.joining;

import dev.tarn.engine.sql.Sql;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Turns a value into one of the same structure with other field names or wider scalars. */
public final class Reshape {
  private final BiPredicate<DataType, DataType> differs;
  private final BiFunction<String, DataType, String> scalar;

  private Reshape(
      BiPredicate<DataType, DataType> differs, BiFunction<String, DataType, String> scalar) {
    this.differs = differs;
    this.scalar = scalar;
  }

  /**
   * Fields are paired by position. A plain cast would pair them by name, and mix up swapped ones.
   */
  public static String sql(String value, DataType from, DataType to) {
    return new Reshape((one, other) -> !Sql.type(one).equals(Sql.type(other)), Sql::cast)
        .sql(value, from, to, 0);
  }

  /** Changes the scalars of a value, in those parts whose type is chosen. */
  static String scalars(
      String value,
      DataType type,
      Predicate<DataType> chosen,
      BiFunction<String, DataType, String> change) {
    return new Reshape((one, other) -> chosen.test(one), change).sql(value, type, type, 0);
  }

  private String sql(String value, DataType from, DataType to, int depth) {
    if (!differs.test(from, to)) {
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
    return scalar.apply(value, to);
  }
}
