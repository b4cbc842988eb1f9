package dev.tarn.delta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the JSON in which Delta keeps a schema. */
final class SchemaReader {
  static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";
  static final String COLUMN_ID = "delta.columnMapping.id";
  private static final Pattern DECIMAL =
      Pattern.compile("decimal\\( *(\\d{1,2}), *(\\d{1,2}) *\\)");

  private final boolean mapped;

  private SchemaReader(boolean mapped) {
    this.mapped = mapped;
  }

  static Schema read(JsonNode struct, Settings.Mapping mapping) {
    return new Schema(new SchemaReader(mapping != Settings.Mapping.NONE).fields(struct));
  }

  static String nameOf(Primitive type) {
    return switch (type) {
      case TINYINT -> "byte";
      case SMALLINT -> "short";
      case INT -> "integer";
      case BIGINT -> "long";
      case TIMESTAMP -> "timestamp_ntz";
      case TIMESTAMPTZ -> "timestamp";
      case BOOLEAN, FLOAT, DOUBLE, STRING, BINARY, DATE -> type.toString();
    };
  }

  /** Delta gives no id to the parts of a list or map, so tables with one are read by name. */
  static boolean hasAllIds(Schema schema) {
    return flatten(schema.fields()).allMatch(field -> field.id() != Field.NO_ID);
  }

  /** The fields at every depth, each before those inside it. */
  static Stream<Field> flatten(List<Field> fields) {
    return fields.stream()
        .flatMap(field -> Stream.concat(Stream.of(field), flatten(field.type().children())));
  }

  private List<Field> fields(JsonNode struct) {
    return struct.required("fields").valueStream().map(this::field).toList();
  }

  private Field field(JsonNode field) {
    String name = field.required("name").asText();
    JsonNode metadata = field.path("metadata");
    return new Field(
        name,
        type(field.required("type")),
        field.path("nullable").asBoolean(true),
        mapped ? metadata.required(PHYSICAL_NAME).asText() : name,
        mapped ? metadata.required(COLUMN_ID).asInt() : Field.NO_ID);
  }

  private DataType type(JsonNode type) {
    String name = type.isTextual() ? type.asText() : type.path("type").asText();
    return switch (name) {
      case "struct" -> new DataType.Struct(fields(type));
      case "array" -> new DataType.ListOf(part(type, "element", "containsNull"));
      case "map" ->
          new DataType.MapOf(
              Field.of("key", type(type.required("keyType"))).required(),
              part(type, "value", "valueContainsNull"));
      case "udt" -> type(type.required("sqlType"));
      default -> scalar(name);
    };
  }

  private Field part(JsonNode type, String name, String nullFlag) {
    Field field = Field.of(name, type(type.required(name + "Type")));
    return type.path(nullFlag).asBoolean(true) ? field : field.required();
  }

  static DataType scalar(String name) {
    for (Primitive primitive : Primitive.values()) {
      if (nameOf(primitive).equals(name)) {
        return primitive;
      }
    }
    Matcher decimal = DECIMAL.matcher(name);
    return decimal.matches()
        ? new DataType.Decimal(
            Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)))
        : new DataType.Foreign(name);
  }
}
