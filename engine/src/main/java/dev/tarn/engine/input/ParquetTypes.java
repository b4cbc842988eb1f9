package dev.tarn.engine.input;

import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The types that DuckDB gives Parquet columns. Those that Tarn lacks are kept as foreign types
 * under DuckDB's name.
 */
final class ParquetTypes {
  /** DuckDB cuts nanoseconds off an INT96 timestamp, unless it is read as a date and a time. */
  static final String INT96_OPTION = "int96_as = 'struct'";

  static final DataType INT96 = new DataType.Foreign("INT96");
  static final DataType NANOS = new DataType.Foreign("TIMESTAMP_NS");
  static final DataType ZONED_NANOS = new DataType.Foreign("TIMESTAMPTZ_NS");

  private static final String INT96_STRUCT = "STRUCT(date DATE, \"time\" TIME_NS)";
  private static final Pattern NAME = Pattern.compile("\"((?:[^\"]++|\"\")*+)\" |([^ ]++) ");
  private static final Pattern SCALAR =
      Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)|([^,()\\[]+)(\\('(?:[^']++|'')*+'\\))?");

  private final String text;
  private final boolean hasInt96;
  private final Place place;
  private int next;

  private ParquetTypes(String text, boolean hasInt96, Place place) {
    this.text = text;
    this.hasInt96 = hasInt96;
    this.place = place;
  }

  /** Reads a type as DESCRIBE prints it. */
  static DataType parse(String text, Footer footer, Place place) {
    return new ParquetTypes(text, footer.hasInt96(), place).type();
  }

  private DataType type() {
    DataType type;
    if (hasInt96 && accept(INT96_STRUCT)) {
      type = INT96;
    } else if (accept("STRUCT(")) {
      List<Field> fields = new ArrayList<>();
      do {
        Matcher name = take(NAME);
        fields.add(
            Field.of(
                name.group(1) == null ? name.group(2) : name.group(1).replace("\"\"", "\""),
                type()));
      } while (accept(", "));
      accept(")");
      type = new DataType.Struct(fields);
    } else if (accept("MAP(")) {
      DataType key = type();
      accept(", ");
      type = DataType.MapOf.of(key, type());
      accept(")");
    } else {
      Matcher scalar = take(SCALAR);
      type =
          scalar.group(1) == null
              ? named(scalar.group(3))
              : new DataType.Decimal(
                  Integer.parseInt(scalar.group(1)), Integer.parseInt(scalar.group(2)));
    }
    while (accept("[]")) {
      type = DataType.ListOf.of(type);
    }
    return type;
  }

  private static DataType named(String name) {
    return switch (name) {
      case "BOOLEAN", "TINYINT", "SMALLINT", "BIGINT", "FLOAT", "DOUBLE", "DATE", "TIMESTAMP" ->
          Primitive.valueOf(name);
      case "INTEGER" -> Primitive.INT;
      case "VARCHAR" -> Primitive.STRING;
      case "BLOB" -> Primitive.BINARY;
      case "TIMESTAMP WITH TIME ZONE" -> Primitive.TIMESTAMPTZ;
      case "\"NULL\"" -> Types.UNKNOWN;
      default -> new DataType.Foreign(name);
    };
  }

  private boolean accept(String token) {
    boolean found = text.startsWith(token, next);
    next += found ? token.length() : 0;
    return found;
  }

  private Matcher take(Pattern pattern) {
    Matcher match = pattern.matcher(text).region(next, text.length());
    if (!match.lookingAt()) {
      throw place.invalid(
          "Tarn has no type for " + text + ". Cast the column to another type when you export it.");
    }
    next = match.end();
    return match;
  }

  /** The Tarn type that holds such values; the type itself if it is one, or if there is none. */
  static DataType natural(DataType type) {
    if (!(type instanceof DataType.Foreign foreign)) {
      return type;
    }
    return switch (foreign.name()) {
      case "UTINYINT" -> Primitive.SMALLINT;
      case "USMALLINT" -> Primitive.INT;
      case "UINTEGER" -> Primitive.BIGINT;
      case "UBIGINT" -> new DataType.Decimal(20, 0);
      case "UUID", "JSON", "TIME", "TIME_NS", "TIME WITH TIME ZONE", "INTERVAL" -> Primitive.STRING;
      case "TIMESTAMP_NS" -> Primitive.TIMESTAMP;
      case "TIMESTAMPTZ_NS", "INT96" -> Primitive.TIMESTAMPTZ;
      default -> type;
    };
  }

  /**
   * Whether values of a type that does not nest can go into a column, if each of them fits.
   *
   * @param given whether the user asked for the column's type
   */
  static boolean converts(DataType from, DataType to, boolean given) {
    DataType natural = natural(from);
    return natural.equals(to)
        || (to.isIcebergOnly()
            && natural == (to instanceof DataType.Fixed ? Primitive.BINARY : Primitive.STRING))
        || from.equals(Types.UNKNOWN)
        || (Types.isNumeric(natural) && Types.isNumeric(to))
        // INT96 does not say whether it is an instant.
        || (natural.isTemporal()
            && to.isTemporal()
            && (natural != Primitive.TIMESTAMPTZ || from.equals(INT96)))
        || (given && natural.isScalar() && natural != Primitive.BINARY && to == Primitive.STRING);
  }
}
