package dev.tarn.engine.read;

import static java.util.stream.Collectors.joining;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Scan;
import dev.tarn.engine.sql.Sql;
import dev.tarn.format.DataFile;
import dev.tarn.format.FileShape;
import dev.tarn.format.FileShape.Trait;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.PartitionField;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reads a snapshot's files as the table's columns, whatever names and ids they are stored under.
 */
public final class TableScans {
  private final Database database;
  private final Snapshot snapshot;
  private final Snapshot owner;
  private final FileShape shape;
  private final Map<Location, Scan.File> merged = new ConcurrentHashMap<>();

  public TableScans(Database database, Snapshot snapshot) {
    this(database, snapshot, snapshot);
  }

  /** Reads the files of one snapshot under the columns of another. */
  public TableScans(Database database, Snapshot snapshot, Snapshot owner) {
    this.owner = owner;
    this.database = database;
    this.snapshot = snapshot;
    this.shape = snapshot.shape();
  }

  /** The live rows of files, in their order, with the format's meta columns last. */
  public Source read(List<DataFile> files) {
    List<String> definitions = new ArrayList<>();
    List<Scan.Column> columns = new ArrayList<>();
    List<Field> meta =
        shape.metaColumns().stream()
            .map(name -> Field.of(name, DataType.Primitive.STRING))
            .toList();
    for (Field field : snapshot.definition().schema().plus(meta).fields()) {
      if (isOmitted(snapshot, field)) {
        columns.add(new Scan.Column(field.name(), partitionValue(field, files)));
      } else {
        // Positional names keep users' columns from hiding DuckDB's file_index and file_row_number.
        String alias = "c" + definitions.size();
        definitions.add(definition(field, alias));
        String value = Reshape.sql(alias, storedType(field.type()), field.type());
        // Other readers take a partition value from the folder, where the empty text is null.
        columns.add(
            new Scan.Column(
                field.name(), isEmptyNull(snapshot, field) ? "nullif(" + value + ", '')" : value));
      }
    }
    List<Scan.File> stored = files.stream().map(this::liveRowsOf).toList();
    return Source.of(
        List.of(
            new Scan(
                stored, List.of("schema = MAP {" + String.join(", ", definitions) + "}"), columns)),
        snapshot.definition().schema().plus(meta));
  }

  /** Whether a column is kept in the table's metadata instead of its files. */
  public static boolean isOmitted(Snapshot snapshot, Field field) {
    return snapshot.shape().has(Trait.OMITS_PARTITION_COLUMNS)
        && snapshot.partitionFields().contains(PartitionField.identity(field.name()));
  }

  /** Whether the table keeps the empty text in a column as null. */
  public static boolean isEmptyNull(Snapshot snapshot, Field field) {
    return snapshot.shape().has(Trait.EMPTY_PARTITION_IS_NULL)
        && field.type() == DataType.Primitive.STRING
        && snapshot.partitionFields().contains(PartitionField.identity(field.name()));
  }

  private Scan.File liveRowsOf(DataFile file) {
    if (file.pending().isEmpty()) {
      return new Scan.File(file.location(), file.rows(), file.bytes());
    }
    return merged.computeIfAbsent(
        file.location(),
        unmerged -> {
          Path path = database.newScratchPath(".parquet");
          if (!owner.merge(file, path)) {
            throw new TarnException(
                ErrorCode.UNSUPPORTED,
                file.location() + " has row-level deletes, which Tarn cannot apply.");
          }
          return database.describeFile(path);
        });
  }

  private String definition(Field field, String name) {
    String key =
        shape.has(Trait.MATCHES_BY_ID)
            ? Integer.toString(field.id())
            : Sql.text(field.storedName());
    String children = "";
    if (shape.has(Trait.MATCHES_BY_ID)) {
      // Without its own map, a nested field is matched by name, and reads wrongly after a rename.
      children =
          ", children: "
              + (field.type().children().isEmpty()
                  ? "NULL"
                  : field.type().children().stream()
                      .map(child -> definition(child, child.storedName()))
                      .collect(joining(", ", "MAP {", "}")));
    }
    return key
        + ": {name: "
        + Sql.text(name)
        + ", type: "
        + Sql.text(Sql.type(storedType(field.type())))
        + ", default_value: NULL"
        + children
        + "}";
  }

  /** A type with its fields under their stored names. */
  public static DataType storedType(DataType type) {
    return type.withChildren(
        type.children().stream()
            .map(child -> child.withType(storedType(child.type())).renamed(child.storedName()))
            .toList());
  }

  private static String partitionValue(Field field, List<DataFile> files) {
    Map<String, Integer> literals = new LinkedHashMap<>();
    List<Integer> choices = new ArrayList<>();
    for (DataFile file : files) {
      Partition.Entry entry =
          file.partition().entries().stream()
              .filter(candidate -> candidate.field().column().equals(field.name()))
              .findFirst()
              .orElseThrow();
      choices.add(
          literals.computeIfAbsent(
              Sql.literal(entry.value(), field.type()), unseen -> literals.size()));
    }
    return Sql.pick(List.copyOf(literals.keySet()), Sql.pickNumber(choices, "file_index"));
  }
}
