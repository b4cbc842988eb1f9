package dev.tarn.catalog;

import java.util.Map;
import java.util.Optional;

/**
 * A metalake, catalog, schema or table, as it was read.
 *
 * @param inUse the entry's own switch; always on for schemas and tables
 */
public record Entry(
    Name name,
    Revision revision,
    boolean inUse,
    Content content,
    Stamp created,
    Optional<Stamp> modified) {
  public Optional<String> comment() {
    return content.comment();
  }

  public Map<String, String> properties() {
    return content.properties();
  }

  /** Only for an entry that is a table. */
  public TableRef table() {
    return content.table().orElseThrow();
  }
}
