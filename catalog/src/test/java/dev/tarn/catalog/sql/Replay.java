package dev.tarn.catalog.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Event;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;

/** Rebuilds the tree from the change log, and compares it with the rows in the database. */
public final class Replay {
  private record State(long parentId, String name, long version) {}

  private Replay() {}

  /** Also fails on a gap in cursors or versions, and on an orphan at any point of the log. */
  public static void check(Catalog catalog, String url) {
    Map<Long, State> tree = new HashMap<>(Map.of(1L, new State(0, "", 1)));
    long cursor = 0;
    for (Event event : catalog.changes(0, Integer.MAX_VALUE)) {
      assertThat(event.cursor()).isEqualTo(++cursor);
      long id = event.revision().id();
      State state = new State(event.parentId(), event.name().last(), event.revision().version());
      if (event.action() == Event.Action.DROP) {
        assertThat(tree.remove(id)).isEqualTo(state);
        assertThat(tree.values().stream().anyMatch(other -> other.parentId() == id))
            .as("orphans of %s", event)
            .isFalse();
      } else {
        State before = tree.put(id, state);
        assertThat(before == null).isEqualTo(event.action() == Event.Action.CREATE);
        assertThat(state.version()).isEqualTo(before == null ? 1 : before.version() + 1);
        assertThat(tree.get(event.parentId())).as("the parent of %s", event).isNotNull();
      }
    }
    assertThat(tree).isEqualTo(stored(url));
  }

  private static Map<Long, State> stored(String url) {
    Map<Long, State> rows = new HashMap<>();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery("SELECT id, parent_id, name, version FROM tarn_entry")) {
      while (result.next()) {
        rows.put(
            result.getLong(1),
            new State(result.getLong(2), result.getString(3), result.getLong(4)));
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
    return rows;
  }
}
