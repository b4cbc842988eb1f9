package dev.tarn.architect;

import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.SchemaRules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column of the source or of a target.
 *
 * @param type empty when it is outside the verified set, which has been reported
 */
record Column(String name, Optional<ColumnType> type, boolean nullable, int line) {
  static final int MAX_COUNT = 2_000;

  private static final Pattern NAME =
      Pattern.compile("(`(?:[^`]|``)*+`|[^\\s`]\\S*+)\\s*+(.*)", Pattern.DOTALL);
  private static final Pattern NULLS = Pattern.compile("(?i)(.*?)( NOT)? NULL");

  /** Reads a section's columns, and reports those that no connector can take. */
  static List<Column> read(Section at) {
    at.require(
        "columns",
        Code.PHYSICAL_SCHEMA_REQUIRED,
        "List the columns, each as \"id BIGINT NOT NULL\".");
    List<Node.Text> texts = at.texts("columns");
    if (texts.size() > MAX_COUNT) {
      throw DesignText.limit(
          "a table has more than " + MAX_COUNT + " columns. Leave out those that no target needs.");
    }
    List<Column> columns = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (Node.Text text : texts) {
      Matcher match = NAME.matcher(text.text());
      if (!match.matches() || match.group(2).isEmpty()) {
        at.report(
            Code.PHYSICAL_SCHEMA_REQUIRED,
            "columns",
            text.line(),
            "A column lacks its name, its type or a closing backtick.",
            "Write it as \"id BIGINT NOT NULL\".");
        continue;
      }
      Column column =
          parse(Names.unquote(match.group(1)), match.group(2).replaceAll("\\s+", " "), text.line());
      if (!names.add(Names.fold(column.name))) {
        column.report(at, Code.NAME_CONFLICT, "is listed twice, letter case aside.", "Keep one.");
      } else {
        column.check(at);
        columns.add(column);
      }
    }
    return columns;
  }

  private static Column parse(String name, String rest, int line) {
    Matcher nulls = NULLS.matcher(rest);
    boolean stated = nulls.matches();
    return new Column(
        name,
        ColumnType.parse(stated ? nulls.group(1) : rest),
        !stated || nulls.group(2) == null,
        line);
  }

  private void check(Section at) {
    if (name.isBlank()
        || !name.equals(name.strip())
        || Names.fold(name).startsWith(SchemaRules.RESERVED_PREFIX)) {
      report(
          at,
          Code.SCHEMA_FIELD_NAME_UNSUPPORTED,
          "has a name that is blank, has spaces around it or starts with "
              + SchemaRules.RESERVED_PREFIX
              + ".",
          "Rename it.");
    }
    if (type.isEmpty()) {
      report(
          at,
          Code.SCHEMA_TYPE_UNVERIFIED,
          "is not a plain column of a verified type: nested types, computed and metadata columns, watermarks and constraints are not.",
          "Use BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL(p,s), STRING, CHAR(n), VARCHAR(n), BYTES, BINARY(n), VARBINARY(n), DATE, TIME(p), TIMESTAMP(p) or TIMESTAMP_LTZ(p), with the numbers written out. A key goes under key, and a name with spaces between backticks.");
    } else if (is(it -> it.kind().hasClock() && it.size() > ColumnType.MAX_PRECISION)) {
      report(
          at,
          Code.TEMPORAL_PRECISION_UNSUPPORTED,
          "is finer than the microseconds that the tables keep.",
          "Use a precision of 6 or less.");
    }
  }

  static Optional<Column> find(List<Column> columns, String name) {
    return columns.stream().filter(column -> column.name.equalsIgnoreCase(name)).findFirst();
  }

  boolean is(Predicate<ColumnType> test) {
    return type.filter(test).isPresent();
  }

  boolean is(ColumnType.Kind... kinds) {
    return is(it -> List.of(kinds).contains(it.kind()));
  }

  Column named(String other) {
    return new Column(other, type, nullable, line);
  }

  /** A type that has been reported already counts as text, so that other rules can go on. */
  Field field() {
    Field field = Field.of(name, type.map(ColumnType::inTarn).orElse(DataType.Primitive.STRING));
    return nullable ? field : field.required();
  }

  /** The type and nullability, as SQL spells them. */
  String declaration() {
    return type.map(ColumnType::toString).orElse("of an unverified type")
        + (nullable ? "" : " NOT NULL");
  }

  void report(Section at, Code code, String predicate, String fix) {
    at.report(code, "columns", line, "The column " + this + " " + predicate, fix);
  }

  @Override
  public String toString() {
    return Names.quote(name);
  }
}
