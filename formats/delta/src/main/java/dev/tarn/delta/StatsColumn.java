package dev.tarn.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import java.util.ArrayList;
import java.util.List;

/** A scalar field that statistics can describe, with the stored names that lead to it. */
record StatsColumn(ColumnPath path, List<String> storedPath, DataType type) {
  static List<StatsColumn> of(TableDefinition table) {
    List<StatsColumn> columns = new ArrayList<>();
    collect(ColumnPath.of(), ColumnPath.of(), IndexedColumns.dataColumns(table), columns);
    return columns;
  }

  private static void collect(
      ColumnPath parent, ColumnPath storedParent, List<Field> fields, List<StatsColumn> columns) {
    for (Field field : fields) {
      ColumnPath path = parent.child(field.name());
      ColumnPath stored = storedParent.child(field.storedName());
      if (field.type() instanceof DataType.Struct struct) {
        collect(path, stored, struct.fields(), columns);
      } else if (field.type().isScalar()) {
        columns.add(new StatsColumn(path, stored.names(), field.type()));
      }
    }
  }

  /** This column's entry in a section of a file's statistics, or a missing node. */
  JsonNode find(JsonNode stats, String section) {
    JsonNode node = stats.path(section);
    for (String name : storedPath) {
      node = node.path(name);
    }
    return node;
  }

  void put(ObjectNode stats, String section, JsonNode value) {
    ObjectNode parent = stats.withObjectProperty(section);
    for (String name : storedPath.subList(0, storedPath.size() - 1)) {
      parent = parent.withObjectProperty(name);
    }
    parent.set(storedPath.get(storedPath.size() - 1), value);
  }
}
