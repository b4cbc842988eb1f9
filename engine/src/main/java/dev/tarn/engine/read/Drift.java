package dev.tarn.engine.read;

import static java.util.stream.Collectors.joining;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Sql;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How to read a column that a file holds in a form which DuckDB's cast would get wrong.
 *
 * @param held the type to ask the file for
 * @param sql turns {@link #VALUE} into the table's type
 */
record Drift(DataType held, String sql) {
  private static final String VALUE = "__tarn_held";

  /** A condition on {@code parquet_schema} that every file with a drift meets. */
  static String suspects(List<Field> fields, boolean floatsAsText) {
    // DuckDB takes the struct out of an old-style list if it has one field.
    String lists = "(name = 'array' AND num_children = 1)";
    return floatsAsText
        ? "%s OR (type = 'FLOAT' AND lower(name) IN (%s)) OR (type IN ('FLOAT', 'DOUBLE') AND lower(name) IN (%s))"
            .formatted(lists, names(fields, Primitive.DOUBLE), names(fields, Primitive.STRING))
        : lists;
  }

  static boolean hasStructList(DataType type) {
    return (type instanceof DataType.ListOf list
            && list.element().type() instanceof DataType.Struct)
        || type.children().stream().anyMatch(child -> hasStructList(child.type()));
  }

  private static String names(List<Field> fields, DataType type) {
    return Stream.concat(Stream.of("array", "element"), named(fields, type))
        .map(name -> "lower(" + Sql.text(name) + ")")
        .collect(joining(", "));
  }

  private static Stream<String> named(List<Field> fields, DataType type) {
    return fields.stream()
        .flatMap(
            field ->
                field.type().equals(type)
                    ? Stream.of(field.storedName())
                    : named(field.type().children(), type));
  }

  /** Empty if the column can be read as it is. */
  static Optional<Drift> of(FileColumns stored, DataType type, boolean floatsAsText) {
    return Optional.of(new Finder(stored.name(), floatsAsText).find(stored, type, VALUE, 0))
        .filter(drift -> !drift.held.equals(type));
  }

  String apply(String value) {
    return sql.replace(VALUE, value);
  }

  private record Finder(String column, boolean floatsAsText) {
    Drift find(FileColumns stored, DataType type, String value, int depth) {
      Drift found = new Drift(type, value);
      String item = "__tarn_part" + depth;
      if (type instanceof DataType.Struct) {
        found = struct(stored, type, value, depth);
      } else if (type instanceof DataType.ListOf list) {
        Drift element = element(stored.element(), list.element().type(), item, depth + 1);
        found =
            new Drift(
                type.withChildren(List.of(list.element().withType(element.held))),
                "list_transform(%s, lambda %s: %s)".formatted(value, item, element.sql));
      } else if (type instanceof DataType.MapOf && stored.children().size() == 1) {
        Drift entry =
            struct(stored.children().get(0), new DataType.Struct(type.children()), item, depth + 1);
        found =
            new Drift(
                type.withChildren(entry.held.children()),
                "map_from_entries(list_transform(map_entries(%s), lambda %s: %s))"
                    .formatted(value, item, entry.sql));
      } else if (floatsAsText && type == Primitive.DOUBLE && stored.physical().equals("FLOAT")) {
        found = new Drift(Primitive.FLOAT, Sql.cast(Sql.cast(value, Primitive.STRING), type));
      } else if (floatsAsText
          && type == Primitive.STRING
          && stored.physical().matches("FLOAT|DOUBLE")) {
        throw new TarnException(
            ErrorCode.UNSUPPORTED,
            "the column "
                + column
                + " has become text, and older files hold floating-point numbers, which engines spell in different ways. Nothing was changed. Have Spark rewrite those files.");
      }
      return found.held.equals(type) ? new Drift(type, value) : found;
    }

    private Drift element(FileColumns stored, DataType type, String item, int depth) {
      if (!(type instanceof DataType.Struct)
          || !stored.name().equals("array")
          || stored.children().size() != 1) {
        return find(stored, type, item, depth);
      }
      DataType held = Primitive.STRING;
      List<String> packed = new ArrayList<>();
      for (Field field : type.children()) {
        String sql = Sql.cast("NULL", field.type());
        if (stored.child(field.name()).isPresent()) {
          Drift only = find(stored.children().get(0), field.type(), item, depth);
          held = only.held;
          sql = only.sql;
        }
        packed.add(Sql.name(field.name()) + " := " + sql);
      }
      return new Drift(held, "struct_pack(" + String.join(", ", packed) + ")");
    }

    private Drift struct(FileColumns stored, DataType type, String value, int depth) {
      List<Field> held = new ArrayList<>();
      List<String> packed = new ArrayList<>();
      for (Field field : type.children()) {
        String part = "struct_extract_at(" + value + ", " + (held.size() + 1) + ")";
        Drift drift =
            stored
                .child(field.name())
                .map(child -> find(child, field.type(), part, depth))
                .orElseGet(() -> new Drift(field.type(), part));
        held.add(field.withType(drift.held));
        packed.add(Sql.name(field.name()) + " := " + drift.sql);
      }
      return new Drift(
          type.withChildren(held),
          "CASE WHEN %s IS NOT NULL THEN struct_pack(%s) END"
              .formatted(value, String.join(", ", packed)));
    }
  }
}
