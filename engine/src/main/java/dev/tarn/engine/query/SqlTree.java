package dev.tarn.engine.query;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** A SELECT statement as DuckDB's own parser reads it, so that Tarn and DuckDB never disagree. */
final class SqlTree {
  private static final ObjectMapper JSON = new ObjectMapper();
  static final int MAX_LENGTH = 1 << 20;

  private final ObjectNode root;

  private SqlTree(ObjectNode root) {
    this.root = root;
  }

  static SqlTree parse(Database database, String sql) {
    if (sql.length() > MAX_LENGTH) {
      throw new TarnException(
          ErrorCode.LIMIT_EXCEEDED,
          "the SQL is longer than " + MAX_LENGTH + " characters. Shorten it.");
    }
    return read(serialize(database, List.of(sql)).get(0));
  }

  /** Parses statements, without running them, into texts for {@link #read}. */
  static List<String> serialize(Database database, List<String> statements) {
    return database.query(
        "SELECT CAST(json_serialize_sql(unnest(CAST(["
            + statements.stream().map(Sql::text).collect(joining(", "))
            + "] AS VARCHAR[]))) AS VARCHAR)",
        row -> row.getString(1));
  }

  static SqlTree read(String serialized) {
    JsonNode root;
    try {
      root = JSON.readTree(serialized);
    } catch (IOException e) {
      throw new TarnException(
          ErrorCode.LIMIT_EXCEEDED, "the SQL nests too deeply. Simplify it.", e);
    }
    if (root.path("error_type").asText().equals("parser")) {
      throw new TarnException(
          ErrorCode.INVALID_QUERY,
          "cannot read the SQL: "
              + root.path("error_message").asText()
              + ". It is DuckDB's SQL, and the table is named t.");
    } else if (root.path("error").asBoolean() || root.path("statements").size() != 1) {
      throw new TarnException(
          ErrorCode.INVALID_QUERY,
          "give exactly one SELECT statement over the table t. To change rows, use load.");
    }
    return new SqlTree((ObjectNode) root);
  }

  JsonNode query() {
    return root.path("statements").path(0).path("node");
  }

  /** Every object in the tree below a node, itself included. */
  static Stream<JsonNode> walk(JsonNode node) {
    List<JsonNode> found = new ArrayList<>();
    Deque<JsonNode> pending = new ArrayDeque<>(List.of(node));
    while (!pending.isEmpty()) {
      JsonNode next = pending.pop();
      if (next.isObject()) {
        found.add(next);
      }
      next.forEach(pending::push);
    }
    return found.stream();
  }

  /** A copy that equals the same expression from another place in the text. */
  static JsonNode withoutPositions(JsonNode expression) {
    JsonNode copy = expression.deepCopy();
    walk(copy)
        .forEach(
            node ->
                node.properties().stream()
                    .filter(part -> part.getKey().startsWith("query_location"))
                    .forEach(part -> part.setValue(IntNode.valueOf(0))));
    return copy;
  }

  /** Spells expressions as SQL again. */
  static List<String> spell(Database database, List<JsonNode> expressions) {
    SqlTree template = parse(database, "SELECT 1");
    List<String> trees = new ArrayList<>();
    for (JsonNode expression : expressions) {
      ((ObjectNode) template.query()).putArray("select_list").add(expression);
      trees.add(Sql.text(template.root.toString()));
    }
    return database.query(
        "SELECT json_deserialize_sql(unnest([" + String.join(", ", trees) + "]))",
        row -> row.getString(1).substring("SELECT ".length()));
  }
}
