package dev.tarn.schema;

import java.util.Optional;

/** A change to one column, or to a field inside one, that rewrites no file. */
public sealed interface ColumnChange {
  ColumnPath column();

  /** A nullable field, last in its struct. */
  record Add(ColumnPath column, DataType type) implements ColumnChange {}

  record Rename(ColumnPath column, String name) implements ColumnChange {}

  record Drop(ColumnPath column) implements ColumnChange {}

  /** To a type that holds every value of the old one. */
  record Widen(ColumnPath column, DataType type) implements ColumnChange {}

  record AllowNull(ColumnPath column) implements ColumnChange {}

  /** Behind another field of its struct, or else to the front. */
  record Move(ColumnPath column, Optional<String> after) implements ColumnChange {}
}
