package dev.tarn.catalog;

import java.util.Optional;

/** One step of an alter. */
public sealed interface Edit {
  record SetProperty(String key, String value) implements Edit {}

  /** A missing property is no fault. */
  record RemoveProperty(String key) implements Edit {}

  record SetComment(Optional<String> comment) implements Edit {}

  /** Only a table can change its parent, and only within its catalog. */
  record Rename(Name to) implements Edit {}

  /** For metalakes and catalogs. It is the only edit that an entry out of use accepts. */
  record SetInUse(boolean inUse) implements Edit {}

  /** Points a table's name at another table. */
  record SetTable(TableRef table) implements Edit {}
}
