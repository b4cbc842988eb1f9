package dev.tarn.server.gravitino;

import static java.util.stream.Collectors.joining;

import dev.tarn.catalog.Edit;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The comments of a table's columns, which the catalog keeps as properties of its entry. */
final class Comments {
  static final String PREFIX = "tarn.column-comment.";

  private final Map<String, String> properties;

  Comments(Map<String, String> properties) {
    this.properties = new TreeMap<>(properties);
  }

  Optional<String> get(ColumnPath column) {
    return Optional.ofNullable(properties.get(key(column)));
  }

  void put(ColumnPath column, String comment) {
    properties.put(key(column), comment);
  }

  /** Takes out the comments of a column and its fields, by what follows its name in their keys. */
  Map<String, String> cut(ColumnPath column) {
    String start = key(column);
    Map<String, String> cut = new TreeMap<>();
    for (String key : List.copyOf(properties.keySet())) {
      if ((key + ".").startsWith(start + ".")) {
        cut.put(key.substring(start.length()), properties.remove(key));
      }
    }
    return cut;
  }

  void move(ColumnPath from, ColumnPath to) {
    cut(from).forEach((rest, comment) -> properties.put(key(to) + rest, comment));
  }

  /** What makes other properties into these. */
  List<Edit> editsSince(Map<String, String> before) {
    List<Edit> edits = new ArrayList<>();
    before.keySet().stream()
        .filter(key -> !properties.containsKey(key))
        .forEach(key -> edits.add(new Edit.RemoveProperty(key)));
    properties.forEach(
        (key, value) -> {
          if (!value.equals(before.get(key))) {
            edits.add(new Edit.SetProperty(key, value));
          }
        });
    return edits;
  }

  Map<String, String> asProperties() {
    return properties;
  }

  private static String key(ColumnPath column) {
    return PREFIX
        + column.names().stream().map(Names::fold).map(Names::quote).collect(joining("."));
  }
}
