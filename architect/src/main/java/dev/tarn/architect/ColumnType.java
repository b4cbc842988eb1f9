package dev.tarn.architect;

import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Flink SQL type of the verified set.
 *
 * @param size the length or precision, for the kinds that have one
 */
record ColumnType(Kind kind, int size, int scale) {
  static final int MAX_PRECISION = 6;

  private static final Pattern TEXT =
      Pattern.compile(
          "([A-Z_]+)(?: PRECISION)? ?(?:\\( ?(\\d{1,10}) ?(?:, ?(\\d{1,2}) ?)?\\))?( WITH LOCAL TIME ZONE| WITHOUT TIME ZONE)?");

  enum Kind {
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    STRING,
    BYTES,
    DATE,
    DECIMAL,
    CHAR,
    VARCHAR,
    BINARY,
    VARBINARY,
    TIME,
    TIMESTAMP,
    TIMESTAMP_LTZ;

    boolean isSized() {
      return compareTo(DECIMAL) >= 0;
    }

    boolean hasClock() {
      return compareTo(TIME) >= 0;
    }
  }

  static ColumnType of(Kind kind) {
    return new ColumnType(kind, 0, 0);
  }

  /** Empty outside the verified set, except that times keep a precision that is too fine. */
  static Optional<ColumnType> parse(String text) {
    Matcher match = TEXT.matcher(text.toUpperCase(Locale.ROOT).replaceAll("\\s+", " "));
    if (!match.matches() || (match.group(4) != null && !match.group(1).equals("TIMESTAMP"))) {
      return Optional.empty();
    }
    String name =
        " WITH LOCAL TIME ZONE".equals(match.group(4))
            ? "TIMESTAMP_LTZ"
            : match.group(1).replace("INTEGER", "INT");
    long size = match.group(2) == null ? 0 : Long.parseLong(match.group(2));
    int scale = match.group(3) == null ? 0 : Integer.parseInt(match.group(3));
    return Stream.of(Kind.values())
        .filter(kind -> kind.name().equals(name))
        .filter(
            kind ->
                kind.isSized() == (match.group(2) != null)
                    && (kind == Kind.DECIMAL) == (match.group(3) != null))
        .filter(kind -> !kind.isSized() || kind.hasClock() || size >= 1)
        .filter(
            kind ->
                scale <= size
                    && size
                        <= (kind == Kind.DECIMAL
                            ? DataType.Decimal.MAX_PRECISION
                            : Integer.MAX_VALUE))
        .findFirst()
        .map(kind -> new ColumnType(kind, (int) size, scale).folded());
  }

  private ColumnType folded() {
    if (size == Integer.MAX_VALUE && (kind == Kind.VARCHAR || kind == Kind.VARBINARY)) {
      return of(kind == Kind.VARCHAR ? Kind.STRING : Kind.BYTES);
    }
    return this;
  }

  /** The type that holds a table's values whole; empty for those outside the verified set. */
  static Optional<ColumnType> holding(DataType type) {
    if (type instanceof DataType.Fixed fixed) {
      return Optional.of(new ColumnType(Kind.BINARY, fixed.length(), 0));
    }
    return parse(
        switch (type.toString()) {
          case "binary" -> "BYTES";
          case "time" -> "TIME(3)";
          case "timestamp" -> "TIMESTAMP(6)";
          case "timestamptz" -> "TIMESTAMP_LTZ(6)";
          default -> type.toString();
        });
  }

  DataType inTarn() {
    return switch (kind) {
      case CHAR, VARCHAR -> Primitive.STRING;
      case BYTES, VARBINARY -> Primitive.BINARY;
      case BINARY -> new DataType.Fixed(size);
      case DECIMAL -> new DataType.Decimal(size, scale);
      case TIME -> new DataType.Time();
      case TIMESTAMP_LTZ -> Primitive.TIMESTAMPTZ;
      default -> Primitive.valueOf(kind.name());
    };
  }

  @Override
  public String toString() {
    return kind
        + (kind == Kind.DECIMAL
            ? "(" + size + "," + scale + ")"
            : kind.isSized() ? "(" + size + ")" : "");
  }
}
