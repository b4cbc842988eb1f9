package dev.tarn.server.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tarn.catalog.remote.Encoding;
import dev.tarn.catalog.remote.Members;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Columns and their types in Gravitino's spelling. */
final class Columns {
  private static final Map<DataType, String> NAMES =
      Map.ofEntries(
          Map.entry(Primitive.BOOLEAN, "boolean"),
          Map.entry(Primitive.TINYINT, "byte"),
          Map.entry(Primitive.SMALLINT, "short"),
          Map.entry(Primitive.INT, "integer"),
          Map.entry(Primitive.BIGINT, "long"),
          Map.entry(Primitive.FLOAT, "float"),
          Map.entry(Primitive.DOUBLE, "double"),
          Map.entry(Primitive.STRING, "string"),
          Map.entry(Primitive.BINARY, "binary"),
          Map.entry(Primitive.DATE, "date"),
          Map.entry(Primitive.TIMESTAMP, "timestamp"),
          Map.entry(Primitive.TIMESTAMPTZ, "timestamp_tz"));

  /** The types that Gravitino spells as Tarn does. */
  private static final Pattern SHARED =
      Pattern.compile("uuid|time|fixed\\(\\d+\\)|decimal\\(\\s*\\d+\\s*,\\s*\\d+\\s*\\)");

  private Columns() {}

  /** Reads a column or a struct's field, and notes the comments of it and of those inside it. */
  static Field read(Members column, ColumnPath path, Comments comments) {
    if (column.optionalFlag("autoIncrement").orElse(false)) {
      throw Errors.unsupported("no table format has auto-increment columns. Leave it out.");
    }
    requireNoDefault(column, "defaultValue");
    column.optionalText("comment").ifPresent(text -> comments.put(path, text));
    List<String> names = path.names();
    return nullableIf(
        column,
        "nullable",
        Field.of(names.get(names.size() - 1), type(column, "type", path, comments)));
  }

  static void requireNoDefault(Members column, String member) {
    if (column.optionalObject(member).flatMap(value -> value.optional("type")).isPresent()
        && !"null".equals(column.required(member).path("dataType").textValue())) {
      throw Errors.unsupported("Tarn gives columns no default value. Leave it out.");
    }
  }

  static DataType type(Members holder, String member, ColumnPath path, Comments comments) {
    if (holder.required(member).isTextual()) {
      return scalar(holder.text(member).toLowerCase(Locale.ROOT), path);
    }
    Members type = holder.object(member);
    return switch (type.text("type").toLowerCase(Locale.ROOT)) {
      case "struct" ->
          new DataType.Struct(
              type.objects("fields").stream()
                  .map(field -> read(field, path.child(field.text("name")), comments))
                  .toList());
      case "list" ->
          new DataType.ListOf(
              nullableIf(type, "containsNull", part(type, "element", path, comments)));
      case "map" ->
          new DataType.MapOf(
              part(type, "key", path, comments).required(),
              nullableIf(type, "valueContainsNull", part(type, "value", path, comments)));
      default -> throw unknown(path);
    };
  }

  static ObjectNode json(Field field, ColumnPath parent, Comments comments) {
    ColumnPath path = parent.child(field.name());
    ObjectNode json = Encoding.object().put("name", field.name()).put("nullable", field.nullable());
    json.set("type", json(field.type(), path, comments));
    comments.get(path).ifPresent(text -> json.put("comment", text));
    return json;
  }

  private static JsonNode json(DataType type, ColumnPath path, Comments comments) {
    ObjectNode json = Encoding.object();
    Function<Field, JsonNode> inner = part -> json(part.type(), path.child(part.name()), comments);
    if (type instanceof DataType.Struct struct) {
      return json.put("type", "struct")
          .set("fields", Encoding.array(struct.fields(), field -> json(field, path, comments)));
    } else if (type instanceof DataType.ListOf list) {
      return json.put("type", "list")
          .put("containsNull", list.element().nullable())
          .set("elementType", inner.apply(list.element()));
    } else if (type instanceof DataType.MapOf map) {
      json.put("type", "map").set("keyType", inner.apply(map.key()));
      return json.put("valueContainsNull", map.value().nullable())
          .set("valueType", inner.apply(map.value()));
    } else if (NAMES.containsKey(type) || SHARED.matcher(type.toString()).matches()) {
      return TextNode.valueOf(NAMES.getOrDefault(type, type.toString()));
    }
    return json.put("type", "external").put("catalogString", type.toString());
  }

  private static Field part(Members type, String name, ColumnPath path, Comments comments) {
    return Field.of(name, type(type, name + "Type", path.child(name), comments));
  }

  private static Field nullableIf(Members holder, String member, Field field) {
    return holder.optionalFlag(member).orElse(true) ? field : field.required();
  }

  private static DataType scalar(String name, ColumnPath path) {
    // Microseconds hold every coarser precision.
    String plain = name.replaceFirst("^(time|timestamp|timestamp_tz)\\([0-6]\\)$", "$1");
    if (SHARED.matcher(plain).matches()) {
      return Schema.parse("c " + plain).fields().get(0).type();
    }
    return NAMES.entrySet().stream()
        .filter(known -> known.getValue().equals(plain))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElseThrow(() -> unknown(path));
  }

  private static TarnException unknown(ColumnPath path) {
    return new TarnException(
        ErrorCode.INVALID_SCHEMA,
        "Tarn makes no column of the type that "
            + path
            + " has. Use "
            + String.join(", ", new TreeSet<>(NAMES.values()))
            + ", decimal(p,s), uuid, time, fixed(n), struct, list or map.");
  }
}
