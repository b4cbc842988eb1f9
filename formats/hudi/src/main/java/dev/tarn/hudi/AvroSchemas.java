package dev.tarn.hudi;

import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Converts between Tarn's columns and the Avro schema that Hudi stores. */
final class AvroSchemas {
  static final String RESERVED_PREFIX = "_hoodie_";
  static final String COMMIT_TIME = "_hoodie_commit_time";
  static final String SEQUENCE_NUMBER = "_hoodie_commit_seqno";
  static final String RECORD_KEY = "_hoodie_record_key";
  static final String PARTITION_PATH = "_hoodie_partition_path";
  static final String FILE_NAME = "_hoodie_file_name";

  /** An ordinary column, by which a writer marks an incoming row as a delete. */
  static final String DELETE_MARK = "_hoodie_is_deleted";

  static final List<String> META_COLUMNS =
      List.of(COMMIT_TIME, SEQUENCE_NUMBER, RECORD_KEY, PARTITION_PATH, FILE_NAME);

  private AvroSchemas() {}

  /** Reads a stored schema, without any meta columns that its writer left in. */
  static Schema parse(String json) {
    Schema stored = new Schema.Parser().setValidateDefaults(false).parse(json);
    return withFields(
        stored,
        stored.getFields().stream()
            .filter(field -> !META_COLUMNS.contains(field.name()))
            .map(field -> new Schema.Field(field, field.schema()))
            .toList());
  }

  /**
   * The column as Hudi stores it. Tarn's files give every decimal 38 digits, and inside a struct,
   * list or map Spark reads only the very type that the table declares.
   */
  static Field storable(Field column) {
    List<Field> children =
        new dev.tarn.schema.Schema(column.type().children())
            .map(
                field ->
                    field.type() instanceof DataType.Decimal decimal
                        ? field.withType(
                            new DataType.Decimal(DataType.Decimal.MAX_PRECISION, decimal.scale()))
                        : field)
            .fields();
    return column.withType(column.type().withChildren(children));
  }

  /**
   * The schema with the partition columns that a table leaves out of its files, and of its commits.
   */
  static Schema withPartitionColumns(Schema stored, TableConfig config) {
    String created = config.get(TableConfig.CREATE_SCHEMA);
    List<Field> columns = new ArrayList<>(columns(stored));
    for (String name : config.partitionColumns()) {
      if (stored.getField(name) == null) {
        Schema.Field declared = created.isEmpty() ? null : parse(created).getField(name);
        columns.add(
            Field.of(
                name,
                declared == null ? Primitive.STRING : field(name, declared.schema(), 0).type()));
      }
    }
    return evolve(stored, columns);
  }

  /** A new table's schema, named as Spark names it. */
  static Schema create(String table, List<Field> columns) {
    return evolve(
        Schema.createRecord(table + "_record", null, "hoodie." + table, false, List.of()), columns);
  }

  /** The schema with other columns. Those that stay the same keep their comments and defaults. */
  static Schema evolve(Schema before, List<Field> columns) {
    List<Schema.Field> fields = new ArrayList<>();
    for (Field column : columns) {
      Schema.Field old = before.getField(column.name());
      fields.add(
          old != null && field(old.name(), old.schema(), 0).equals(column)
              ? new Schema.Field(old, old.schema())
              : avroField(storable(column), before.getFullName()));
    }
    return withFields(before, fields);
  }

  private static Schema withFields(Schema record, List<Schema.Field> fields) {
    return Schema.createRecord(
        record.getName(), record.getDoc(), record.getNamespace(), false, fields);
  }

  private static Schema.Field avroField(Field field, String namespace) {
    return new Schema.Field(
        field.name(),
        avro(field, namespace),
        null,
        field.nullable() ? JsonProperties.NULL_VALUE : null);
  }

  private static Schema avro(Field field, String namespace) {
    String inner = namespace + "." + field.name();
    Schema type;
    if (field.type() instanceof DataType.Struct struct) {
      type =
          Schema.createRecord(
              field.name(),
              null,
              namespace,
              false,
              struct.fields().stream().map(child -> avroField(child, inner)).toList());
    } else if (field.type() instanceof DataType.ListOf list) {
      type = Schema.createArray(avro(list.element().renamed(field.name()), namespace));
    } else if (field.type() instanceof DataType.MapOf map) {
      type = Schema.createMap(avro(map.value().renamed(field.name()), namespace));
    } else if (field.type() instanceof DataType.Decimal decimal) {
      int bytes = BigInteger.TEN.pow(decimal.precision()).bitLength() / Byte.SIZE + 1;
      type =
          LogicalTypes.decimal(decimal.precision(), decimal.scale())
              .addToSchema(Schema.createFixed("fixed", null, inner, bytes));
    } else {
      type = avro((Primitive) field.type());
    }
    return field.nullable() ? Schema.createUnion(Schema.create(Schema.Type.NULL), type) : type;
  }

  private static Schema avro(Primitive type) {
    return switch (type) {
      case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
      case TINYINT, SMALLINT, INT -> Schema.create(Schema.Type.INT);
      case BIGINT -> Schema.create(Schema.Type.LONG);
      case FLOAT -> Schema.create(Schema.Type.FLOAT);
      case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
      case STRING -> Schema.create(Schema.Type.STRING);
      case BINARY -> Schema.create(Schema.Type.BYTES);
      case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
      case TIMESTAMP ->
          LogicalTypes.localTimestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
      case TIMESTAMPTZ ->
          LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
    };
  }

  static List<Field> columns(Schema record) {
    return fields(record, 0);
  }

  /** The stored types that Tarn reads as one of its own, and would write in another form. */
  static Set<String> readOnlyTypes(Schema record) {
    Set<String> found = new TreeSet<>();
    Set<Schema> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Deque<Schema> open = new ArrayDeque<>(List.of(record)); !open.isEmpty(); ) {
      Schema avro = open.pop();
      if (seen.add(avro)) {
        switch (avro.getType()) {
          case RECORD -> avro.getFields().forEach(field -> open.add(field.schema()));
          case UNION -> open.addAll(avro.getTypes());
          case ARRAY -> open.add(avro.getElementType());
          case MAP -> open.add(avro.getValueType());
          default -> found.add(typeName(avro));
        }
      }
    }
    found.retainAll(Set.of("uuid", "enum", "fixed", "timestamp-millis", "local-timestamp-millis"));
    return found;
  }

  private static String typeName(Schema avro) {
    return Objects.requireNonNullElse(
        avro.getProp(LogicalType.LOGICAL_TYPE_PROP), avro.getType().getName());
  }

  private static List<Field> fields(Schema record, int depth) {
    return record.getFields().stream()
        .map(field -> field(field.name(), field.schema(), depth))
        .toList();
  }

  private static Field field(String name, Schema avro, int depth) {
    List<Schema> branches =
        avro.isUnion()
            ? avro.getTypes().stream().filter(type -> type.getType() != Schema.Type.NULL).toList()
            : List.of(avro);
    Field field =
        Field.of(
            name,
            branches.size() == 1 ? type(branches.get(0), depth) : new DataType.Foreign("union"));
    return avro.isNullable() ? field : field.required();
  }

  private static DataType type(Schema avro, int depth) {
    if (depth > dev.tarn.schema.Schema.MAX_DEPTH) {
      return new DataType.Foreign("too deeply nested");
    }
    LogicalType logical = avro.getLogicalType();
    if (logical instanceof LogicalTypes.Decimal decimal
        && decimal.getPrecision() <= DataType.Decimal.MAX_PRECISION) {
      return new DataType.Decimal(decimal.getPrecision(), decimal.getScale());
    }
    return switch (typeName(avro)) {
      case "boolean" -> Primitive.BOOLEAN;
      case "int" -> Primitive.INT;
      case "long" -> Primitive.BIGINT;
      case "float" -> Primitive.FLOAT;
      case "double" -> Primitive.DOUBLE;
      case "string", "uuid", "enum" -> Primitive.STRING;
      case "bytes", "fixed" -> Primitive.BINARY;
      case "date" -> Primitive.DATE;
      case "timestamp-micros", "timestamp-millis" -> Primitive.TIMESTAMPTZ;
      case "local-timestamp-micros", "local-timestamp-millis" -> Primitive.TIMESTAMP;
      case "record" -> new DataType.Struct(fields(avro, depth + 1));
      case "array" -> new DataType.ListOf(field("element", avro.getElementType(), depth + 1));
      case "map" ->
          new DataType.MapOf(
              Field.of("key", Primitive.STRING).required(),
              field("value", avro.getValueType(), depth + 1));
      default -> new DataType.Foreign(typeName(avro));
    };
  }
}
