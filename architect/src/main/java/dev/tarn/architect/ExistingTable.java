package dev.tarn.architect;

import dev.tarn.LoadOptions;
import dev.tarn.Table;
import dev.tarn.architect.ColumnType.Kind;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.TarnException;
import dev.tarn.layout.Layout;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.layout.Transform;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.storage.Storage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Compares a target with the table that is there. */
final class ExistingTable {
  private final Target target;
  private final Section at;
  private final Table table;
  private final TableDefinition stored;

  private ExistingTable(Target target, Table table, Storage storage) {
    this.target = target;
    this.at = target.at;
    this.table = table;
    this.stored =
        table.format() == Format.ICEBERG && target.location.isPresent()
            ? ExistingIceberg.check(target, table, storage)
            : table.definition();
  }

  static Stored compare(Target target, Table table, Storage storage) {
    ExistingTable existing = new ExistingTable(target, table, storage);
    if (!target.is(table.format())) {
      existing.conflict(
          "format",
          "is in the " + table.format().title() + " format",
          "format: " + table.format().id());
      return Stored.asDesigned(target);
    }
    List<Column> columns = target.columns.isEmpty() ? List.of() : existing.columns();
    existing.key();
    existing.layout();
    if (target.is(Format.HUDI)) {
      ExistingHudi.check(target, table, existing.stored);
    }
    if (target.is(Target.Connector.TARN)) {
      existing.writability();
    }
    return new Stored(target, columns, existing.stored.properties());
  }

  /** A table's columns without those that Tarn derives for Hudi's time partitions. */
  static List<Field> written(Format format, TableDefinition table) {
    Set<String> derived = new HashSet<>();
    for (PartitionField field : table.layout().partitionedBy()) {
      if (format == Format.HUDI && field.transform() instanceof Transform.Time time) {
        derived.add(time.grain().toString());
      }
    }
    return table.schema().fields().stream()
        .filter(field -> !derived.contains(field.name()))
        .toList();
  }

  private List<Column> columns() {
    List<Column> columns = new ArrayList<>();
    for (Field field : written(table.format(), stored)) {
      Optional<Column> found = Column.find(target.columns, field.name());
      if (found.isEmpty()) {
        at.report(
            Code.EXISTING_SCHEMA_CONFLICT,
            "columns",
            "The table has the column " + field + ", which the design lacks.",
            "Add it, here and in the source.");
        continue;
      }
      Column column = found.get();
      columns.add(column.named(field.name()));
      if (column.type().isPresent()
          && !(holds(field.type(), column.type().get()) && fits(field, column))) {
        column.report(
            at,
            Code.EXISTING_SCHEMA_CONFLICT,
            "is " + column.declaration() + ", but the table has " + field + ".",
            target.isStock(Format.HUDI) && field.type().isTimestamp()
                ? "Hudi's sink stores TIMESTAMP as timestamptz and TIMESTAMP_LTZ as timestamp; declare it so, or use connector: tarn."
                : "Declare it as the table has it; 'tarn design' drafts the columns from the table.");
      }
    }
    target.columns.stream()
        .filter(column -> Column.find(columns, column.name()).isEmpty())
        .forEach(
            column ->
                column.report(
                    at,
                    Code.EXISTING_SCHEMA_EVOLUTION_UNVERIFIED,
                    "is not one that can be written to the table, and the job adds none.",
                    "Add it first with 'tarn alter --add-column', or remove it here."));
    return columns;
  }

  /**
   * Hudi's sink writes the schema of its DDL over the table's, so it may not be stricter either.
   */
  private boolean fits(Field field, Column column) {
    return field.nullable() == column.nullable()
        || (field.nullable() && !target.isStock(Format.HUDI));
  }

  private boolean holds(DataType inTable, ColumnType declared) {
    DataType type = target.stored(declared.inTarn());
    if (target.isStock(Format.HUDI) && type.isTimestamp()) {
      return inTable.isTimestamp() && !inTable.equals(type);
    }
    boolean widened = declared.kind() == Kind.TINYINT || declared.kind() == Kind.SMALLINT;
    return inTable.equals(
        widened && table.format() != Format.DELTA ? DataType.Primitive.INT : type);
  }

  /** Only Hudi fixes a key and an ordering for good; the others can be given one for an upsert. */
  private void key() {
    boolean free = table.format() != Format.HUDI && target.is(Target.Writes.UPSERT);
    List<String> key = Keys.names(target.key);
    boolean same =
        target.isStock(Format.HUDI)
            ? Keys.folded(key).equals(Keys.folded(stored.key()))
            : Keys.same(key, stored.key());
    if (!same && !(free && stored.key().isEmpty())) {
      conflict(
          "key",
          stored.key().isEmpty() ? "has no key" : "has the key " + Names.join(stored.key()),
          stored.key().isEmpty() ? "no key" : "key: " + Yaml.list(stored.key()));
    }
    Optional<String> time = target.eventTime.map(Column::name).map(Names::fold);
    if (!time.equals(stored.eventTime().map(Names::fold))
        && (stored.eventTime().isEmpty()
            ? !free
            : time.isPresent() || target.is(Target.Writes.UPSERT))) {
      String field = target.is(Target.Writes.UPSERT) ? "ordering" : "event_time";
      conflict(
          field,
          stored
              .eventTime()
              .map(name -> "orders rows by " + Names.quote(name))
              .orElse("orders rows by no column"),
          stored
              .eventTime()
              .map(name -> field + ": " + Yaml.list(List.of(name)))
              .orElse("no " + field));
    }
  }

  private void layout() {
    if (!comparable(target.layout).equals(comparable(stored.layout()))) {
      List<String> lines = Layouts.lines(stored.layout());
      String field =
          Stream.concat(Layouts.lists(target.layout).keySet().stream(), Stream.of("bucket_index"))
              .filter(at::has)
              .findFirst()
              .orElse("lifecycle");
      conflict(
          field, "has another layout", lines.isEmpty() ? "no layout" : String.join(" and ", lines));
    }
    if (target.fileSize.isPresent()
        && !target.isStock(Format.HUDI)
        && !target.fileSize.get().equals(stored.fileSize())) {
      conflict("target_file_size", "aims at files of " + stored.fileSize(), "that size or none");
    }
  }

  private static String comparable(Layout layout) {
    return Names.fold(
        List.of(
                layout.partitions(),
                layout.clusteredBy(),
                layout.zorderBy(),
                layout.sortOrder(),
                layout.bucketIndex())
            .toString());
  }

  private void writability() {
    try {
      table.requireLoadable(
          target.is(Target.Writes.UPSERT) ? LoadOptions.Mode.UPSERT : LoadOptions.Mode.APPEND);
    } catch (TarnException e) {
      if (e.code() != ErrorCode.UNSUPPORTED) {
        throw e;
      }
      at.report(
          Code.EXISTING_TABLE_PROPERTY_UNVERIFIED,
          target.placeField(),
          String.valueOf(e.getMessage()).replaceFirst(" Nothing was changed.*", ""),
          "Write to a new table, or with the engine that made this one.");
    }
  }

  private void conflict(String field, String fact, String fix) {
    at.report(
        Code.EXISTING_TABLE_PROPERTY_CONFLICT,
        field,
        "The table " + fact + ".",
        "Write " + fix + ", or write to a new table.");
  }
}
