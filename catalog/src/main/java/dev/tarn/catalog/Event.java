package dev.tarn.catalog;

import java.util.Locale;
import java.util.Optional;

/**
 * A row of the change log. Each version of each entry has exactly one, as has its drop.
 *
 * @param cursor the place in the log; they count from 1 without gaps
 * @param name as the writer saw it, after the change. The rename of a parent is one event, so
 *     follow ids, and not names, to rebuild the tree.
 * @param revision after the change; for a drop, the last one that the entry had
 * @param parentId of the entry above; the root, above the metalakes, has 1
 * @param formerName present when the change was a rename
 */
public record Event(
    long cursor,
    Action action,
    Name name,
    Revision revision,
    long parentId,
    Optional<Name> formerName,
    Stamp stamp) {
  /** What happened. A commit is the move of an Iceberg table's metadata pointer. */
  public enum Action {
    CREATE,
    ALTER,
    COMMIT,
    DROP;

    /** The name in JSON and in the database. */
    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
