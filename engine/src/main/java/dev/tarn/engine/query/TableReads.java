package dev.tarn.engine.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.schema.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds each place where a query reads a table, with the conditions that reach it: those of its own
 * WHERE and joins, and those that an engine pushes down through subqueries and CTEs.
 */
final class TableReads {
  /** CTEs that each use the one before twice would otherwise take for ever. */
  private static final int MAX_VISITS = 2_000;

  private static final int MAX_NAMES = 16;

  /**
   * A condition that every row of a relation has to pass to matter.
   *
   * @param names turns a column as the condition spells it into what it may be called in the
   *     relation
   * @param outer whether an outer join may have filled the relation's columns with nulls
   */
  record Condition(
      JsonNode node, Function<List<String>, Stream<List<String>>> names, boolean outer) {
    Condition through(Function<List<String>, Stream<List<String>>> step) {
      return new Condition(
          node, name -> names.apply(name).flatMap(step).distinct().limit(MAX_NAMES), outer);
    }
  }

  /** One scan of a table, under the last part of its name. */
  record Scan(String table, List<Condition> conditions) {}

  private record Cte(JsonNode definition, Map<String, Cte> scope) {}

  private final List<Scan> scans = new ArrayList<>();
  private int visits;

  private TableReads() {}

  static List<Scan> of(JsonNode query) {
    TableReads reads = new TableReads();
    reads.query(query, Map.of(), List.of(), List.of());
    return reads.scans;
  }

  /**
   * Visits a query whose result has to pass some conditions.
   *
   * @param renamed the names that its first columns are given from outside
   */
  private void query(
      JsonNode node, Map<String, Cte> outerScope, List<Condition> pushed, List<String> renamed) {
    if (++visits > MAX_VISITS) {
      throw new TarnException(
          ErrorCode.LIMIT_EXCEEDED, "it has more than " + MAX_VISITS + " subqueries");
    }
    Map<String, Cte> scope = new HashMap<>(outerScope);
    for (JsonNode cte : node.path("cte_map").path("map")) {
      scope.put(
          Names.fold(cte.path("key").asText()), new Cte(cte.path("value"), Map.copyOf(scope)));
    }
    List<Condition> passing = blocksPushing(node) ? List.of() : pushed;
    if (!node.path("type").asText().equals("SELECT_NODE")) {
      List<JsonNode> parts = new ArrayList<>();
      node.path("children").forEach(parts::add);
      Stream.of("left", "right").filter(node::hasNonNull).map(node::get).forEach(parts::add);
      boolean union = node.path("setop_type").asText().equals("UNION");
      for (JsonNode part : parts) {
        query(
            part,
            scope,
            union ? passing : List.of(),
            renamed.isEmpty() ? outputs(parts.get(0)) : renamed);
      }
      return;
    }
    List<Condition> conditions = new ArrayList<>();
    passing.forEach(each -> conditions.add(each.through(name -> selected(node, renamed, name))));
    conditions.add(new Condition(node.path("where_clause"), Stream::of, false));
    relation(node.path("from_table"), scope, conditions);
    node.properties().stream()
        .filter(part -> !Set.of("from_table", "cte_map").contains(part.getKey()))
        .forEach(part -> subqueries(part.getValue(), scope));
  }

  /** A filter outside these changes what they work on, so it cannot be moved inside. */
  private static boolean blocksPushing(JsonNode node) {
    return node.hasNonNull("qualify")
        || node.hasNonNull("sample")
        || node.path("group_sets").size() > 1
        || node.path("modifiers")
            .valueStream()
            .anyMatch(
                each ->
                    each.path("type").asText().startsWith("LIMIT")
                        || !each.path("distinct_on_targets").isEmpty())
        || SqlTree.walk(node.path("select_list"))
            .anyMatch(each -> each.path("class").asText().equals("WINDOW"));
  }

  private void subqueries(JsonNode node, Map<String, Cte> scope) {
    if (node.path("class").asText().equals("SUBQUERY")) {
      query(node.path("subquery").path("node"), scope, List.of(), List.of());
      subqueries(node.path("child"), scope);
    } else {
      node.forEach(child -> subqueries(child, scope));
    }
  }

  private void relation(JsonNode from, Map<String, Cte> scope, List<Condition> conditions) {
    String type = from.path("type").asText();
    if (type.equals("JOIN")) {
      join(from, scope, conditions);
      return;
    }
    String table = Names.fold(from.path("table_name").asText());
    String alias = from.path("alias").asText().isEmpty() ? table : from.path("alias").asText();
    Map<List<String>, List<List<String>>> equal = equalColumns(conditions);
    List<Condition> own =
        conditions.stream()
            .map(
                each ->
                    each.through(
                        name ->
                            Stream.concat(
                                Stream.of(name), equal.getOrDefault(name, List.of()).stream())))
            .map(each -> each.through(name -> Stream.of(unqualified(name, alias))))
            .toList();
    List<String> renamed = texts(from.path("column_name_alias"));
    Cte cte = from.path("schema_name").asText().isEmpty() ? scope.get(table) : null;
    if (type.equals("SUBQUERY")) {
      query(from.path("subquery").path("node"), scope, own, renamed);
    } else if (cte != null) {
      JsonNode definition = cte.definition();
      query(
          definition.path("query_node"),
          cte.scope(),
          own,
          renamed.isEmpty() ? texts(definition.path("aliases")) : renamed);
    } else if (type.equals("BASE_TABLE")) {
      scans.add(new Scan(table, renamed.isEmpty() ? own : List.of()));
    }
  }

  private void join(JsonNode join, Map<String, Cte> scope, List<Condition> conditions) {
    String type = join.path("join_type").asText();
    boolean asOf = !Set.of("REGULAR", "CROSS", "NATURAL").contains(join.path("ref_type").asText());
    List<String> shared = texts(join.path("using_columns")).stream().map(Names::fold).toList();
    for (String side : List.of("left", "right")) {
      boolean isLeft = side.equals("left");
      // Rows of a kept side come out even when they match nothing.
      boolean kept =
          Set.of("FULL", "OUTER").contains(type)
              || (isLeft ? Set.of("LEFT", "ANTI").contains(type) : type.equals("RIGHT"));
      boolean filled = Set.of("FULL", "OUTER", isLeft ? "RIGHT" : "LEFT").contains(type);
      boolean hidden = !isLeft && (asOf || Set.of("SEMI", "ANTI").contains(type));
      List<Condition> own = new ArrayList<>();
      for (Condition each : hidden ? List.<Condition>of() : conditions) {
        own.add(
            new Condition(each.node(), each.names(), each.outer() || filled)
                .through(
                    name -> {
                      String last = name.get(name.size() - 1);
                      return shared.contains(Names.fold(last)) && !kept
                          ? Stream.of(List.of(last))
                          : Stream.of(name);
                    }));
      }
      if (!kept) {
        own.add(new Condition(join.path("condition"), Stream::of, false));
      }
      relation(join.path(side), scope, own);
    }
    subqueries(join.path("condition"), scope);
  }

  /** From {@code a.k = b.k AND b.k = 5} engines learn that {@code a.k = 5}. */
  private static Map<List<String>, List<List<String>>> equalColumns(List<Condition> conditions) {
    Map<List<String>, List<List<String>>> equal = new HashMap<>();
    for (Condition condition : conditions) {
      JsonNode node = condition.node();
      for (JsonNode part :
          node.path("type").asText().equals("CONJUNCTION_AND")
              ? node.path("children")
              : List.of(node)) {
        List<String> left = columnOf(part.path("left"));
        List<String> right = columnOf(part.path("right"));
        if (part.path("type").asText().equals("COMPARE_EQUAL")
            && !left.isEmpty()
            && !right.isEmpty()) {
          for (List<String> one : condition.names().apply(left).toList()) {
            for (List<String> other : condition.names().apply(right).toList()) {
              equal.computeIfAbsent(one, unseen -> new ArrayList<>()).add(other);
              equal.computeIfAbsent(other, unseen -> new ArrayList<>()).add(one);
            }
          }
        }
      }
    }
    return equal;
  }

  /** Another relation's column keeps its qualifier, and so names nothing here. */
  private static List<String> unqualified(List<String> name, String alias) {
    for (int i = 0; i < name.size() - 1; i++) {
      if (name.get(i).equalsIgnoreCase(alias)) {
        return name.subList(i + 1, name.size());
      }
    }
    return name;
  }

  /** The column that a SELECT hands on unchanged under a name, as its FROM knows it. */
  private static Stream<List<String>> selected(
      JsonNode select, List<String> renamed, List<String> name) {
    String wanted = name.get(0);
    List<JsonNode> items = select.path("select_list").valueStream().toList();
    List<JsonNode> stars =
        items.stream().filter(item -> item.path("class").asText().equals("STAR")).toList();
    for (int i = 0; i < items.size(); i++) {
      String output = stars.isEmpty() && i < renamed.size() ? renamed.get(i) : nameOf(items.get(i));
      if (output.equalsIgnoreCase(wanted)) {
        List<String> column = columnOf(items.get(i));
        return column.isEmpty()
            ? Stream.empty()
            : Stream.of(Stream.concat(column.stream(), name.stream().skip(1)).toList());
      }
    }
    return stars.stream()
        .filter(star -> star.path("replace_list").isEmpty() && star.path("rename_list").isEmpty())
        .map(star -> star.path("relation_name").asText())
        .map(
            relation ->
                relation.isEmpty()
                    ? name
                    : Stream.concat(Stream.of(relation), name.stream()).toList());
  }

  /** The names of a SELECT's columns; none if a star hides their positions. */
  private static List<String> outputs(JsonNode select) {
    JsonNode items = select.path("select_list");
    return items.valueStream().anyMatch(item -> item.path("class").asText().equals("STAR"))
        ? List.of()
        : items.valueStream().map(TableReads::nameOf).toList();
  }

  private static String nameOf(JsonNode item) {
    List<String> column = columnOf(item);
    String alias = item.path("alias").asText();
    return !alias.isEmpty() || column.isEmpty() ? alias : column.get(column.size() - 1);
  }

  /** In lower case; empty for any other expression. */
  static List<String> columnOf(JsonNode expression) {
    return texts(expression.path("column_names")).stream().map(Names::fold).toList();
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }
}
