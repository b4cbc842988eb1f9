package dev.tarn.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a schema as Delta's JSON, keeping what the previous JSON says about each field. */
final class SchemaWriter {
  private static final Pattern UNSTORABLE = Pattern.compile("[ ,;{}()\\n\\t=]");

  private final boolean mapped;
  private long lastId;

  /** Under column mapping, fields without an id get the ones after {@code lastId}. */
  SchemaWriter(Settings.Mapping mapping, long lastId) {
    this.mapped = mapping != Settings.Mapping.NONE;
    this.lastId = lastId;
  }

  /** The names that Delta accepts only under column mapping. */
  static Set<String> namesNeedingMapping(Schema schema) {
    return SchemaReader.flatten(schema.fields())
        .map(Field::name)
        .filter(name -> UNSTORABLE.matcher(name).find())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  static boolean isWidening(DataType from, DataType to) {
    return (from == Primitive.TINYINT && to == Primitive.SMALLINT)
        || ((from == Primitive.TINYINT || from == Primitive.SMALLINT) && to == Primitive.INT);
  }

  long lastId() {
    return lastId;
  }

  /** The previous JSON is a missing node for a new table. */
  ObjectNode struct(List<Field> fields, JsonNode previous) {
    Map<String, JsonNode> known = new HashMap<>();
    previous.path("fields").forEach(field -> known.put(field.path("name").asText(), field));
    ObjectNode struct = Json.object().put("type", "struct");
    ArrayNode array = struct.putArray("fields");
    for (Field field : fields) {
      array.add(field(field, known.getOrDefault(field.name(), MissingNode.getInstance())));
    }
    return struct;
  }

  private ObjectNode field(Field field, JsonNode previous) {
    ObjectNode metadata =
        previous.path("metadata") instanceof ObjectNode kept ? kept.deepCopy() : Json.object();
    if (mapped && !metadata.has(SchemaReader.COLUMN_ID)) {
      lastId++;
      // Old files hold a field under its plain name. A new field's name is not random, so that
      // writers who race to make the same table or column write files that fit the winner's.
      metadata
          .put(SchemaReader.COLUMN_ID, lastId)
          .put(
              SchemaReader.PHYSICAL_NAME,
              previous.isMissingNode()
                  ? "col-" + new UUID(field.name().hashCode(), lastId)
                  : field.name());
    }
    ObjectNode node = Json.object().put("name", field.name());
    node.set("type", type(field.type(), previous.path("type"), metadata, List.of()));
    node.put("nullable", field.nullable()).set("metadata", metadata);
    return node;
  }

  /**
   * Writes a type, and records a widening in the metadata of the nearest struct field.
   *
   * @param path the way from that field through lists and maps
   */
  private JsonNode type(DataType type, JsonNode previous, ObjectNode metadata, List<String> path) {
    if (type instanceof DataType.Foreign || previous.has("sqlType")) {
      return previous;
    } else if (type instanceof DataType.Struct struct) {
      return struct(struct.fields(), previous);
    } else if (type.isScalar()) {
      String name =
          type instanceof Primitive primitive ? SchemaReader.nameOf(primitive) : type.toString();
      if (previous.isTextual() && !SchemaReader.scalar(previous.asText()).equals(type)) {
        ObjectNode change = metadata.withArrayProperty("delta.typeChanges").addObject();
        change.put("fromType", previous.asText()).put("toType", name);
        if (!path.isEmpty()) {
          change.put("fieldPath", String.join(".", path));
        }
      }
      return TextNode.valueOf(name);
    }
    boolean list = type instanceof DataType.ListOf;
    List<String> parts = list ? List.of("element") : List.of("key", "value");
    ObjectNode node = Json.object().put("type", list ? "array" : "map");
    for (int i = 0; i < parts.size(); i++) {
      String key = parts.get(i) + "Type";
      List<String> inner = Stream.concat(path.stream(), Stream.of(parts.get(i))).toList();
      node.set(key, type(type.children().get(i).type(), previous.path(key), metadata, inner));
    }
    return node.put(
        list ? "containsNull" : "valueContainsNull",
        type.children().get(parts.size() - 1).nullable());
  }
}
