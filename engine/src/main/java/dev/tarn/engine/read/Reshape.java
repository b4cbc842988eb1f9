package dev.tarn.engine.read;

import static java.util.stream.Collectors.joining;

import dev.tarn.engine.sql.Sql;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Turns a value into one of the same structure with other field names or wider scalars. */
public final class Reshape {
  /** Makes the SQL for a scalar of a type, at a path below the whole value. */
  public interface Change {
    String sql(String scalar, DataType type, ColumnPath path);
  }

  private final BiPredicate<DataType, DataType> differs;
  private final Change change;

  private Reshape(BiPredicate<DataType, DataType> differs, Change change) {
    this.differs = differs;
    this.change = change;
  }

  /**
   * Fields are paired by position. A plain cast would pair them by name, and mix up swapped ones.
   */
  public static String sql(String value, DataType from, DataType to) {
    return sql(value, from, to, (scalar, type, path) -> Sql.cast(scalar, type));
  }

  /** The same, with another change than a cast for the scalars whose types differ. */
  public static String sql(String value, DataType from, DataType to, Change change) {
    return new Reshape((one, other) -> !Sql.type(one).equals(Sql.type(other)), change)
        .part(value, from, to, ColumnPath.of());
  }

  /** Changes the scalars of a value, in those parts whose type is chosen. */
  static String scalars(String value, DataType type, Predicate<DataType> chosen, Change change) {
    return new Reshape((one, other) -> chosen.test(one), change)
        .part(value, type, type, ColumnPath.of());
  }

  private String part(String value, DataType from, DataType to, ColumnPath path) {
    if (!differs.test(from, to)) {
      return value;
    }
    String item = "__tarn_item" + path.names().size();
    if (to instanceof DataType.Struct) {
      return "CASE WHEN " + value + " IS NOT NULL THEN " + packed(value, from, to, path) + " END";
    } else if (to instanceof DataType.ListOf) {
      return "list_transform(%s, lambda %s: %s)"
          .formatted(value, item, child(item, from, to, 0, path));
    } else if (to instanceof DataType.MapOf) {
      return "map_from_entries(list_transform(map_entries(%s), lambda %s: %s))"
          .formatted(value, item, packed(item, from, to, path));
    }
    return change.sql(value, to, path);
  }

  private String packed(String struct, DataType from, DataType to, ColumnPath path) {
    return IntStream.range(0, to.children().size())
        .mapToObj(
            i ->
                Sql.name(to.children().get(i).name())
                    + " := "
                    + child(
                        "struct_extract_at(" + struct + ", " + (i + 1) + ")", from, to, i, path))
        .collect(joining(", ", "struct_pack(", ")"));
  }

  private String child(String value, DataType from, DataType to, int index, ColumnPath path) {
    Field field = to.children().get(index);
    return part(value, from.children().get(index).type(), field.type(), path.child(field.name()));
  }
}
