package dev.tarn.engine.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.filter.Filter;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A condition from someone who may not use this process's rights, such as a client of the server.
 * It can name only the table's columns, constants and cheap functions, so it reads no file and ends
 * soon.
 */
public final class PlainCondition {
  private static final int MAX_LENGTH = 10_000;
  private static final Set<String> KINDS =
      Set.of(
          "COLUMN_REF",
          "CONSTANT",
          "CONJUNCTION",
          "COMPARISON",
          "OPERATOR",
          "BETWEEN",
          "CAST",
          "TYPE",
          "CASE",
          "FUNCTION");
  private static final Pattern FUNCTIONS =
      Pattern.compile(
          "[-+*/%]|//|\\|\\||!?~~\\*?|starts_with|prefix|ends_with|contains|lower|upper|length"
              + "|substr(ing)?|abs|round|floor|ceil|trunc|isnan|now|today|date_(trunc|part)"
              + "|year|month|day|hour|to_(year|month|week|day|hour|minute|second)s");

  private PlainCondition() {}

  /** As {@link TableQuery#filter}, on a database that can reach no file afterwards. */
  public static Filter read(Database database, Schema schema, String condition) {
    if (condition.length() > MAX_LENGTH) {
      throw refusal("more than " + MAX_LENGTH + " characters");
    }
    JsonNode select =
        SqlTree.parse(database, "SELECT 1 FROM t WHERE " + Backticks.toSql(condition)).query();
    if (!select.path("type").asText().equals("SELECT_NODE")) {
      throw refusal("another query");
    } else if (!select.path("group_sets").isEmpty()) {
      throw refusal("GROUP BY");
    }
    SqlTree.walk(select).filter(node -> node.has("class")).forEach(PlainCondition::check);
    database.execute("SET GLOBAL enable_external_access = false");
    return TableQuery.filter(database, schema, condition);
  }

  private static void check(JsonNode expression) {
    String kind = expression.path("class").asText();
    String function = Names.fold(expression.path("function_name").asText());
    if (!KINDS.contains(kind)) {
      throw refusal("a " + Names.fold(kind).replace('_', ' '));
    } else if (kind.equals("FUNCTION") && !FUNCTIONS.matcher(function).matches()) {
      throw refusal("the function " + function);
    }
  }

  private static TarnException refusal(String what) {
    return new TarnException(
        ErrorCode.INVALID_QUERY,
        "a filter here cannot hold "
            + what
            + ". Compare columns with constants, or use 'tarn explain'.");
  }
}
