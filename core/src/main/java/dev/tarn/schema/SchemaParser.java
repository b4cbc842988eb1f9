package dev.tarn.schema;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.schema.DataType.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads column lists, in the spellings of Spark, Iceberg and DuckDB. */
final class SchemaParser {
  private static final Pattern TOKEN =
      Pattern.compile("\\s*+(`(?:[^`]|``)++`|[\\p{L}\\p{N}_]++|\\S)");

  private final List<String> tokens = new ArrayList<>();
  private int next;

  SchemaParser(String text) {
    Matcher match = TOKEN.matcher(text);
    while (match.lookingAt()) {
      tokens.add(match.group(1));
      match.region(match.end(), text.length());
    }
  }

  Schema schema() {
    List<Field> fields = fields(0);
    if (next < tokens.size()) {
      throw expected("a comma");
    }
    return new Schema(fields);
  }

  private List<Field> fields(int depth) {
    List<Field> fields = new ArrayList<>();
    do {
      String name = peek();
      if (!name.matches("(?s)`.+`|[\\p{L}\\p{N}_]+")) {
        throw expected("a column name");
      }
      next++;
      accept(":");
      Field field = Field.of(Names.unquote(name), type(depth));
      if (accept("not")) {
        expect("null");
        field = field.required();
      }
      fields.add(field);
    } while (accept(","));
    return fields;
  }

  private DataType type(int depth) {
    if (depth > Schema.MAX_DEPTH) {
      throw new TarnException(
          ErrorCode.LIMIT_EXCEEDED,
          "types nest more than " + Schema.MAX_DEPTH + " deep. Flatten them.");
    }
    String word = Names.fold(peek());
    next++;
    DataType type =
        switch (word) {
          case "boolean", "bool" -> Primitive.BOOLEAN;
          case "tinyint", "byte" -> Primitive.TINYINT;
          case "smallint", "short" -> Primitive.SMALLINT;
          case "int", "integer" -> Primitive.INT;
          case "bigint", "long" -> Primitive.BIGINT;
          case "float", "real" -> Primitive.FLOAT;
          case "double" -> {
            accept("precision");
            yield Primitive.DOUBLE;
          }
          case "string", "varchar", "text" -> {
            if (peek().equals("(")) {
              throw new TarnException(
                  ErrorCode.INVALID_SCHEMA,
                  "text has no length in these formats. Write string instead of "
                      + word
                      + "(...).");
            }
            yield Primitive.STRING;
          }
          case "binary", "blob" -> Primitive.BINARY;
          case "uuid" -> new DataType.Uuid();
          case "time" -> new DataType.Time();
          case "fixed" -> bracketed(() -> new DataType.Fixed(number()));
          case "date" -> Primitive.DATE;
          case "timestamp" -> timestamp();
          case "timestamp_ntz" -> Primitive.TIMESTAMP;
          case "timestamptz", "timestamp_ltz" -> Primitive.TIMESTAMPTZ;
          case "decimal", "numeric" -> decimal();
          case "struct" -> bracketed(() -> new DataType.Struct(fields(depth + 1)));
          case "list", "array" -> bracketed(() -> DataType.ListOf.of(type(depth + 1)));
          case "map" -> bracketed(() -> map(depth + 1));
          default -> {
            next--;
            throw expected(
                "a type (boolean, tinyint, smallint, int, bigint, float, double, decimal(p,s), string, binary, date, timestamp, timestamptz, struct<...>, list<...> or map<...>)");
          }
        };
    for (int level = depth; level <= Schema.MAX_DEPTH && accept("["); level++) {
      expect("]");
      type = DataType.ListOf.of(type);
    }
    return type;
  }

  private DataType timestamp() {
    boolean zoned = accept("with");
    if (zoned || accept("without")) {
      expect("time");
      expect("zone");
    }
    return zoned ? Primitive.TIMESTAMPTZ : Primitive.TIMESTAMP;
  }

  private DataType decimal() {
    expect("(");
    int precision = number();
    int scale = accept(",") ? number() : 0;
    expect(")");
    return new DataType.Decimal(precision, scale);
  }

  private DataType map(int depth) {
    DataType key = type(depth);
    expect(",");
    return DataType.MapOf.of(key, type(depth));
  }

  private DataType bracketed(Supplier<DataType> inside) {
    boolean round = accept("(");
    if (!round) {
      expect("<");
    }
    DataType type = inside.get();
    expect(round ? ")" : ">");
    return type;
  }

  private int number() {
    if (!peek().matches("[0-9]{1,9}")) {
      throw expected("a number");
    }
    return Integer.parseInt(tokens.get(next++));
  }

  private String peek() {
    return next < tokens.size() ? tokens.get(next) : "";
  }

  private boolean accept(String token) {
    boolean found = peek().equalsIgnoreCase(token);
    if (found) {
      next++;
    }
    return found;
  }

  private void expect(String token) {
    if (!accept(token)) {
      throw expected("'" + token + "'");
    }
  }

  private TarnException expected(String what) {
    String after = next == 0 ? "" : " after '" + tokens.get(next - 1) + "'";
    String found = next < tokens.size() ? "'" + peek() + "'" : "the end";
    return new TarnException(
        ErrorCode.INVALID_SCHEMA,
        "expected "
            + what
            + after
            + " but found "
            + found
            + ". Write columns like: id bigint not null, `unit price` decimal(10,2)");
  }
}
