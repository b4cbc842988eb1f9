package dev.tarn.catalog.sql;

import dev.tarn.catalog.Content;
import dev.tarn.catalog.DropMode;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Event;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Page;
import dev.tarn.catalog.PointerSwap;
import dev.tarn.catalog.Stamp;
import dev.tarn.catalog.TableRef;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The changes, inside one transaction. Whatever adds, moves or removes a name holds its parents
 * with shared locks. An alter or commit locks only its own row, so a cascade above it notices the
 * new version and gives way.
 */
final class Writes {
  private static final int BATCH = 1_000;

  private final Sql sql;
  private final Rows rows;
  private final Stamp stamp;
  private final Consumer<Step> steps;

  Writes(Sql sql, Stamp stamp, Consumer<Step> steps) {
    this.sql = sql;
    this.rows = new Rows(sql);
    this.stamp = stamp;
    this.steps = steps;
  }

  Entry create(Name name, Content content) {
    Draft.check(name, content);
    Row row = rows.insert(rows.holdParent(name.parent()), name, content, stamp);
    return logged(Event.Action.CREATE, row, Optional.empty());
  }

  Entry alter(Row seen, Draft draft) {
    Name name = seen.entry().name();
    boolean renames = !draft.name().equals(name);
    long parent = renames ? rows.holdParent(draft.name().parent()).id() : seen.parentId();
    if (rows.parent(name.parent()).id() != seen.parentId()) {
      throw Refusals.notFound(name);
    }
    Row next = seen.next(parent, draft.name(), draft.inUse(), draft.content(), stamp);
    if (!rows.replace(next)) {
      lock(seen.node());
      throw Refusals.conflict(name);
    }
    return logged(Event.Action.ALTER, next, renames ? Optional.of(name) : Optional.empty());
  }

  List<Entry> commit(List<PointerSwap> swaps, Map<Name, Content> newTables) {
    // Parents are locked before tables, and tables by id, so that commits do not deadlock.
    List<Entry> made = new ArrayList<>();
    newTables.forEach((name, content) -> made.add(create(name, content)));
    Map<Long, Entry> moved = new HashMap<>();
    List<PointerSwap> ordered = new ArrayList<>(swaps);
    ordered.sort(Comparator.comparingLong(PointerSwap::id));
    for (PointerSwap swap : ordered) {
      if (moved.containsKey(swap.id())) {
        throw Refusals.invalid(
            "the commit changes the "
                + Refusals.title(swap.table())
                + " twice. Make one change of the two.");
      }
      moved.put(swap.id(), swap(swap));
    }
    return Stream.concat(swaps.stream().map(swap -> moved.get(swap.id())), made.stream()).toList();
  }

  private Entry swap(PointerSwap swap) {
    Row seen = rows.load(swap.table());
    Row next = swapped(seen, swap);
    while (!rows.repoint(next)) {
      // A new comment or property is no reason to fail a commit; a new pointer is.
      next = swapped(lock(seen.node()), swap);
    }
    return logged(Event.Action.COMMIT, next, Optional.empty());
  }

  private Row swapped(Row row, PointerSwap swap) {
    Content content = row.entry().content();
    if (row.entry().revision().id() != swap.id()) {
      throw Refusals.notFound(swap.table());
    }
    TableRef table =
        content
            .table()
            .filter(ref -> ref.metadata().isPresent())
            .orElseThrow(
                () ->
                    Refusals.invalid(
                        "the "
                            + Refusals.title(swap.table())
                            + " does not commit through the catalog. Write to it by its path."));
    if (!table.metadata().orElseThrow().equals(swap.expected())) {
      throw Refusals.conflict(swap.table());
    }
    boolean managed = table.managed() && table.location().equals(swap.location());
    return row.next(
        content.withTable(
            new TableRef(table.format(), swap.location(), managed, Optional.of(swap.next()))),
        stamp);
  }

  /** The entry is claimed before its children are looked at, so none can slip in between. */
  void drop(Node seen, DropMode mode) {
    Name name = seen.name();
    if (rows.holdParent(name.parent()).id() != seen.parentId()) {
      throw Refusals.notFound(name);
    } else if (!lock(seen).entry().revision().equals(seen.revision())) {
      throw Refusals.conflict(name);
    }
    if (mode == DropMode.CASCADE) {
      descendants(seen).forEach(this::delete);
    } else if (name.level().hasSwitch() && seen.inUse()) {
      throw Refusals.inUse(name);
    } else if (!rows.names(seen, new Page("", 1)).isEmpty()) {
      throw Refusals.notEmpty(name);
    }
    delete(List.of(seen));
  }

  void dropForPurge(Row seen) {
    drop(seen.node(), DropMode.RESTRICT);
    TableRef table = seen.entry().table();
    if (!table.managed() || rows.isShared(table.location(), seen.node().id())) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "cannot purge the "
              + Refusals.title(seen.entry().name())
              + ": "
              + (table.managed()
                  ? "another table of the catalog uses "
                  : "the catalog did not make ")
              + table.location()
              + ". Drop the name instead, which leaves the data.");
    }
  }

  /** Level by level, the lowest first. */
  private Deque<List<Node>> descendants(Node root) {
    Deque<List<Node>> levels = new ArrayDeque<>();
    List<Node> parents = List.of(root);
    for (int depth = root.name().parts().size(); depth < Level.TABLE.ordinal(); depth++) {
      RowLock lock = depth == Level.METALAKE.ordinal() ? RowLock.EXCLUSIVE : RowLock.NONE;
      parents =
          parents.stream()
              .flatMap(parent -> rows.children(parent, lock).stream())
              .sorted(Comparator.comparingLong(Node::id))
              .toList();
      levels.push(parents);
    }
    steps.accept(Step.SNAPSHOT);
    return levels;
  }

  private void delete(List<Node> nodes) {
    for (int from = 0; from < nodes.size(); from += BATCH) {
      List<Node> some = nodes.subList(from, Math.min(nodes.size(), from + BATCH));
      rows.delete(some);
      ChangeLog.record(sql, Event.Action.DROP, some, Optional.empty(), stamp);
    }
  }

  private Row lock(Node seen) {
    return rows.lock(seen, RowLock.EXCLUSIVE).orElseThrow(() -> Refusals.notFound(seen.name()));
  }

  private Entry logged(Event.Action action, Row row, Optional<Name> formerName) {
    ChangeLog.record(sql, action, List.of(row.node()), formerName, stamp);
    return row.entry();
  }
}
