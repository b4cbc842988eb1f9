package dev.tarn.catalog.sql;

import dev.tarn.catalog.Event;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Revision;
import dev.tarn.catalog.Stamp;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The change log. Ids are drawn before a commit, so a follower of ids would pass over a transaction
 * that commits late; a counter held until the commit would make all writers queue. So writers leave
 * the cursor empty, and a reader numbers the rows that have committed. A change that depends on
 * another draws its id after that one's commit, so numbering by id keeps cause before effect.
 */
final class ChangeLog {
  private static final int BATCH = 5_000;
  private static final String INSERT =
      "INSERT INTO tarn_event (action, entry_id, parent_id, version, full_name, former_name, made_by, made_at)"
          + " VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
  private static final String UNNUMBERED =
      "SELECT id FROM tarn_event WHERE seq IS NULL ORDER BY seq, id LIMIT ?";

  private final Connections connections;

  ChangeLog(Connections connections) {
    this.connections = connections;
  }

  /** Must follow the write that it records, which holds the entry's lock. */
  static void record(
      Sql sql, Event.Action action, List<Node> nodes, Optional<Name> formerName, Stamp stamp) {
    sql.batch(
        INSERT,
        nodes,
        node ->
            new @Nullable Object[] {
              action.id(),
              node.id(),
              node.parentId(),
              node.revision().version(),
              JsonColumns.write(node.name()),
              formerName.map(JsonColumns::write).orElse(null),
              stamp.user(),
              stamp.time().toEpochMilli()
            });
  }

  List<Event> after(long cursor, int limit) {
    if (cursor < 0 || limit < 1) {
      throw Refusals.invalid("a cursor is 0 or more, and a limit 1 or more. Start with cursor 0.");
    }
    numberUpTo(cursor + Math.min(limit, Long.MAX_VALUE - cursor));
    return connections.read(
        sql -> {
          List<Event> events =
              sql.list(
                  "SELECT seq, action, full_name, entry_id, version, parent_id, former_name, made_by, made_at"
                      + " FROM tarn_event WHERE seq > ? ORDER BY seq LIMIT ?",
                  (result, context) -> event(result),
                  cursor,
                  limit);
          // Checked afterwards, to notice a trim that ran meanwhile.
          if (cursor > 0
              && sql.number(
                      "SELECT COUNT(*) FROM tarn_event_range WHERE ? BETWEEN trimmed_seq AND last_seq",
                      cursor)
                  == 0) {
            throw new TarnException(
                ErrorCode.CURSOR_EXPIRED,
                "the change log cannot go on from cursor "
                    + cursor
                    + ", which is older than it keeps or from another catalog. List the entries afresh, and follow from cursor 0.");
          }
          return events;
        });
  }

  /** Deletes the events before the first that is as new as the time, and returns how many. */
  long trim(Instant before) {
    numberUpTo(Long.MAX_VALUE);
    return connections.write(
        sql -> {
          long last = last(sql, RowLock.EXCLUSIVE);
          long upTo =
              sql.number(
                  "SELECT COALESCE(MIN(seq) - 1, ?) FROM tarn_event WHERE made_at >= ?",
                  last,
                  before.toEpochMilli());
          sql.update("UPDATE tarn_event_range SET trimmed_seq = ?", upTo);
          return sql.update("DELETE FROM tarn_event WHERE seq <= ?", upTo);
        });
  }

  private void numberUpTo(long wanted) {
    boolean more =
        connections.read(sql -> last(sql, RowLock.NONE) < wanted && !unnumbered(sql, 1).isEmpty());
    while (more) {
      more =
          connections.write(
              sql -> {
                long last = last(sql, RowLock.EXCLUSIVE);
                List<Long> ids = unnumbered(sql, BATCH);
                sql.batch(
                    "UPDATE tarn_event SET seq = ? WHERE id = ?",
                    IntStream.range(0, ids.size()).boxed().toList(),
                    i -> new Object[] {last + i + 1, ids.get(i)});
                sql.update("UPDATE tarn_event_range SET last_seq = ?", last + ids.size());
                return ids.size() == BATCH && last + BATCH < wanted;
              });
    }
  }

  private static long last(Sql sql, RowLock lock) {
    return sql.number(
        "SELECT last_seq FROM tarn_event_range WHERE id = 1" + sql.dialect().clause(lock));
  }

  private static List<Long> unnumbered(Sql sql, int limit) {
    return sql.list(UNNUMBERED, (result, context) -> result.getLong(1), limit);
  }

  private static Event event(ResultSet result) throws SQLException {
    return new Event(
        result.getLong(1),
        Event.Action.valueOf(result.getString(2).toUpperCase(Locale.ROOT)),
        JsonColumns.name(result.getString(3)),
        new Revision(result.getLong(4), result.getLong(5)),
        result.getLong(6),
        Optional.ofNullable(result.getString(7)).map(JsonColumns::name),
        Rows.stamp(result, 8).orElseThrow());
  }
}
