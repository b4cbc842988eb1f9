package dev.tarn.engine.read;

import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Scan;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The names, ids and types of the columns inside one Parquet file.
 *
 * @param physical the Parquet type; empty for a group
 */
record FileColumns(String name, int id, String physical, List<FileColumns> children) {
  private static final String ABSENT = "__tarn_absent_";

  private record Line(String name, int id, String type, int children) {}

  /** By position, the columns of those files that carry no field ids. */
  static Map<Integer, FileColumns> withoutIds(Database database, List<Scan.File> files) {
    Map<Integer, FileColumns> columns = ifAny(database, files, "count(field_id) = 0");
    columns.values().removeIf(FileColumns::hasIds);
    return columns;
  }

  /** By position, the columns of all files if an aggregate over the schema of one is true. */
  static Map<Integer, FileColumns> ifAny(Database database, List<Scan.File> files, String having) {
    String footers = "parquet_schema(" + new Scan(files, List.of(), List.of()).paths() + ")";
    Map<Integer, List<Line>> lines = new HashMap<>();
    if (database.count(
            "SELECT count(*) FROM (SELECT 1 FROM "
                + footers
                + " GROUP BY file_name HAVING "
                + having
                + ")")
        > 0) {
      database.forEach(
          "SELECT name, coalesce(field_id, -1), coalesce(num_children, 0), column_id, coalesce(type, '') FROM "
              + footers,
          row -> {
            int file = row.getLong(4) == 0 ? lines.size() : lines.size() - 1;
            lines
                .computeIfAbsent(file, unseen -> new ArrayList<>())
                .add(new Line(row.getString(1), row.getInt(2), row.getString(5), row.getInt(3)));
          });
    }
    Map<Integer, FileColumns> columns = new HashMap<>();
    lines.forEach((file, own) -> columns.put(file, tree(own.iterator())));
    return columns;
  }

  private static FileColumns tree(Iterator<Line> lines) {
    Line line = lines.next();
    List<FileColumns> children = new ArrayList<>();
    for (int i = 0; i < line.children(); i++) {
      children.add(tree(lines));
    }
    return new FileColumns(line.name(), line.id(), line.type(), children);
  }

  Optional<FileColumns> child(String wanted) {
    return children.stream().filter(child -> child.name.equalsIgnoreCase(wanted)).findFirst();
  }

  private boolean hasIds() {
    return children.stream().anyMatch(child -> child.id != Field.NO_ID || child.hasIds());
  }

  /**
   * Iceberg's reader numbers such a file's columns from 1. That is taken as a name mapping only if
   * they are flat and their names confirm it; otherwise the mapping is empty.
   */
  Map<Integer, List<String>> byPosition(Schema table) {
    Map<Integer, List<String>> mapping = new HashMap<>();
    for (FileColumns column : children) {
      int position = mapping.size() + 1;
      if (table
          .find(column.name)
          .filter(field -> field.id() == position && field.type().isScalar())
          .isEmpty()) {
        return Map.of();
      }
      mapping.put(position, List.of(column.name));
    }
    return mapping;
  }

  /** Fields with the stored names that they have in this file, or with names that it lacks. */
  List<Field> locate(List<Field> fields, Map<Integer, List<String>> mapping) {
    return fields.stream()
        .map(
            field ->
                children.stream()
                    .filter(
                        child -> mapping.getOrDefault(field.id(), List.of()).contains(child.name))
                    .findFirst()
                    .map(child -> child.as(field, child.name, mapping))
                    .orElseGet(() -> stored(field, ABSENT + field.id(), field.type())))
        .toList();
  }

  private Field as(Field field, String storedName, Map<Integer, List<String>> mapping) {
    DataType type = field.type();
    List<Field> parts = type.children();
    if (type instanceof DataType.Struct) {
      parts = locate(parts, mapping);
    } else if (type instanceof DataType.ListOf) {
      parts = List.of(element().as(parts.get(0), parts.get(0).storedName(), mapping));
    } else if (type instanceof DataType.MapOf
        && !children.isEmpty()
        && children.get(0).children.size() == 2) {
      List<FileColumns> pair = children.get(0).children;
      parts =
          List.of(
              pair.get(0).as(parts.get(0), "key", mapping),
              pair.get(1).as(parts.get(1), "value", mapping));
    }
    return stored(field, storedName, type.withChildren(parts));
  }

  /** Old writers leave out a list's middle level; Parquet's rules tell by these names. */
  FileColumns element() {
    FileColumns repeated = children.size() == 1 ? children.get(0) : this;
    return repeated.children.size() == 1
            && !repeated.name.equals("array")
            && !repeated.name.equals(name + "_tuple")
        ? repeated.children.get(0)
        : repeated;
  }

  private static Field stored(Field field, String storedName, DataType type) {
    return new Field(field.name(), type, field.nullable(), storedName, field.id());
  }
}
