package dev.tarn.server.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.DropMode;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Page;
import dev.tarn.catalog.Revision;
import dev.tarn.catalog.remote.Encoding;
import dev.tarn.catalog.remote.Members;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.server.http.Warehouses;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The routes of metalakes, catalogs and schemas. */
final class Containers {
  private static final String RELATIONAL = "relational";
  private static final String GENERIC_PROVIDER = "lakehouse-generic";

  private final Catalog catalog;
  private final Warehouses warehouses;

  Containers(Catalog catalog, Warehouses warehouses) {
    this.catalog = catalog;
    this.warehouses = warehouses;
  }

  ObjectNode list(Request request) {
    Name parent = request.name();
    if (parent.level() == Level.ROOT) {
      return details("metalakes", parent);
    } else if (parent.level() == Level.METALAKE && request.flag("details")) {
      return details("catalogs", parent);
    }
    String outer = request.http().queryParam("parentSchema");
    List<String> names;
    if (parent.level() == Level.CATALOG && outer != null && !outer.isEmpty()) {
      // Schemas do not nest, so one that exists has none inside.
      catalog.load(parent.child(outer));
      names = List.of();
    } else {
      names = catalog.names(parent, Page.ALL);
    }
    JsonNode namespace = Encoding.texts(parent.parts());
    return Encoding.object()
        .set(
            "identifiers",
            Encoding.array(
                names,
                name ->
                    Encoding.object().put("name", name).<ObjectNode>set("namespace", namespace)));
  }

  ObjectNode create(Request request) {
    Members body = request.body();
    Name name = Entries.child(request.name(), body.text("name"));
    return reply(request, catalog.create(name, content(name, body)));
  }

  /** There is nothing to connect to, so this says whether the catalog could be made. */
  ObjectNode tryCreate(Request request) {
    Members body = request.body();
    Name name = Entries.child(request.name(), body.text("name"));
    content(name, body);
    catalog.load(name.parent());
    if (catalog.find(name).isPresent()) {
      throw new TarnException(
          ErrorCode.CATALOG_EXISTS,
          "the catalog " + name + " exists already. Choose another name.");
    }
    return Encoding.object();
  }

  ObjectNode load(Request request) {
    return reply(request, catalog.load(request.name()));
  }

  ObjectNode alter(Request request) {
    Name name = request.name();
    List<Edit> edits =
        Entries.updates(request.body()).stream().map(update -> edit(name, update)).toList();
    return reply(request, catalog.alter(name, edits, expected(request)));
  }

  ObjectNode setInUse(Request request) {
    List<Edit> edits = List.of(new Edit.SetInUse(request.body().flag("inUse")));
    request.tag(Tag.of(catalog.alter(request.name(), edits, expected(request))));
    return Encoding.object();
  }

  ObjectNode drop(Request request) {
    Name name = request.name();
    boolean cascades = request.flag(name.level() == Level.SCHEMA ? "cascade" : "force");
    return Encoding.object()
        .put(
            "dropped",
            catalog.drop(name, cascades ? DropMode.CASCADE : DropMode.RESTRICT, expected(request)));
  }

  private static Optional<Revision> expected(Request request) {
    return request.ifMatch().map(Tag::revision);
  }

  private Content content(Name name, Members body) {
    Content content =
        Content.EMPTY
            .withComment(body.optionalText("comment"))
            .withProperties(admitted(name, body.textMap("properties")));
    if (name.level() != Level.CATALOG) {
      return content;
    }
    String type = body.text("type").toLowerCase(Locale.ROOT);
    if (List.of("fileset", "messaging", "model").contains(type)) {
      throw Errors.unsupported("Tarn's catalogs hold tables only. Use the type relational.");
    } else if (!type.equals(RELATIONAL)) {
      throw Members.wrong("type", RELATIONAL);
    }
    return content.withProvider(body.text("provider"));
  }

  private Edit edit(Name name, Members update) {
    String type = update.text("@type");
    if (type.equals("setProperty")) {
      Edit.SetProperty set =
          new Edit.SetProperty(Entries.propertyName(update), update.text("value"));
      admitted(name, Map.of(set.key(), set.value()));
      return set;
    } else if (type.equals("removeProperty")) {
      return new Edit.RemoveProperty(settable(name, Entries.propertyName(update)));
    } else if (type.equals("rename") && name.level() != Level.SCHEMA) {
      return new Edit.Rename(Entries.child(name.parent(), update.text("newName")));
    } else if (type.equals("updateComment") && name.level() != Level.SCHEMA) {
      return Entries.comment(update);
    }
    throw Entries.unknown(name.level());
  }

  private Map<String, String> admitted(Name name, Map<String, String> properties) {
    properties.keySet().forEach(key -> settable(name, key));
    warehouses.admitParentProperties(properties);
    return properties;
  }

  private static String settable(Name name, String property) {
    if (name.level().hasSwitch() && property.equals(Entries.IN_USE)) {
      throw Errors.invalid("the property in-use is reserved. Set it with PATCH and 'inUse'.");
    }
    return property;
  }

  private ObjectNode details(String key, Name parent) {
    return Encoding.object()
        .set(key, Encoding.array(catalog.list(parent, Page.ALL), Containers::json));
  }

  private static ObjectNode reply(Request request, Entry entry) {
    request.tag(Tag.of(entry));
    return Encoding.object().set(entry.name().level().id(), json(entry));
  }

  private static ObjectNode json(Entry entry) {
    Map<String, String> properties = new TreeMap<>(entry.properties());
    if (entry.name().level().hasSwitch()) {
      properties.put(Entries.IN_USE, Boolean.toString(entry.inUse()));
    }
    ObjectNode json = Entries.json(entry, properties);
    if (entry.name().level() == Level.CATALOG) {
      json.put("type", RELATIONAL)
          .put("provider", entry.content().provider().orElse(GENERIC_PROVIDER));
    }
    return json;
  }
}
