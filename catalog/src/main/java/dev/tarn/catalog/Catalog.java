package dev.tarn.catalog;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.TarnException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The tree of names: metalakes, catalogs, schemas and tables. Safe for many threads and processes.
 * Each call is one transaction, and fails with a {@link TarnException}:
 *
 * <ul>
 *   <li>{@link Level#notFound} of the highest level that is missing, or {@link Level#exists};
 *   <li>METALAKE_NOT_IN_USE or CATALOG_NOT_IN_USE for anything below an entry that is out of use;
 *   <li>CONFLICT when another writer changed what the call had read, or was told to expect;
 *   <li>CATALOG_UNAVAILABLE when nothing changed as the store did not answer, and COMMIT_UNKNOWN
 *       when it fell silent during a commit.
 * </ul>
 */
public interface Catalog extends AutoCloseable {
  /** Empty when the entry, or any above it, is missing. */
  Optional<Entry> find(Name name);

  Entry load(Name name);

  /** The children of an entry, or of {@link Name#ROOT}. */
  List<Entry> list(Name parent, Page page);

  /** The last part of the name of each child. */
  default List<String> names(Name parent, Page page) {
    return list(parent, page).stream().map(entry -> entry.name().last()).toList();
  }

  /** The last part of the name of each table of one format. */
  default List<String> tableNames(Name schema, Format format, Page page) {
    return list(schema, new Page(page.after(), Integer.MAX_VALUE)).stream()
        .filter(entry -> entry.table().format() == format)
        .limit(page.limit())
        .map(entry -> entry.name().last())
        .toList();
  }

  /** Leaves the parent's version as it is. */
  Entry create(Name name, Content content);

  /**
   * Applies all of the edits or none, and advances the version. Only a switch to the state that an
   * entry has already changes nothing. An entry dropped or renamed meanwhile is not found.
   *
   * @param expected the revision to change; without it, the one that the call reads
   */
  Entry alter(Name name, List<Edit> edits, Optional<Revision> expected);

  /**
   * As {@link #alter}, around work outside the catalog. The work runs once the edits are checked
   * and no other writer can overtake them, and they are undone if it throws. Other writers may wait
   * meanwhile, so it must be short and must not use the catalog.
   */
  default Entry alterAround(Name name, List<Edit> edits, Revision expected, Runnable work) {
    throw new TarnException(
        ErrorCode.UNSUPPORTED,
        "this catalog cannot change a table and its entry together. Make two changes of it.");
  }

  /**
   * Removes a name and leaves all data.
   *
   * @return false when the entry is missing, or was dropped or renamed meanwhile
   */
  boolean drop(Name name, DropMode mode, Optional<Revision> expected);

  /**
   * Drops a table and then deletes its folder. Refuses, with UNSUPPORTED, a table that the catalog
   * did not make or whose folder another name uses.
   */
  boolean purge(Name table, Optional<Revision> expected);

  /**
   * Moves all of the pointers or none; CONFLICT if one is not where it was expected.
   *
   * @return the tables afterwards, in the order given
   */
  List<Entry> commit(List<PointerSwap> swaps);

  /** Makes tables in the same transaction; they follow the others in the result. */
  default List<Entry> commit(List<PointerSwap> swaps, Map<Name, Content> newTables) {
    if (!newTables.isEmpty()) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "this catalog cannot make tables as part of a commit. Make them first.");
    }
    return commit(swaps);
  }

  /**
   * The events after a cursor, oldest first; 0 starts at the oldest that is kept. One that commits
   * late gets a later cursor, so a follower misses none. CURSOR_EXPIRED if some were trimmed.
   */
  List<Event> changes(long after, int limit);

  /** Loads a metalake, catalog or schema, after making it and those above it where missing. */
  default Entry ensure(Name name) {
    Optional<Entry> found = find(name);
    if (found.isPresent()) {
      return found.get();
    }
    if (name.level() != Level.METALAKE) {
      ensure(name.parent());
    }
    try {
      return create(name, Content.EMPTY);
    } catch (TarnException e) {
      if (e.code() != name.level().exists()) {
        throw e;
      }
      return load(name);
    }
  }

  @Override
  void close();
}
