package dev.tarn.catalog.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Event;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.PointerSwap;
import dev.tarn.catalog.Stamp;
import dev.tarn.catalog.TableRef;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Writes the catalog's values as JSON, which {@link Decoding} reads. */
public final class Encoding {
  private Encoding() {}

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static <T> ArrayNode array(List<T> items, Function<T, ? extends JsonNode> encoder) {
    ArrayNode array = JsonNodeFactory.instance.arrayNode(items.size());
    items.forEach(item -> array.add(encoder.apply(item)));
    return array;
  }

  public static ArrayNode texts(List<String> texts) {
    return array(texts, TextNode::valueOf);
  }

  public static ObjectNode textMap(Map<String, String> map) {
    ObjectNode json = object();
    map.forEach(json::put);
    return json;
  }

  static ObjectNode named(Name name) {
    return object().set("name", texts(name.parts()));
  }

  public static ObjectNode entry(Entry entry) {
    ObjectNode json =
        named(entry.name())
            .put("revision", entry.revision().toString())
            .put("inUse", entry.inUse());
    json.set("content", content(entry.content()));
    json.set("created", stamp(entry.created()));
    entry.modified().ifPresent(stamp -> json.set("modified", stamp(stamp)));
    return json;
  }

  public static ObjectNode event(Event event) {
    ObjectNode json =
        named(event.name())
            .put("cursor", event.cursor())
            .put("action", event.action().id())
            .put("level", event.name().level().id())
            .put("id", event.revision().id())
            .put("version", event.revision().version())
            .put("parentId", event.parentId());
    event.formerName().ifPresent(name -> json.set("formerName", texts(name.parts())));
    return json.setAll(stamp(event.stamp()));
  }

  static ObjectNode content(Content content) {
    ObjectNode json = object().set("properties", textMap(content.properties()));
    content.comment().ifPresent(text -> json.put("comment", text));
    content.provider().ifPresent(text -> json.put("provider", text));
    content.table().ifPresent(table -> json.set("table", table(table)));
    return json;
  }

  static ObjectNode edit(Edit edit) {
    if (edit instanceof Edit.SetProperty set) {
      return object().put("edit", "setProperty").put("key", set.key()).put("value", set.value());
    } else if (edit instanceof Edit.RemoveProperty remove) {
      return object().put("edit", "removeProperty").put("key", remove.key());
    } else if (edit instanceof Edit.SetComment set) {
      return object().put("edit", "setComment").put("comment", set.comment().orElse(null));
    } else if (edit instanceof Edit.Rename rename) {
      return named(rename.to()).put("edit", "rename");
    } else if (edit instanceof Edit.SetInUse set) {
      return object().put("edit", "setInUse").put("inUse", set.inUse());
    }
    return object().put("edit", "setTable").set("table", table(((Edit.SetTable) edit).table()));
  }

  static ObjectNode swap(PointerSwap swap) {
    return named(swap.table())
        .put("id", swap.id())
        .put("expected", swap.expected())
        .put("next", swap.next())
        .put("location", swap.location().toString());
  }

  private static ObjectNode table(TableRef table) {
    ObjectNode json =
        object()
            .put("format", table.format().id())
            .put("location", table.location().toString())
            .put("managed", table.managed());
    table.metadata().ifPresent(file -> json.put("metadata", file));
    return json;
  }

  private static ObjectNode stamp(Stamp stamp) {
    return object().put("user", stamp.user()).put("time", stamp.time().toString());
  }
}
