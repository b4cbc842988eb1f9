package dev.tarn.schema;

import static java.util.stream.Collectors.joining;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;

/** The type of a column. {@code toString} gives the spelling that {@link Schema#parse} reads. */
public sealed interface DataType extends Serializable {
  /** The fields directly inside this type: none, unless it is a struct, list or map. */
  default List<Field> children() {
    return List.of();
  }

  /** The same kind of type around other fields. */
  default DataType withChildren(List<Field> children) {
    return this;
  }

  /** Whether a value of this type is a single {@link Value}. */
  default boolean isScalar() {
    return this instanceof Primitive || this instanceof Decimal || isIcebergOnly();
  }

  /** Whether this is one of the scalar types that Delta and Hudi lack. */
  default boolean isIcebergOnly() {
    return this instanceof Uuid || this instanceof Time || this instanceof Fixed;
  }

  /** Whether values are {@link Value.Bytes}. */
  default boolean isBytes() {
    return this == Primitive.BINARY || this instanceof Fixed || this instanceof Uuid;
  }

  /** Types without parameters. Timestamps hold microseconds. */
  enum Primitive implements DataType {
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    STRING,
    BINARY,
    DATE,
    /** A wall-clock time, without a zone. */
    TIMESTAMP,
    /** An instant. */
    TIMESTAMPTZ;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  default boolean isInteger() {
    return this == Primitive.TINYINT
        || this == Primitive.SMALLINT
        || this == Primitive.INT
        || this == Primitive.BIGINT;
  }

  default boolean isFloating() {
    return this == Primitive.FLOAT || this == Primitive.DOUBLE;
  }

  default boolean isTimestamp() {
    return this == Primitive.TIMESTAMP || this == Primitive.TIMESTAMPTZ;
  }

  default boolean isTemporal() {
    return this == Primitive.DATE || isTimestamp();
  }

  /** An exact number. */
  record Decimal(int precision, int scale) implements DataType {
    public static final int MAX_PRECISION = 38;

    public Decimal {
      if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
        throw new TarnException(
            ErrorCode.INVALID_SCHEMA,
            "decimal("
                + precision
                + ","
                + scale
                + ") is out of range. Use a precision from 1 to 38 and a scale no larger than it.");
      }
    }

    @Override
    public String toString() {
      return "decimal(" + precision + "," + scale + ")";
    }
  }

  /** Sixteen bytes, written as hexadecimal digits in five groups. */
  record Uuid() implements DataType {
    @Override
    public String toString() {
      return "uuid";
    }
  }

  /** A time of day without a zone, in microseconds since midnight. */
  record Time() implements DataType {
    @Override
    public String toString() {
      return "time";
    }
  }

  /** Binary data of one length. */
  record Fixed(int length) implements DataType {
    public Fixed {
      if (length < 1) {
        throw new TarnException(
            ErrorCode.INVALID_SCHEMA,
            "fixed(" + length + ") holds nothing. Give a length of 1 or more.");
      }
    }

    @Override
    public String toString() {
      return "fixed(" + length + ")";
    }
  }

  /** Named fields. */
  record Struct(List<Field> fields) implements DataType {
    public Struct {
      fields = List.copyOf(fields);
    }

    @Override
    public List<Field> children() {
      return fields;
    }

    @Override
    public DataType withChildren(List<Field> children) {
      return new Struct(children);
    }

    @Override
    public String toString() {
      return fields.stream().map(Field::toString).collect(joining(", ", "struct<", ">"));
    }
  }

  /** A list; its one field is called {@code element}. */
  record ListOf(Field element) implements DataType {
    public static ListOf of(DataType element) {
      return new ListOf(Field.of("element", element));
    }

    @Override
    public List<Field> children() {
      return List.of(element);
    }

    @Override
    public DataType withChildren(List<Field> children) {
      return new ListOf(children.get(0));
    }

    @Override
    public String toString() {
      return "list<" + element.type() + ">";
    }
  }

  /** A map; its fields are called {@code key} and {@code value}. */
  record MapOf(Field key, Field value) implements DataType {
    public static MapOf of(DataType key, DataType value) {
      return new MapOf(Field.of("key", key).required(), Field.of("value", value));
    }

    @Override
    public List<Field> children() {
      return List.of(key, value);
    }

    @Override
    public DataType withChildren(List<Field> children) {
      return new MapOf(children.get(0), children.get(1));
    }

    @Override
    public String toString() {
      return "map<" + key.type() + ", " + value.type() + ">";
    }
  }

  /** Another engine's type, which Tarn can describe but neither read nor write. */
  record Foreign(String name) implements DataType {
    @Override
    public String toString() {
      return name;
    }
  }
}
