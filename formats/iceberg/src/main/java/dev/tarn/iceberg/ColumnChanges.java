package dev.tarn.iceberg;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Faults;
import dev.tarn.core.TarnException;
import dev.tarn.layout.Layout;
import dev.tarn.layout.SortField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnChange;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import dev.tarn.schema.SchemaRules;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Changes columns through Iceberg's own rules, which keep each field's id. */
final class ColumnChanges {
  private ColumnChanges() {}

  static void apply(Draft draft, TableDefinition table, List<ColumnChange> changes) {
    try {
      // One update each, since a later change may name what an earlier one made.
      for (ColumnChange change : changes) {
        if (change instanceof ColumnChange.Drop || change instanceof ColumnChange.Rename) {
          requireUnused(draft, table, change.column());
        }
        update(draft, change).commit();
      }
    } catch (ValidationException | IllegalArgumentException e) {
      throw Evolution.refusal(e);
    }
    Faults faults = new Faults();
    SchemaRules.check(Schemas.read(draft.current().schema()), faults);
    faults.throwIfAny(ErrorCode.INVALID_SCHEMA);
  }

  private static UpdateSchema update(Draft draft, ColumnChange change) {
    UpdateSchema update = draft.table().updateSchema();
    List<String> names = change.column().names();
    ColumnPath parent = new ColumnPath(names.subList(0, names.size() - 1));
    if (change instanceof ColumnChange.Add add) {
      return update.addColumn(
          parent.names().isEmpty() ? null : name(draft, parent),
          names.get(names.size() - 1),
          type(add.type()));
    }
    String column = name(draft, change.column());
    if (change instanceof ColumnChange.Rename rename) {
      return update.renameColumn(column, rename.name());
    } else if (change instanceof ColumnChange.Widen widen) {
      return update.updateColumn(column, type(widen.type()).asPrimitiveType());
    } else if (change instanceof ColumnChange.Move move) {
      return move.after().isEmpty()
          ? update.moveFirst(column)
          : update.moveAfter(column, name(draft, parent.child(move.after().get())));
    }
    return change instanceof ColumnChange.Drop
        ? update.deleteColumn(column)
        : update.makeColumnOptional(column);
  }

  /** Old partition specs count too: readers fail on one whose column is gone. */
  private static void requireUnused(Draft draft, TableDefinition table, ColumnPath path) {
    String column = name(draft, path);
    Layout layout = table.layout();
    boolean used =
        Stream.of(
                table.key().stream(),
                table.eventTime().stream(),
                layout.zorderBy().stream(),
                layout.sortOrder().stream().map(SortField::column),
                draft.current().specs().stream()
                    .flatMap(spec -> spec.fields().stream())
                    .map(field -> draft.current().schema().findColumnName(field.sourceId())))
            .flatMap(names -> names)
            .anyMatch(name -> (name + ".").startsWith(column + "."));
    if (used) {
      throw new TarnException(
          ErrorCode.INVALID_LAYOUT,
          "the table's key, event time, order or partitioning, past or present, uses "
              + path
              + ". Keep the column under its name.");
    }
  }

  /** Iceberg's name for a field that exists, whatever the case of the path. */
  private static String name(Draft draft, ColumnPath path) {
    Types.NestedField field =
        draft.current().schema().caseInsensitiveFindField(String.join(".", path.names()));
    if (field == null) {
      throw new TarnException(
          ErrorCode.INVALID_SCHEMA,
          "there is no column " + path + ". See 'tarn describe' for those there are.");
    }
    return draft.current().schema().findColumnName(field.fieldId());
  }

  private static Type type(DataType type) {
    return Schemas.write(new Schema(List.of(Field.of("column", type)))).columns().get(0).type();
  }
}
