package dev.tarn.architect;

import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.core.ByteSize;
import dev.tarn.core.Format;
import dev.tarn.core.TarnException;
import dev.tarn.layout.Layout;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One table that a design writes. An empty part is optional, or has been reported. */
final class Target {
  static final List<String> FIELDS =
      List.of(
          "name",
          "location",
          "table",
          "format",
          "connector",
          "lifecycle",
          "table_type",
          "writes",
          "writers",
          "columns",
          "key",
          "generated_keys",
          "ordering",
          "event_time",
          "partition_key",
          "partitioned_by",
          "clustered_by",
          "zorder_by",
          "sort_order",
          "bucket_index",
          "target_file_size",
          "lock",
          "options");

  enum Connector {
    TARN,
    STOCK
  }

  enum Lifecycle {
    NEW,
    EXISTING
  }

  enum TableType {
    COPY_ON_WRITE,
    MERGE_ON_READ
  }

  enum Writes {
    APPEND,
    UPSERT
  }

  enum Writers {
    SINGLE,
    MULTIPLE
  }

  enum GeneratedKeys {
    ACCEPTED,
    DECLINED
  }

  final Section at;
  final String name;
  final Optional<String> location;
  final Optional<Name> table;
  final Optional<Format> format;
  final Optional<Connector> connector;
  final Optional<Lifecycle> lifecycle;
  final Optional<TableType> tableType;
  final Optional<Writes> writes;
  final Optional<Writers> writers;
  final Optional<GeneratedKeys> generatedKeys;
  final List<Column> columns;
  final List<Column> key;
  final List<Column> ordering;
  final Optional<Column> eventTime;
  final Layout layout;
  final Optional<ByteSize> fileSize;
  final Map<String, String> lock;

  Target(Section at, Addresses addresses) {
    this.at = at.allowing(FIELDS);
    name = Addresses.value(at, "name", "a name for the target table").orElse("");
    table =
        at.has("table")
            ? Addresses.value(at, "table", "the table's name")
                .flatMap(text -> catalogName(at, text))
            : Optional.empty();
    if (at.has("table")) {
      at.ignored("location", "the catalog knows where its table is");
    }
    location =
        at.has("table")
            ? Optional.empty()
            : addresses.path(
                at, "location", "the table's folder (or, as table, its name in the catalog)");
    format =
        at.answer("format", Format.class, Code.LOAD_BEARING_VALUE_REQUIRED, "which table format?");
    connector =
        at.answer(
            "connector",
            Connector.class,
            Code.LOAD_BEARING_VALUE_REQUIRED,
            "Tarn's Flink connector, or the format's own?");
    lifecycle =
        at.answer(
            "lifecycle",
            Lifecycle.class,
            Code.TABLE_LIFECYCLE_REQUIRED,
            "is the table there already?");
    tableType = at.choice("table_type", TableType.class);
    writes = writes(at);
    writers =
        at.answer(
            "writers",
            Writers.class,
            Code.WRITER_MODEL_UNRESOLVED,
            "does any other process commit to the table?");
    generatedKeys = at.choice("generated_keys", GeneratedKeys.class);
    columns = Column.read(at);
    key = Keys.read(at, columns);
    ordering = Keys.named(at, "ordering", columns, Code.MUTABLE_ORDERING_FIELD_INVALID);
    eventTime =
        Stream.concat(
                ordering.stream(),
                Keys.named(at, "event_time", columns, Code.MUTABLE_ORDERING_FIELD_INVALID).stream())
            .findFirst();
    layout = Layouts.read(at, columns);
    fileSize = at.parsed("target_file_size", "a size with its unit, such as 128MB", Target::size);
    lock = Locks.read(at);
  }

  private static Optional<Writes> writes(Section at) {
    if (at.says("writes", "(insert_)?overwrite.*|bulk_insert")) {
      at.report(
          Code.WRITE_PATH_UNSUPPORTED,
          "writes",
          "A stream has no end, so it can neither overwrite nor bulk insert.",
          "Write append or upsert, or use 'tarn load --mode overwrite'.");
      return Optional.empty();
    }
    return at.answer(
        "writes",
        Writes.class,
        Code.MUTABILITY_REQUIRED,
        "are rows added, or do they replace those with their key?");
  }

  private static Optional<Name> catalogName(Section at, String text) {
    try {
      return Optional.of(Name.parse(text, Level.TABLE));
    } catch (TarnException e) {
      at.invalid(
          "table",
          "table is not the name of a table in the catalog.",
          "Write schema.table or catalog.schema.table; a folder goes under location.");
      return Optional.empty();
    }
  }

  private static Optional<ByteSize> size(String text) {
    try {
      return Optional.of(ByteSize.parse(text));
    } catch (TarnException e) {
      return Optional.empty();
    }
  }

  boolean is(Enum<?> choice) {
    return Stream.of(format, connector, lifecycle, tableType, writes, writers, generatedKeys)
        .anyMatch(made -> made.equals(Optional.of(choice)));
  }

  boolean isStock(Format wanted) {
    return is(Connector.STOCK) && is(wanted);
  }

  /** Whether each of the column's values gets a partition. */
  boolean partitionsBy(String column) {
    return layout.partitions().stream()
        .anyMatch(field -> field.isIdentity() && field.column().equalsIgnoreCase(column));
  }

  /** The columns that partitions are made from. */
  List<Column> partitionColumns() {
    return layout.partitions().stream()
        .flatMap(field -> Column.find(columns, field.column()).stream())
        .distinct()
        .toList();
  }

  String partitionField() {
    return at.has("partition_key") ? "partition_key" : "partitioned_by";
  }

  String placeField() {
    return at.has("table") ? "table" : "location";
  }

  /** Only Iceberg keeps the length of a BINARY(n). */
  DataType stored(DataType type) {
    return type instanceof DataType.Fixed && !is(Format.ICEBERG) ? DataType.Primitive.BINARY : type;
  }

  TableDefinition definition() {
    return new TableDefinition(
        new Schema(
            columns.stream()
                .map(Column::field)
                .map(field -> field.withType(stored(field.type())))
                .toList()),
        layout,
        Keys.names(key),
        eventTime.map(Column::name),
        fileSize,
        is(Format.HUDI) && is(TableType.MERGE_ON_READ)
            ? Map.of(ExistingHudi.TABLE_TYPE, TableType.MERGE_ON_READ.name())
            : Map.of());
  }
}
