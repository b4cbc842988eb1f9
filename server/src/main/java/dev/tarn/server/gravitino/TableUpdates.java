package dev.tarn.server.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.Alteration;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.remote.Members;
import dev.tarn.core.Format;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnChange;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import dev.tarn.server.http.Warehouses;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A request's updates, sorted into those for the table itself and those for its entry. */
final class TableUpdates {
  private final Entry entry;
  private final TableDefinition definition;
  private final Warehouses warehouses;
  private final Comments comments;
  private final List<Edit> edits = new ArrayList<>();
  private final Alteration alteration = new Alteration();
  private boolean altersTable;
  private Name name;

  /** The columns that earlier updates of the request added or renamed. */
  private final Set<String> newColumns = new HashSet<>();

  TableUpdates(
      Entry entry, TableDefinition definition, Warehouses warehouses, List<Members> updates) {
    this.entry = entry;
    this.definition = definition;
    this.warehouses = warehouses;
    this.comments = new Comments(entry.properties());
    this.name = entry.name();
    updates.forEach(this::add);
  }

  Optional<Alteration> alteration() {
    return altersTable ? Optional.of(alteration) : Optional.empty();
  }

  List<Edit> edits() {
    List<Edit> all = new ArrayList<>(edits);
    all.addAll(comments.editsSince(entry.properties()));
    if (!name.equals(entry.name())) {
      all.add(new Edit.Rename(name));
    }
    return all;
  }

  private Alteration table() {
    altersTable = true;
    return alteration;
  }

  private void add(Members update) {
    switch (update.text("@type")) {
      case "rename" -> {
        Name schema =
            update
                .optionalText("newSchemaName")
                .map(name.upTo(Level.CATALOG)::child)
                .orElse(name.parent());
        name = Entries.child(schema, update.text("newName"));
      }
      case "updateComment" -> edits.add(Entries.comment(update));
      case "setProperty" -> {
        String property = property(update);
        warehouses.admitProperties(Map.of(property, update.text("value")));
        Layouts.set(table(), property, update.text("value"));
      }
      case "removeProperty" -> removeProperty(property(update));
      case "addColumn" -> addColumn(update);
      case "renameColumn" -> {
        ColumnPath from = path(update, "oldFieldName");
        String to = update.text("newFieldName");
        List<String> names = new ArrayList<>(from.names());
        names.set(names.size() - 1, to);
        table().changeColumn(new ColumnChange.Rename(from, to));
        comments.move(from, made(new ColumnPath(names)));
      }
      case "deleteColumn" -> {
        if (exists(column(update)) || !update.optionalFlag("ifExists").orElse(false)) {
          table().changeColumn(new ColumnChange.Drop(column(update)));
          comments.cut(column(update));
        }
      }
      case "updateColumnType" ->
          table()
              .changeColumn(
                  new ColumnChange.Widen(
                      column(update), Columns.type(update, "newType", column(update), comments)));
      case "updateColumnComment" -> comments.put(existing(update), update.text("newComment"));
      case "updateColumnPosition" ->
          table()
              .changeColumn(
                  move(update, "newPosition")
                      .orElseThrow(() -> Members.wrong("newPosition", "first or after a column")));
      case "updateColumnNullability" -> {
        if (update.flag("nullable")) {
          table().changeColumn(new ColumnChange.AllowNull(column(update)));
        } else if (definition.schema().find(existing(update)).map(Field::nullable).orElse(true)) {
          throw Errors.unsupported(
              "a column that may hold nulls cannot become not null. Load the rows into a new table.");
        }
      }
      case "updateColumnDefaultValue", "updateColumnAutoIncrement" ->
          throw Errors.unsupported(
              "Tarn sets no default value or auto-increment on a column. Use the format's own engine.");
      case "addTableIndex", "deleteTableIndex" ->
          throw Errors.unsupported(
              "a table's only index is its key, which is given when it is made.");
      default -> throw Entries.unknown(Level.TABLE);
    }
  }

  private static String property(Members update) {
    String property = Entries.propertyName(update);
    if (Tables.RESERVED.contains(property)) {
      throw Errors.invalid("the property " + property + " is fixed when a table is made.");
    }
    return property;
  }

  private void removeProperty(String property) {
    if (!Layouts.properties(definition).containsKey(property)) {
      table().removeProperty(property);
      if (entry.properties().containsKey(property)) {
        edits.add(new Edit.RemoveProperty(property));
      }
    } else if (property.equals(Layouts.CLUSTERED_BY) || property.equals(Layouts.ZORDER_BY)) {
      table().noClustering();
    } else {
      throw Errors.invalid(
          "the property " + property + " is a part of the layout that cannot be removed.");
    }
  }

  private void addColumn(Members update) {
    ColumnPath path = made(column(update));
    Field field = Columns.read(update, path, comments);
    Optional<ColumnChange> move = move(update, "position");
    boolean plain =
        path.names().size() == 1 && move.isEmpty() && entry.table().format() != Format.ICEBERG;
    if (plain || !field.nullable()) {
      // Which is also where one that is not null gets the command line's refusal.
      table().addColumn(field.toString());
    } else {
      table().changeColumn(new ColumnChange.Add(path, field.type()));
      move.ifPresent(alteration::changeColumn);
    }
  }

  private static Optional<ColumnChange> move(Members update, String member) {
    if (update.optional(member).filter(JsonNode::isObject).isPresent()) {
      return Optional.of(
          new ColumnChange.Move(column(update), Optional.of(update.object(member).text("after"))));
    }
    return switch (update.optionalText(member).orElse("default").toLowerCase(Locale.ROOT)) {
      case "default" -> Optional.empty();
      case "first" -> Optional.of(new ColumnChange.Move(column(update), Optional.empty()));
      default -> throw Members.wrong(member, "first, default or {\"after\": COLUMN}");
    };
  }

  private ColumnPath made(ColumnPath path) {
    newColumns.add(Names.fold(path.toString()));
    return path;
  }

  private boolean exists(ColumnPath path) {
    List<Field> level = definition.schema().fields();
    boolean found = true;
    for (String part : path.names()) {
      Optional<Field> field = new Schema(level).find(part);
      found = field.isPresent();
      level = field.map(known -> known.type().children()).orElse(List.of());
    }
    return found || newColumns.contains(Names.fold(path.toString()));
  }

  private ColumnPath existing(Members update) {
    ColumnPath path = column(update);
    if (!exists(path)) {
      throw Errors.invalid(definition.schema().missing(String.join(".", path.names())));
    }
    return path;
  }

  private static ColumnPath column(Members update) {
    return path(update, "fieldName");
  }

  private static ColumnPath path(Members update, String member) {
    List<String> names = update.texts(member);
    if (names.isEmpty()) {
      throw Members.wrong(member, "the parts of a column's name");
    }
    return new ColumnPath(names);
  }
}
