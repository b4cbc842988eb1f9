package dev.tarn.flink.catalog;

import dev.tarn.Alteration;
import dev.tarn.Tarn;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.flink.ConnectorOptions;
import dev.tarn.flink.FlinkTypes;
import dev.tarn.layout.Layout;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnChange;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.table.catalog.TableChange;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Makes one alteration of the changes of an ALTER TABLE. The format refuses what it cannot do. */
final class TableChanges {
  private final TableDefinition table;
  private final List<Consumer<Alteration>> steps = new ArrayList<>();
  private final List<Edit> edits = new ArrayList<>();

  private TableChanges(TableDefinition table) {
    this.table = table;
  }

  static void apply(Tarn tarn, Entry entry, List<TableChange> changes) {
    TableChanges all = new TableChanges(tarn.definition(entry));
    changes.forEach(all::add);
    if (!all.steps.isEmpty()) {
      Alteration alteration = new Alteration().expecting(all.table);
      all.steps.forEach(step -> step.accept(alteration));
      tarn.alter(entry, alteration, all.edits);
    } else if (!all.edits.isEmpty()) {
      tarn.catalog().alter(entry.name(), all.edits, Optional.of(entry.revision()));
    }
  }

  private void add(TableChange change) {
    if (change instanceof TableChange.SetOption set) {
      set(set.getKey(), set.getValue());
    } else if (change instanceof TableChange.ResetOption reset) {
      reset(reset.getKey());
    } else if (change instanceof TableChange.AddColumn add && add.getColumn().isPhysical()) {
      Field field =
          field(add.getColumn().getName(), add.getColumn().getDataType().getLogicalType());
      steps.add(alteration -> alteration.addColumn(field.toString()));
      if (add.getPosition() != null) {
        move(field.name(), add.getPosition());
      }
    } else if (change instanceof TableChange.DropColumn drop) {
      column(new ColumnChange.Drop(ColumnPath.of(drop.getColumnName())));
    } else if (change instanceof TableChange.ModifyColumnName rename) {
      column(
          new ColumnChange.Rename(
              ColumnPath.of(rename.getOldColumnName()), rename.getNewColumnName()));
    } else if (change instanceof TableChange.ModifyColumnPosition move) {
      move(move.getNewColumn().getName(), move.getNewPosition());
    } else if (change instanceof TableChange.ModifyPhysicalColumnType retype) {
      retype(field(retype.getNewColumn().getName(), retype.getNewType().getLogicalType()));
    } else {
      throw Declarations.unsupported(
          "a new key, a watermark, a computed column or a column's comment",
          "Change only columns and options.");
    }
  }

  private static Field field(String name, LogicalType type) {
    return FlinkTypes.toTarn(RowType.of(new LogicalType[] {type}, new String[] {name}))
        .fields()
        .get(0);
  }

  private void column(ColumnChange change) {
    steps.add(alteration -> alteration.changeColumn(change));
  }

  private void move(String name, TableChange.ColumnPosition position) {
    column(
        new ColumnChange.Move(
            ColumnPath.of(name),
            position instanceof TableChange.After after
                ? Optional.of(after.column())
                : Optional.empty()));
  }

  private void retype(Field next) {
    Field before = table.schema().field(next.name());
    ColumnPath path = ColumnPath.of(before.name());
    if (before.nullable() && !next.nullable() && !table.key().contains(before.name())) {
      throw Declarations.unsupported("a new NOT NULL", "Stored rows may hold nulls: leave it out.");
    } else if (!before.nullable() && next.nullable()) {
      column(new ColumnChange.AllowNull(path));
    }
    if (!before.type().toString().equals(next.type().toString())) {
      column(new ColumnChange.Widen(path, next.type()));
    }
  }

  private void set(String key, String value) {
    String[] names = Names.parseList(value).toArray(String[]::new);
    if (key.startsWith(ConnectorOptions.PROPERTY_PREFIX)) {
      steps.add(alteration -> alteration.property(property(key), value));
    } else if (key.equals(ConnectorOptions.CLUSTERED_BY.key())) {
      steps.add(alteration -> alteration.clusteredBy(names));
    } else if (key.equals(ConnectorOptions.ZORDER_BY.key())) {
      steps.add(alteration -> alteration.zorderBy(names));
    } else if (key.equals(ConnectorOptions.COLUMN_WEIGHTS.key())) {
      steps.add(alteration -> alteration.columnWeights(Names.split(value).toArray(String[]::new)));
    } else if (key.equals(ConnectorOptions.SORT_ORDER.key())) {
      steps.add(alteration -> alteration.sortOrder(Names.split(value).toArray(String[]::new)));
    } else if (key.equals(ConnectorOptions.TARGET_FILE_SIZE.key())) {
      steps.add(alteration -> alteration.targetFileSize(ByteSize.parse(value)));
    } else if (key.equals(ConnectorOptions.PARTITIONED_BY.key())) {
      repartition(Names.split(value));
    } else {
      requireChangeable(key);
      Declarations.checkForJobs(key, value);
      edits.add(new Edit.SetProperty(Declarations.STORED + key, value));
    }
  }

  private void reset(String key) {
    Layout layout = table.layout();
    Map<String, List<?>> orders =
        Map.of(
            ConnectorOptions.CLUSTERED_BY.key(), layout.clusteredBy(),
            ConnectorOptions.ZORDER_BY.key(), layout.zorderBy(),
            ConnectorOptions.SORT_ORDER.key(), layout.sortOrder());
    List<?> order = orders.get(key);
    if (key.startsWith(ConnectorOptions.PROPERTY_PREFIX)) {
      steps.add(alteration -> alteration.removeProperty(property(key)));
    } else if (order != null) {
      if (!order.isEmpty()) {
        steps.add(Alteration::noClustering);
      }
    } else if (key.equals(ConnectorOptions.PARTITIONED_BY.key())) {
      repartition(List.of());
    } else {
      requireChangeable(key);
      edits.add(new Edit.RemoveProperty(Declarations.STORED + key));
    }
  }

  private void repartition(List<String> fields) {
    for (PartitionField old : table.layout().partitionedBy()) {
      steps.add(alteration -> alteration.dropPartition(Names.quote(old.name())));
    }
    fields.forEach(field -> steps.add(alteration -> alteration.addPartition(field)));
  }

  private static String property(String option) {
    return option.substring(ConnectorOptions.PROPERTY_PREFIX.length());
  }

  private static void requireChangeable(String key) {
    if (Declarations.describesTable(key)) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "'" + key + "' cannot be changed in this way. Make a new table, and insert the rows.");
    }
  }
}
