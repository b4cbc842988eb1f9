package dev.tarn.architect;

import static java.util.stream.Collectors.joining;

import dev.tarn.schema.Names;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the columns that a field names, whatever the case of their letters. */
final class Keys {
  private Keys() {}

  /** A section's {@code key}: different columns that are never null. */
  static List<Column> read(Section at, List<Column> columns) {
    List<Column> key = named(at, "key", columns, Code.RECORD_KEY_FIELD_MISSING);
    for (Column column : key) {
      if (column.nullable()) {
        at.report(
            Code.RECORD_KEY_NULLABLE,
            "key",
            "The key column " + column + " can be null, and a null identifies no row.",
            "Declare it NOT NULL, in the source too.");
      }
    }
    return key;
  }

  /** Reports and leaves out each name that is not a column, or comes twice. */
  static List<Column> named(Section at, String field, List<Column> columns, Code missing) {
    Set<Column> found = new LinkedHashSet<>();
    for (Node.Text name : at.texts(field)) {
      find(at, field, Names.unquote(name.text()), columns, missing)
          .filter(column -> !found.add(column))
          .ifPresent(
              column ->
                  at.invalid(
                      field, field + " names " + column + " twice.", "Name each column once."));
    }
    return List.copyOf(found);
  }

  static Optional<Column> find(
      Section at, String field, String name, List<Column> columns, Code missing) {
    Optional<Column> column = Column.find(columns, name);
    if (column.isEmpty() && !columns.isEmpty()) {
      at.report(
          missing,
          field,
          field + " names " + Section.shown(name) + ", which is not a column.",
          "Use one of "
              + columns.stream().limit(20).map(Column::toString).collect(joining(", "))
              + (columns.size() > 20 ? ", ..." : "."));
    }
    return column;
  }

  static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }

  static List<String> folded(List<String> names) {
    return names.stream().map(Names::fold).toList();
  }

  /** Whether both name the same columns, in whatever order. */
  static boolean same(List<String> one, List<String> other) {
    return Set.copyOf(folded(one)).equals(Set.copyOf(folded(other)));
  }
}
