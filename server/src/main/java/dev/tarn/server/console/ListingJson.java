package dev.tarn.server.console;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.FileListing;
import dev.tarn.core.Location;
import dev.tarn.core.Version;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.Transform;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A version's files as the views read them: an array for each fact, with a place for each file.
 * Values travel as text, since a JavaScript number holds neither a long nor a decimal.
 */
final class ListingJson {
  private static final int UNKNOWN = -1;
  private static final int MAY_HOLD_NULL = 1;
  private static final int MAY_HOLD_VALUE = 2;
  private static final int MAY_HOLD_NAN = 4;

  private ListingJson() {}

  static ObjectNode files(FileListing listing, Location table) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("version", listing.version().map(Version::id).orElse(null));
    ArrayNode columns = json.putArray("columns");
    listing
        .schema()
        .leaves()
        .forEach(
            (path, field) -> {
              ObjectNode column = columns.addObject();
              column.put("name", path.toString()).put("type", field.type().toString());
              path.names().forEach(column.putArray("path")::add);
            });
    ArrayNode names = json.putArray("names");
    ArrayNode rows = json.putArray("rows");
    ArrayNode bytes = json.putArray("bytes");
    ArrayNode partitionOf = json.putArray("partitionOf");
    Map<List<FileListing.PartitionValue>, Integer> partitions = new LinkedHashMap<>();
    String folder = table + "/";
    for (FileListing.Item file : listing.items()) {
      String name = file.location().toString();
      names.add(name.startsWith(folder) ? name.substring(folder.length()) : name);
      rows.add(file.rows());
      bytes.add(file.bytes());
      partitions.putIfAbsent(file.partition(), partitions.size());
      partitionOf.add(partitions.get(file.partition()));
    }
    putPartitions(json, partitions.keySet(), listing.schema());
    return json;
  }

  /** A column's distinct bounds in order, and each file's bounds as places among them. */
  static ObjectNode bounds(FileListing listing, ColumnPath column) {
    List<FileListing.Bounds> files = listing.bounds(column);
    DataType type = listing.schema().find(column).orElseThrow().type();
    List<Value> values = new ArrayList<>();
    IdentityHashMap<Value, Integer> places = new IdentityHashMap<>(2 * files.size());
    files.stream()
        .flatMap(file -> Stream.of(file.min(), file.max()))
        .filter(Objects::nonNull)
        .sorted()
        .forEachOrdered(
            value -> {
              if (values.isEmpty() || values.get(values.size() - 1).compareTo(value) != 0) {
                values.add(value);
              }
              places.put(value, values.size() - 1);
            });
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    values.stream().map(value -> text(value, type)).forEach(json.putArray("values")::add);
    ArrayNode min = json.putArray("min");
    ArrayNode max = json.putArray("max");
    ArrayNode flags = json.putArray("flags");
    for (FileListing.Bounds file : files) {
      min.add(places.getOrDefault(file.min(), UNKNOWN));
      max.add(places.getOrDefault(file.max(), UNKNOWN));
      flags.add(
          (file.mayHoldNull() ? MAY_HOLD_NULL : 0)
              | (file.mayHoldValue() ? MAY_HOLD_VALUE : 0)
              | (file.mayHoldNan() ? MAY_HOLD_NAN : 0));
    }
    return json;
  }

  /** Each partition is a list of pairs: a place in {@code fields}, and the value. */
  private static void putPartitions(
      ObjectNode json, Collection<List<FileListing.PartitionValue>> partitions, Schema schema) {
    Map<PartitionField, Integer> fields = new LinkedHashMap<>();
    ArrayNode all = json.putArray("partitions");
    for (List<FileListing.PartitionValue> partition : partitions) {
      ArrayNode pairs = all.addArray();
      for (FileListing.PartitionValue entry : partition) {
        fields.putIfAbsent(entry.field(), fields.size());
        DataType source =
            schema.find(entry.field().column()).map(Field::type).orElse(DataType.Primitive.STRING);
        pairs
            .addArray()
            .add(fields.get(entry.field()))
            .add(entry.value() == null ? null : text(entry.value(), source));
      }
    }
    fields.keySet().stream().map(ListingJson::field).forEach(json.putArray("fields")::add);
  }

  private static ObjectNode field(PartitionField field) {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("column", field.column());
    Transform transform = field.transform();
    if (transform instanceof Transform.Bucket bucket) {
      return json.put("transform", "bucket").put("count", bucket.count());
    } else if (transform instanceof Transform.Truncate truncate) {
      return json.put("transform", "truncate").put("width", truncate.width());
    } else if (transform instanceof Transform.Time time) {
      return json.put("transform", "time").put("grain", time.grain().toString());
    } else if (transform instanceof Transform.Calendar calendar) {
      return json.put("transform", "calendar").put("grain", calendar.grain().toString());
    }
    return json.put("transform", field.isIdentity() ? "identity" : "opaque");
  }

  /** A decimal is given without its point, and a boolean as 0 or 1, so both read as integers. */
  private static String text(Value value, DataType type) {
    if (value instanceof Value.Int number) {
      return Long.toString(number.value());
    } else if (value instanceof Value.Real number) {
      return Double.toString(number.value());
    } else if (value instanceof Value.Decimal number) {
      int scale = type instanceof DataType.Decimal own ? own.scale() : number.value().scale();
      return number.value().movePointRight(scale).toBigInteger().toString();
    } else if (value instanceof Value.Bool truth) {
      return truth.value() ? "1" : "0";
    }
    return value instanceof Value.Text text ? text.value() : ((Value.Bytes) value).hex();
  }
}
