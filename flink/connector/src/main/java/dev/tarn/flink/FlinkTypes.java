package dev.tarn.flink;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.util.List;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.BinaryType;
import org.apache.flink.table.types.logical.BooleanType;
import org.apache.flink.table.types.logical.DateType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.DoubleType;
import org.apache.flink.table.types.logical.FloatType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.SmallIntType;
import org.apache.flink.table.types.logical.TimeType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.logical.TinyIntType;
import org.apache.flink.table.types.logical.VarBinaryType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Translates between Flink's types and Tarn's. In Flink a uuid is its text. */
public final class FlinkTypes {
  private static final int MICROS = 6;

  private FlinkTypes() {}

  /** Refuses types whose values a table cannot keep whole. */
  public static Schema toTarn(RowType row) {
    return new Schema(fields(row, ""));
  }

  private static List<Field> fields(RowType row, String parent) {
    return row.getFields().stream()
        .map(each -> field(each.getName(), each.getType(), parent + Names.quote(each.getName())))
        .toList();
  }

  private static Field field(String name, LogicalType type, String path) {
    Field field = Field.of(name, type(type, path));
    return type.isNullable() ? field : field.required();
  }

  private static DataType type(LogicalType type, String path) {
    List<LogicalType> inner = type.getChildren();
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> Primitive.BOOLEAN;
      case TINYINT -> Primitive.TINYINT;
      case SMALLINT -> Primitive.SMALLINT;
      case INTEGER -> Primitive.INT;
      case BIGINT -> Primitive.BIGINT;
      case FLOAT -> Primitive.FLOAT;
      case DOUBLE -> Primitive.DOUBLE;
      case DECIMAL ->
          new DataType.Decimal(
              LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type));
      case CHAR, VARCHAR -> Primitive.STRING;
      case BINARY -> new DataType.Fixed(LogicalTypeChecks.getLength(type));
      case VARBINARY -> Primitive.BINARY;
      case DATE -> Primitive.DATE;
      case TIME_WITHOUT_TIME_ZONE -> new DataType.Time();
      case TIMESTAMP_WITHOUT_TIME_ZONE -> inMicros(Primitive.TIMESTAMP, type, path);
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> inMicros(Primitive.TIMESTAMPTZ, type, path);
      case ARRAY -> new DataType.ListOf(field("element", inner.get(0), path));
      case MAP -> map(inner.get(0), inner.get(1), path);
      case MULTISET -> map(inner.get(0), new IntType(false), path);
      case ROW -> new DataType.Struct(fields((RowType) type, path + "."));
      default -> throw unsupported(path, type.asSummaryString(), "Cast it to another type.");
    };
  }

  private static DataType map(LogicalType key, LogicalType value, String path) {
    return new DataType.MapOf(field("key", key, path).required(), field("value", value, path));
  }

  private static DataType inMicros(DataType result, LogicalType type, String path) {
    if (LogicalTypeChecks.getPrecision(type) > MICROS) {
      throw unsupported(
          path, type.asSummaryString(), "Tables keep microseconds: give a precision of 6 or less.");
    }
    return result;
  }

  public static RowType toFlink(Schema schema) {
    return (RowType) row(schema.fields()).copy(false);
  }

  /** The field's type, with its nullability. Flink's times of day hold only milliseconds. */
  public static LogicalType toFlink(Field field) {
    return nullable(field).copy(field.nullable());
  }

  private static RowType row(List<Field> fields) {
    return new RowType(
        fields.stream().map(field -> new RowType.RowField(field.name(), toFlink(field))).toList());
  }

  private static LogicalType nullable(Field field) {
    DataType type = field.type();
    if (type instanceof Primitive primitive) {
      return switch (primitive) {
        case BOOLEAN -> new BooleanType();
        case TINYINT -> new TinyIntType();
        case SMALLINT -> new SmallIntType();
        case INT -> new IntType();
        case BIGINT -> new BigIntType();
        case FLOAT -> new FloatType();
        case DOUBLE -> new DoubleType();
        case STRING -> VarCharType.STRING_TYPE;
        case BINARY -> new VarBinaryType(VarBinaryType.MAX_LENGTH);
        case DATE -> new DateType();
        case TIMESTAMP -> new TimestampType(MICROS);
        case TIMESTAMPTZ -> new LocalZonedTimestampType(MICROS);
      };
    } else if (type instanceof DataType.Decimal decimal) {
      return new DecimalType(decimal.precision(), decimal.scale());
    } else if (type instanceof DataType.Uuid) {
      return VarCharType.STRING_TYPE;
    } else if (type instanceof DataType.Time) {
      return new TimeType();
    } else if (type instanceof DataType.Fixed fixed) {
      return new BinaryType(fixed.length());
    } else if (type instanceof DataType.Struct struct) {
      return row(struct.fields());
    } else if (type instanceof DataType.ListOf list) {
      return new ArrayType(toFlink(list.element()));
    } else if (type instanceof DataType.MapOf map) {
      return new MapType(toFlink(map.key()), toFlink(map.value()));
    }
    throw unsupported(Names.quote(field.name()), type.toString(), "Use the engine that wrote it.");
  }

  private static TarnException unsupported(String column, String type, String advice) {
    return new TarnException(
        ErrorCode.UNSUPPORTED,
        "the column " + column + " has the type " + type + ", which Tarn cannot carry. " + advice);
  }
}
