package dev.tarn.engine.query;

import static dev.tarn.filter.Filter.Constant.ANY;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.engine.sql.Database;
import dev.tarn.filter.Comparison;
import dev.tarn.filter.Filter;
import dev.tarn.format.ColumnStats;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds in a WHERE clause what statistics can check. Any other part may match every row. */
final class FilterReader {
  private static final Set<String> VOLATILE =
      Set.of(
          "random", "uuid", "uuidv4", "uuidv7", "gen_random_uuid", "nextval", "currval", "error");
  private static final Set<String> NEVER_CONSTANT =
      Set.of("SUBQUERY", "COLLATE", "STAR", "PARAMETER", "POSITIONAL_REFERENCE", "WINDOW");
  private static final Set<DataType> TIMES =
      Set.of(DataType.Primitive.DATE, DataType.Primitive.TIMESTAMP, DataType.Primitive.TIMESTAMPTZ);
  private static final Map<String, Comparison> COMPARISONS =
      Map.of(
          "COMPARE_EQUAL", Comparison.EQUAL,
          "COMPARE_NOTEQUAL", Comparison.NOT_EQUAL,
          "COMPARE_LESSTHAN", Comparison.BELOW,
          "COMPARE_LESSTHANOREQUALTO", Comparison.AT_MOST,
          "COMPARE_GREATERTHAN", Comparison.ABOVE,
          "COMPARE_GREATERTHANOREQUALTO", Comparison.AT_LEAST);

  private final Schema schema;
  private final Reach reach;
  private final Map<ColumnPath, Field> leaves;
  private final Constants constants;

  /**
   * How a condition bears on the table.
   *
   * @param names what a column, as the condition spells it, may be called in the table
   * @param outer whether a null may come from an outer join instead of the table
   * @param callable the functions that may be run to work out a constant
   */
  record Reach(
      Function<JsonNode, Stream<List<String>>> names, boolean outer, Predicate<String> callable) {}

  FilterReader(Schema schema, Map<ColumnPath, Field> leaves, Reach reach, Constants constants) {
    this.schema = schema;
    this.reach = reach;
    this.leaves = leaves;
    this.constants = constants;
  }

  /** The filter that every row of {@code t} has to pass to matter to a query. */
  static Filter of(Database database, Schema schema, SqlTree tree) {
    List<JsonNode> nodes = SqlTree.walk(tree.query()).toList();
    List<JsonNode> readers =
        nodes.stream().filter(node -> isTable(node.path("from_table"))).toList();
    boolean readElsewhere =
        nodes.stream().filter(FilterReader::isTable).count() != 1
            || nodes.stream()
                .anyMatch(
                    node ->
                        node.path("type").asText().equals("TABLE_FUNCTION")
                            || node.path("key").asText().equalsIgnoreCase("t"));
    if (readElsewhere || readers.size() != 1) {
      return ANY;
    }
    JsonNode select = readers.get(0);
    JsonNode table = select.path("from_table");
    if (!table.path("column_name_alias").isEmpty()
        || table.hasNonNull("sample")
        || select.hasNonNull("sample")) {
      return ANY;
    }
    String alias = table.path("alias").asText().isEmpty() ? "t" : table.path("alias").asText();
    Constants constants = new Constants();
    Reach reach =
        new Reach(
            node -> Stream.of(unqualified(node, alias)), false, name -> !VOLATILE.contains(name));
    Supplier<Filter> filter =
        new FilterReader(schema, schema.leaves(), reach, constants)
            .read(select.path("where_clause"));
    if (constants.size() <= Constants.MAX_IN_FILTER) {
      constants.evaluate(database);
    }
    return filter.get();
  }

  private static List<String> unqualified(JsonNode column, String alias) {
    List<String> names = column.path("column_names").valueStream().map(JsonNode::asText).toList();
    return names.size() > 1 && names.get(0).equalsIgnoreCase(alias)
        ? names.subList(1, names.size())
        : names;
  }

  /** The filter is known once the constants have been evaluated. */
  Supplier<Filter> read(JsonNode condition) {
    return read(condition, false);
  }

  private static boolean isTable(JsonNode node) {
    return node.path("type").asText().equals("BASE_TABLE")
        && node.path("table_name").asText().equalsIgnoreCase("t");
  }

  private Supplier<Filter> read(JsonNode node, boolean negated) {
    String type = node.path("type").asText();
    List<JsonNode> children = new ArrayList<>();
    node.path("children").forEach(children::add);
    return switch (type) {
      case "CONJUNCTION_AND", "CONJUNCTION_OR" ->
          join(
              type.equals("CONJUNCTION_AND") != negated,
              children.stream().map(child -> read(child, negated)));
      case "OPERATOR_NOT" -> read(children.get(0), !negated);
      case "OPERATOR_IS_NULL", "OPERATOR_IS_NOT_NULL" ->
          on(
              children.get(0),
              column ->
                  type.equals("OPERATOR_IS_NULL") != negated
                      ? reach.outer() ? ANY : new Filter.IsNull(column)
                      : new Filter.NotNull(column));
      case "COMPARE_IN", "COMPARE_NOT_IN" -> {
        boolean excludes = type.equals("COMPARE_NOT_IN") != negated;
        yield join(
            excludes,
            children.stream()
                .skip(1)
                .map(value -> compare(children.get(0), Comparison.EQUAL, value, excludes)));
      }
      case "COMPARE_BETWEEN" ->
          join(
              !negated,
              Stream.of(
                  compare(node.path("input"), Comparison.AT_LEAST, node.path("lower"), negated),
                  compare(node.path("input"), Comparison.AT_MOST, node.path("upper"), negated)));
      case "COLUMN_REF" ->
          on(
              node,
              column ->
                  typeOf(column) == DataType.Primitive.BOOLEAN
                      ? new Filter.Compare(column, Comparison.EQUAL, new Value.Bool(!negated))
                      : ANY);
      case "FUNCTION" -> negated ? () -> ANY : prefix(node);
      default -> {
        Comparison comparison = COMPARISONS.get(type);
        yield comparison == null
            ? () -> ANY
            : compare(node.path("left"), comparison, node.path("right"), negated);
      }
    };
  }

  private static Supplier<Filter> join(boolean all, Stream<Supplier<Filter>> parts) {
    List<Supplier<Filter>> noted = parts.toList();
    return () -> {
      List<Filter> filters = noted.stream().map(Supplier::get).toList();
      return all ? new Filter.And(filters) : new Filter.Or(filters);
    };
  }

  private Supplier<Filter> on(JsonNode node, Function<ColumnPath, Filter> filter) {
    return () -> column(node).map(filter).orElse(ANY);
  }

  private Supplier<Filter> compare(
      JsonNode left, Comparison comparison, JsonNode right, boolean negated) {
    Optional<ColumnPath> column = compared(left);
    if (column.isEmpty() && compared(right).isPresent()) {
      return compare(right, comparison.mirrored(), left, negated);
    } else if (column.isEmpty() || !isConstant(right)) {
      return () -> ANY;
    }
    DataType stored = typeOf(column.get());
    DataType type = DayOf.operand(left).isPresent() ? DataType.Primitive.DATE : stored;
    Supplier<Filter> test =
        constants.compare(column.get(), type, negated ? comparison.negated() : comparison, right);
    return type.equals(stored) ? test : () -> DayOf.onTimestamps(test.get());
  }

  /** The column that one side of a comparison is, or is the date of. */
  private Optional<ColumnPath> compared(JsonNode side) {
    return column(side)
        .or(
            () ->
                DayOf.operand(side)
                    .flatMap(this::column)
                    .filter(column -> TIMES.contains(typeOf(column))));
  }

  /** LIKE and starts_with, as the range of texts that have their fixed start. */
  private Supplier<Filter> prefix(JsonNode call) {
    String function = call.path("function_name").asText();
    JsonNode arguments = call.path("arguments");
    JsonNode literal = arguments.path(1).path("expression").path("literal");
    if (!Set.of("~~", "starts_with", "prefix").contains(function)
        || !literal.path("kind").asText().equals("STRING")) {
      return () -> ANY;
    }
    String start =
        function.equals("~~")
            ? literal.path("text").asText().split("[%_\\\\]", -1)[0]
            : literal.path("text").asText();
    Value end = ColumnStats.above(start);
    return on(
        arguments.path(0).path("expression"),
        column ->
            typeOf(column) != DataType.Primitive.STRING || end == null
                ? ANY
                : new Filter.And(
                    List.of(
                        new Filter.Compare(column, Comparison.AT_LEAST, new Value.Text(start)),
                        new Filter.Compare(column, Comparison.BELOW, end))));
  }

  private Optional<ColumnPath> column(JsonNode node) {
    if (!node.path("type").asText().equals("COLUMN_REF")) {
      return Optional.empty();
    }
    return reach
        .names()
        .apply(node)
        .flatMap(names -> schema.resolve(new ColumnPath(names)).stream())
        .filter(leaves::containsKey)
        .findFirst();
  }

  private DataType typeOf(ColumnPath column) {
    return requireNonNull(leaves.get(column)).type();
  }

  private boolean isConstant(JsonNode expression) {
    return SqlTree.walk(expression)
        .noneMatch(
            node ->
                NEVER_CONSTANT.contains(node.path("class").asText())
                    || (node.has("function_name")
                        && !reach.callable().test(Names.fold(node.path("function_name").asText())))
                    || (node.has("column_names")
                        && !isClock(node.path("column_names").path(0).asText())));
  }

  /** Words such as current_date parse as columns. */
  private boolean isClock(String name) {
    return Names.fold(name).startsWith("current_") && schema.find(name).isEmpty();
  }
}
