package dev.tarn.server.gravitino;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.Alteration;
import dev.tarn.Table;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.DropMode;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Revision;
import dev.tarn.catalog.Warehouse;
import dev.tarn.catalog.remote.Encoding;
import dev.tarn.catalog.remote.Members;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import dev.tarn.server.http.Warehouses;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The routes of tables. Columns, layout and properties are read from the table and written to it.
 */
final class Tables {
  private static final String FORMAT = "format";
  private static final String LOCATION = "location";
  private static final String EXTERNAL = "external";
  static final Set<String> RESERVED = Set.of(FORMAT, LOCATION, EXTERNAL);

  private final Tarn tarn;
  private final Catalog catalog;
  private final Warehouses warehouses;

  Tables(Tarn tarn, Catalog catalog, Warehouses warehouses) {
    this.tarn = tarn;
    this.catalog = catalog;
    this.warehouses = warehouses;
  }

  /** Makes a table, or registers the one that is at the given location. */
  ObjectNode create(Request request) {
    Members body = request.body();
    Name name = Entries.child(request.name(), body.text("name"));
    catalog.load(name.parent());
    requireFree(name);
    Map<String, String> properties = body.textMap("properties");
    Optional<Location> given =
        Optional.ofNullable(properties.remove(LOCATION)).map(warehouses::admit);
    Optional<Format> format = Optional.ofNullable(properties.remove(FORMAT)).map(Tables::format);
    if (Boolean.parseBoolean(properties.remove(EXTERNAL)) && given.isEmpty()) {
      throw Errors.invalid("an external table needs the property location.");
    }
    warehouses.admitProperties(properties);
    Comments comments = new Comments(Map.of());
    Content content = Content.EMPTY.withComment(body.optionalText("comment"));
    Entry made;
    if (given.isPresent() && tarn.exists(given.get().toString())) {
      Table found = tarn.table(given.get().toString());
      requireAsDescribed(found, format, body);
      made = tarn.register(name, given.get().toString(), content.withProperties(properties));
    } else {
      Schema columns =
          new Schema(
              body.objects("columns").stream()
                  .map(column -> Columns.read(column, ColumnPath.of(column.text("name")), comments))
                  .toList());
      TableOptions options = new TableOptions().format(format.orElseGet(() -> defaultFormat(name)));
      Layouts.read(body, options);
      properties.forEach((property, value) -> Layouts.set(options, property, value));
      requireOwnFolder(
          given.orElseGet(() -> Warehouse.newFolder(catalog, name, warehouses.first())));
      made =
          tarn.create(
              name, given, columns, options, content.withProperties(comments.asProperties()));
    }
    return reply(request, made);
  }

  ObjectNode load(Request request) {
    return reply(request, catalog.load(request.name()));
  }

  ObjectNode alter(Request request) {
    List<Members> asked = Entries.updates(request.body());
    Entry entry = catalog.load(request.name());
    TableDefinition definition = definition(entry);
    Optional<Tag> expected = request.ifMatch();
    expected.ifPresent(tag -> requireCurrent(tag, entry, definition));
    TableUpdates updates = new TableUpdates(entry, definition, warehouses, asked);
    List<Edit> edits = updates.edits();
    if (updates.alteration().isEmpty()) {
      return reply(request, catalog.alter(entry.name(), edits, Optional.of(entry.revision())));
    }
    Alteration alteration = updates.alteration().get();
    return reply(
        request,
        tarn.alter(
            entry, expected.isPresent() ? alteration.expecting(definition) : alteration, edits));
  }

  ObjectNode drop(Request request) {
    Name name = request.name();
    boolean purges = request.flag("purge");
    Optional<Tag> expected = request.ifMatch();
    if (expected.isPresent()) {
      catalog
          .find(name)
          .ifPresent(entry -> requireCurrent(expected.get(), entry, definition(entry)));
    }
    Optional<Revision> revision = expected.map(Tag::revision);
    return Encoding.object()
        .put(
            "dropped",
            purges
                ? warehouses.purge(catalog, name, revision)
                : catalog.drop(name, DropMode.RESTRICT, revision));
  }

  private static void requireCurrent(Tag expected, Entry entry, TableDefinition definition) {
    if (!expected.equals(Tag.of(entry, definition))) {
      throw stale(entry);
    }
  }

  private static TarnException stale(Entry table) {
    return new TarnException(
        ErrorCode.CONFLICT,
        "the table "
            + table.name()
            + " has changed since that ETag. Load it again, then repeat the change.");
  }

  private void requireFree(Name name) {
    if (catalog.find(name).isPresent()) {
      throw new TarnException(
          ErrorCode.TABLE_EXISTS, "the table " + name + " exists already. Choose another name.");
    }
  }

  /** A vacuum or purge of a table around it would take the new table's files. */
  private void requireOwnFolder(Location folder) {
    warehouses.admit(folder.toString());
    for (Location outer = folder.parent(); warehouses.contains(outer); outer = outer.parent()) {
      if (tarn.exists(outer.toString())) {
        throw Errors.invalid(
            "the folder is inside the table at " + outer + ". Give another location.");
      }
    }
  }

  /** A table whose files a purge has taken since its entry was read is missing, not damaged. */
  private TableDefinition definition(Entry entry) {
    try {
      return tarn.definition(entry);
    } catch (TarnException e) {
      catalog.load(entry.name());
      throw e;
    }
  }

  private static void requireAsDescribed(Table found, Optional<Format> format, Members body) {
    List<String> asked =
        body.objects("columns").stream().map(column -> Names.fold(column.text("name"))).toList();
    Schema schema = found.definition().schema();
    if (format.filter(wanted -> wanted != found.format()).isPresent()
        || !(asked.isEmpty() || asked.equals(schema.names().stream().map(Names::fold).toList()))) {
      throw Errors.invalid(
          "the location holds a table in the format "
              + found.format().id()
              + " with the columns "
              + schema
              + ". To register it, give those or leave them out.");
    }
  }

  private Format defaultFormat(Name table) {
    String provider = catalog.load(table.upTo(Level.CATALOG)).content().provider().orElse("");
    return Arrays.stream(Format.values())
        .filter(format -> provider.equalsIgnoreCase("lakehouse-" + format.id()))
        .findFirst()
        .orElse(Format.ICEBERG);
  }

  private static Format format(String id) {
    return new Members(Encoding.object().put(FORMAT, id)).choice(FORMAT, Format.class);
  }

  private ObjectNode reply(Request request, Entry entry) {
    TableDefinition definition = definition(entry);
    Map<String, String> properties = new TreeMap<>(entry.properties());
    properties.keySet().removeIf(key -> key.startsWith(Comments.PREFIX));
    properties.putAll(definition.properties());
    properties.putAll(Layouts.properties(definition));
    properties.put(FORMAT, entry.table().format().id());
    properties.put(LOCATION, entry.table().location().toString());
    properties.put(EXTERNAL, Boolean.toString(!entry.table().managed()));
    Comments comments = new Comments(entry.properties());
    ObjectNode json = Entries.json(entry, properties).setAll(Layouts.json(definition));
    // Where Spark and Flink keep a table's comment.
    if (entry.comment().isEmpty() && definition.properties().containsKey("comment")) {
      json.put("comment", definition.properties().get("comment"));
    }
    json.set(
        "columns",
        Encoding.array(
            definition.schema().fields(), field -> Columns.json(field, ColumnPath.of(), comments)));
    request.tag(Tag.of(entry, definition));
    return Encoding.object().set("table", json);
  }
}
