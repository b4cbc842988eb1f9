package dev.tarn.catalog.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.tarn.catalog.Content;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Page;
import dev.tarn.catalog.Revision;
import dev.tarn.catalog.Stamp;
import dev.tarn.catalog.TableRef;
import dev.tarn.catalog.Warehouse;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** The statements on {@code tarn_entry}. */
record Rows(Sql sql) {
  private static final String NODE = "e.id, e.parent_id, e.version, e.in_use, e.name";
  private static final String ALL =
      NODE
          + ", e.remark, e.properties, e.provider, e.table_format, e.location, e.managed,"
          + " e.metadata_location, e.created_by, e.created_at, e.modified_by, e.modified_at";
  private static final int COLUMNS = 16;
  private static final String PAGE = " AND e.name > ? ORDER BY e.name LIMIT ?";
  private static final Map<Dialect, List<String>> LOOKUPS =
      Stream.of(Dialect.values())
          .collect(
              toMap(
                  dialect -> dialect,
                  dialect ->
                      IntStream.rangeClosed(1, 4)
                          .mapToObj(depth -> lookup(dialect, depth))
                          .toList()));

  /**
   * One row with the entry, then the switch of each one above it, which is null if it is missing.
   */
  private static String lookup(Dialect dialect, int depth) {
    StringBuilder columns = new StringBuilder("SELECT " + ALL);
    StringBuilder joins = new StringBuilder(" FROM tarn_entry p0");
    for (int i = 1; i <= depth; i++) {
      String alias = i == depth ? "e" : "p" + i;
      columns.append(", " + alias + ".in_use");
      // A subquery with a limit leaves PostgreSQL no plan but one lookup after the other.
      String join =
          dialect == Dialect.POSTGRESQL
              ? " LEFT JOIN LATERAL (SELECT * FROM tarn_entry WHERE parent_id = p%2$s.id AND name = ? LIMIT 1) %1$s ON TRUE"
              : " LEFT JOIN tarn_entry %1$s ON %1$s.parent_id = p%2$s.id AND %1$s.name = ?";
      joins.append(join.formatted(alias, i - 1));
    }
    return columns + joins.toString() + " WHERE p0.id = " + Node.ROOT.id();
  }

  /** Reads an entry whose parents are all in use, in one statement and without locks. */
  Row load(Name name) {
    int depth = name.parts().size();
    if (depth == 0) {
      throw Refusals.invalid("the name is empty. Give at least a metalake.");
    }
    return sql.list(
            requireNonNull(LOOKUPS.get(sql.dialect())).get(depth - 1),
            (result, context) -> {
              for (int i = 1; i <= depth; i++) {
                boolean inUse = result.getBoolean(COLUMNS + i);
                if (result.wasNull()) {
                  throw Refusals.notFound(name.upTo(Level.values()[i]));
                } else if (!inUse && i < depth) {
                  throw Refusals.notInUse(name.upTo(Level.values()[i]));
                }
              }
              return row(result, name);
            },
            name.parts().toArray())
        .get(0);
  }

  /** An entry that may be worked in. */
  Node parent(Name name) {
    return name.level() == Level.ROOT ? Node.ROOT : usable(load(name).node());
  }

  /**
   * As {@link #parent}, and keeps it and those above it from being dropped, renamed or disabled
   * until the transaction ends. All writers lock from the top down.
   */
  Node holdParent(Name name) {
    if (name.level() == Level.ROOT) {
      return Node.ROOT;
    }
    Node above = holdParent(name.parent());
    // The lock is taken by id: through the name's index, InnoDB would deadlock with a drop.
    return usable(
        sql
            .list(
                "SELECT " + NODE + fromChildren() + " AND e.name = ?",
                (result, context) -> node(result, name),
                above.id(),
                name.last())
            .stream()
            .findFirst()
            .flatMap(seen -> lock(seen, RowLock.SHARED))
            .orElseThrow(() -> Refusals.notFound(name))
            .node());
  }

  private String fromChildren() {
    return " FROM tarn_entry e" + sql.dialect().byNameIndex() + " WHERE e.parent_id = ?";
  }

  private static Node usable(Node node) {
    if (!node.inUse()) {
      throw Refusals.notInUse(node.name());
    }
    return node;
  }

  /**
   * Waits out a writer in flight, and reads again. Empty if the entry was dropped, renamed or
   * moved.
   */
  Optional<Row> lock(Node seen, RowLock lock) {
    Name parent = seen.name().parent();
    return sql
        .list(
            "SELECT " + ALL + " FROM tarn_entry e WHERE e.id = ?" + sql.dialect().clause(lock),
            (result, context) -> row(result, child(parent, result)),
            seen.id())
        .stream()
        .filter(row -> row.node().isAt(seen))
        .findFirst();
  }

  List<Entry> entries(Node parent, Page page) {
    return sql.list(
        "SELECT " + ALL + fromChildren() + PAGE,
        (result, context) -> row(result, child(parent.name(), result)).entry(),
        parent.id(),
        page.after(),
        page.limit());
  }

  List<String> names(Node parent, Page page) {
    return sql.list(
        "SELECT e.name" + fromChildren() + PAGE,
        (result, context) -> result.getString(1),
        parent.id(),
        page.after(),
        page.limit());
  }

  List<String> names(Node parent, Format format, Page page) {
    return sql.list(
        "SELECT e.name" + fromChildren() + " AND e.table_format = ?" + PAGE,
        (result, context) -> result.getString(1),
        parent.id(),
        format.id(),
        page.after(),
        page.limit());
  }

  List<Node> children(Node parent, RowLock lock) {
    return sql.list(
        "SELECT " + NODE + fromChildren() + sql.dialect().clause(lock),
        (result, context) -> node(result, child(parent.name(), result)),
        parent.id());
  }

  /** Whether another table has its folder or its metadata in this folder. */
  boolean isShared(Location folder, long owner) {
    // The scheme is left out, as one place has several spellings.
    String place = "%" + (folder.authority() + "/" + folder.key()).replaceAll("[!%_]", "!$0");
    return sql.number(
                "SELECT COUNT(*) FROM tarn_entry WHERE id <> ? AND (location LIKE ? ESCAPE '!' OR location LIKE ? ESCAPE '!' OR metadata_location LIKE ? ESCAPE '!')",
                owner,
                place,
                place + "/%",
                place + "/%")
            > 0
        || (folder.isLocal() && isLinkedInto(folder, owner));
  }

  /** Only a folder that a user named can be another spelling of one that the catalog chose. */
  private boolean isLinkedInto(Location folder, long owner) {
    Location real = Warehouse.real(folder).orElse(folder);
    return sql
        .list(
            "SELECT location FROM tarn_entry WHERE id <> ? AND location IS NOT NULL AND NOT managed",
            (result, context) -> Location.parse(result.getString(1)),
            owner)
        .stream()
        .flatMap(other -> Warehouse.real(other).stream())
        .anyMatch(other -> real.equals(other) || real.contains(other));
  }

  Row insert(Node parent, Name name, Content content, Stamp stamp) {
    long id =
        naming(
            name,
            () ->
                sql.insert(
                    "INSERT INTO tarn_entry (remark, properties, provider, table_format, location, managed, metadata_location,"
                        + " parent_id, depth, name, created_by, created_at, version, in_use)"
                        + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1, TRUE)",
                    values(
                        content,
                        parent.id(),
                        name.parts().size(),
                        name.last(),
                        stamp.user(),
                        stamp.time().toEpochMilli())));
    return new Row(
        parent.id(), new Entry(name, new Revision(id, 1), true, content, stamp, Optional.empty()));
  }

  /** The compare-and-set: writes a version only over the one before it. */
  boolean replace(Row next) {
    Entry entry = next.entry();
    Stamp stamp = entry.modified().orElseThrow();
    long version = entry.revision().version();
    return naming(
            entry.name(),
            () ->
                sql.update(
                    "UPDATE tarn_entry SET remark = ?, properties = ?, provider = ?, table_format = ?, location = ?, managed = ?,"
                        + " metadata_location = ?, parent_id = ?, name = ?, in_use = ?, modified_by = ?, modified_at = ?, version = ?"
                        + " WHERE id = ? AND version = ?",
                    values(
                        entry.content(),
                        next.parentId(),
                        entry.name().last(),
                        entry.inUse(),
                        stamp.user(),
                        stamp.time().toEpochMilli(),
                        version,
                        entry.revision().id(),
                        version - 1)))
        == 1;
  }

  /** As {@link #replace}, for a commit: it leaves the indexed columns alone, which is cheaper. */
  boolean repoint(Row next) {
    Entry entry = next.entry();
    TableRef table = entry.table();
    Stamp stamp = entry.modified().orElseThrow();
    long version = entry.revision().version();
    return sql.update(
            "UPDATE tarn_entry SET location = ?, managed = ?, metadata_location = ?, modified_by = ?, modified_at = ?, version = ?"
                + " WHERE id = ? AND version = ?",
            table.location().toString(),
            table.managed(),
            table.metadata().orElseThrow(),
            stamp.user(),
            stamp.time().toEpochMilli(),
            version,
            entry.revision().id(),
            version - 1)
        == 1;
  }

  /** Deletes by id and version, and is a conflict if any has changed. */
  void delete(List<Node> nodes) {
    int[] counts =
        sql.batch(
            "DELETE FROM tarn_entry WHERE id = ? AND version = ?",
            nodes,
            node -> new Object[] {node.id(), node.revision().version()});
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] == 0) {
        throw Refusals.conflict(nodes.get(i).name());
      }
    }
  }

  /** The unique index decides between two writers that want one name. */
  private <T> T naming(Name name, Supplier<T> write) {
    try {
      return write.get();
    } catch (JdbiException e) {
      if (Sql.cause(e).filter(sql.dialect()::isDuplicate).isPresent()) {
        throw Refusals.exists(name);
      }
      throw e;
    }
  }

  private static @Nullable Object[] values(Content content, Object... more) {
    Optional<TableRef> table = content.table();
    List<@Nullable Object> values = new ArrayList<>();
    values.add(content.comment().orElse(null));
    values.add(JsonColumns.write(content.properties()));
    values.add(content.provider().orElse(null));
    values.add(table.map(ref -> ref.format().id()).orElse(null));
    values.add(table.map(ref -> ref.location().toString()).orElse(null));
    values.add(table.map(TableRef::managed).orElse(false));
    values.add(table.flatMap(TableRef::metadata).orElse(null));
    Collections.addAll(values, more);
    return values.toArray();
  }

  private static Name child(Name parent, ResultSet result) throws SQLException {
    return parent.child(result.getString(5));
  }

  private static Node node(ResultSet result, Name name) throws SQLException {
    return new Node(
        name,
        result.getLong(2),
        new Revision(result.getLong(1), result.getLong(3)),
        result.getBoolean(4));
  }

  private static Row row(ResultSet result, Name name) throws SQLException {
    Node node = node(result, name);
    String format = result.getString(9);
    Optional<TableRef> table =
        format == null
            ? Optional.empty()
            : Optional.of(
                new TableRef(
                    Format.valueOf(format.toUpperCase(Locale.ROOT)),
                    Location.parse(result.getString(10)),
                    result.getBoolean(11),
                    Optional.ofNullable(result.getString(12))));
    Content content =
        new Content(
            Optional.ofNullable(result.getString(6)),
            JsonColumns.properties(result.getString(7)),
            Optional.ofNullable(result.getString(8)),
            table);
    return new Row(
        node.parentId(),
        new Entry(
            name,
            node.revision(),
            node.inUse(),
            content,
            stamp(result, 13).orElseThrow(),
            stamp(result, 15)));
  }

  static Optional<Stamp> stamp(ResultSet result, int column) throws SQLException {
    String user = result.getString(column);
    return user == null
        ? Optional.empty()
        : Optional.of(new Stamp(user, Instant.ofEpochMilli(result.getLong(column + 1))));
  }
}
