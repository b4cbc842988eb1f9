package dev.tarn.iceberg;

import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Converts schemas and types. */
final class Schemas {
  private Schemas() {}

  static Schema read(org.apache.iceberg.Schema schema) {
    return new Schema(read(schema.columns()));
  }

  /**
   * SQL cannot tell {@code id} from {@code ID}, so the later of the two gets its field id added.
   */
  static org.apache.iceberg.Schema withDistinctNames(org.apache.iceberg.Schema schema) {
    List<Types.NestedField> columns = withDistinctNames(schema.columns());
    return columns.equals(schema.columns())
        ? schema
        : new org.apache.iceberg.Schema(schema.schemaId(), columns);
  }

  private static List<Types.NestedField> withDistinctNames(List<Types.NestedField> fields) {
    Set<String> seen = new HashSet<>();
    Set<String> taken = new HashSet<>();
    fields.forEach(field -> taken.add(Names.fold(field.name())));
    List<Types.NestedField> distinct = new ArrayList<>();
    for (Types.NestedField field : fields) {
      String name = field.name();
      if (!seen.add(Names.fold(name))) {
        do {
          name += "_" + field.fieldId();
        } while (!taken.add(Names.fold(name)));
      }
      Type type = field.type();
      distinct.add(
          Types.NestedField.from(field)
              .withName(name)
              .ofType(
                  type.isNestedType()
                      ? nested(type.typeId(), withDistinctNames(type.asNestedType().fields()))
                      : type)
              .build());
    }
    return distinct;
  }

  private static List<Field> read(List<Types.NestedField> fields) {
    return fields.stream()
        .map(
            field ->
                new Field(
                    field.name(),
                    read(field.type()),
                    field.isOptional(),
                    field.name(),
                    field.fieldId()))
        .toList();
  }

  static DataType read(Type type) {
    List<Field> inner = type.isNestedType() ? read(type.asNestedType().fields()) : List.of();
    return switch (type.typeId()) {
      case BOOLEAN -> Primitive.BOOLEAN;
      case INTEGER -> Primitive.INT;
      case LONG -> Primitive.BIGINT;
      case FLOAT -> Primitive.FLOAT;
      case DOUBLE -> Primitive.DOUBLE;
      case STRING -> Primitive.STRING;
      case BINARY -> Primitive.BINARY;
      case FIXED -> new DataType.Fixed(((Types.FixedType) type).length());
      case UUID -> new DataType.Uuid();
      case TIME -> new DataType.Time();
      case DATE -> Primitive.DATE;
      case TIMESTAMP ->
          ((Types.TimestampType) type).shouldAdjustToUTC()
              ? Primitive.TIMESTAMPTZ
              : Primitive.TIMESTAMP;
      case DECIMAL ->
          new DataType.Decimal(
              ((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
      case STRUCT -> new DataType.Struct(inner);
      case LIST -> new DataType.ListOf(inner.get(0));
      case MAP -> new DataType.MapOf(inner.get(0), inner.get(1));
      default -> new DataType.Foreign(type.toString());
    };
  }

  /** The ids are placeholders: Iceberg assigns its own to new tables and new columns. */
  static org.apache.iceberg.Schema write(Schema schema) {
    return new org.apache.iceberg.Schema(
        write(schema.fields(), new AtomicInteger()::incrementAndGet));
  }

  private static List<Types.NestedField> write(List<Field> fields, IntSupplier ids) {
    return fields.stream()
        .map(
            field ->
                Types.NestedField.builder()
                    .withId(ids.getAsInt())
                    .withName(field.name())
                    .isOptional(field.nullable())
                    .ofType(write(field.type(), ids))
                    .build())
        .toList();
  }

  private static Type write(DataType type, IntSupplier ids) {
    if (type instanceof Primitive primitive) {
      return write(primitive);
    } else if (type instanceof DataType.Decimal decimal) {
      return Types.DecimalType.of(decimal.precision(), decimal.scale());
    } else if (type instanceof DataType.Fixed fixed) {
      return Types.FixedType.ofLength(fixed.length());
    } else if (type instanceof DataType.Foreign || type.isIcebergOnly()) {
      return Types.fromTypeName(type.toString());
    }
    List<Types.NestedField> inner = write(type.children(), ids);
    if (type instanceof DataType.Struct) {
      return nested(Type.TypeID.STRUCT, inner);
    }
    return nested(type instanceof DataType.ListOf ? Type.TypeID.LIST : Type.TypeID.MAP, inner);
  }

  private static Type nested(Type.TypeID kind, List<Types.NestedField> inner) {
    if (kind == Type.TypeID.STRUCT) {
      return Types.StructType.of(inner);
    }
    Types.NestedField first = inner.get(0);
    if (kind == Type.TypeID.LIST) {
      return first.isOptional()
          ? Types.ListType.ofOptional(first.fieldId(), first.type())
          : Types.ListType.ofRequired(first.fieldId(), first.type());
    }
    Types.NestedField value = inner.get(1);
    return value.isOptional()
        ? Types.MapType.ofOptional(first.fieldId(), value.fieldId(), first.type(), value.type())
        : Types.MapType.ofRequired(first.fieldId(), value.fieldId(), first.type(), value.type());
  }

  private static Type write(Primitive type) {
    return switch (type) {
      case BOOLEAN -> Types.BooleanType.get();
      case TINYINT, SMALLINT, INT -> Types.IntegerType.get();
      case BIGINT -> Types.LongType.get();
      case FLOAT -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case STRING -> Types.StringType.get();
      case BINARY -> Types.BinaryType.get();
      case DATE -> Types.DateType.get();
      case TIMESTAMP -> Types.TimestampType.withoutZone();
      case TIMESTAMPTZ -> Types.TimestampType.withZone();
    };
  }

  /** The name of a top-level column; empty for a nested or dropped field. */
  static Optional<String> column(org.apache.iceberg.Schema schema, int id) {
    return Optional.ofNullable(schema.asStruct().field(id)).map(Types.NestedField::name);
  }
}
