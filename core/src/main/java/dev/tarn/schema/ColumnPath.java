package dev.tarn.schema;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** A column, or a field reached from one through structs, by the names that users see. */
public record ColumnPath(List<String> names) implements Serializable {
  public ColumnPath {
    names = List.copyOf(names);
  }

  public static ColumnPath of(String... names) {
    return new ColumnPath(List.of(names));
  }

  public ColumnPath child(String name) {
    return new ColumnPath(Stream.concat(names.stream(), Stream.of(name)).toList());
  }

  @Override
  public String toString() {
    return names.stream().map(Names::quote).collect(joining("."));
  }
}
