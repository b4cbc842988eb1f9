package dev.tarn.engine.read;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.engine.read.Parts.Part;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Scan;
import dev.tarn.engine.sql.Sql;
import dev.tarn.format.DataFile;
import dev.tarn.format.FileShape.Trait;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.PartitionField;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Reads the live rows of a snapshot's files as the table's columns. */
public final class TableScans {
  /** In a table with row lineage, the column that gives a row's id. */
  public static final String ROW_ID = "__tarn_row_id";

  /** In such a table, the column that gives the version that last changed a row. */
  public static final String ROW_VERSION = "__tarn_row_version";

  private final Database database;
  private final Schema schema;
  private final Parts parts;
  private final FileScans fileScans;

  public TableScans(Database database, Snapshot snapshot) {
    this(database, snapshot, snapshot);
  }

  /** Reads the files of one snapshot under the columns of another. */
  public TableScans(Database database, Snapshot snapshot, Snapshot owner) {
    this.database = database;
    this.schema =
        snapshot
            .definition()
            .schema()
            .plus(
                snapshot.shape().metaColumns().stream()
                    .map(name -> Field.of(name, DataType.Primitive.STRING))
                    .toList())
            .plus(lineageFields(snapshot));
    this.parts = new Parts(database, owner);
    this.fileScans = new FileScans(database, snapshot, schema);
  }

  /** Works out the deletes and log files of files all at once, ahead of reading them in groups. */
  public void prepare(List<DataFile> files) {
    parts.of(files);
  }

  /** The file, if its stored values are all of its rows as they are read. */
  public Optional<Scan.File> verbatim(DataFile file) {
    return Optional.of(file)
        .filter(plain -> plain.pending().isEmpty() && schema.find(ROW_ID).isEmpty())
        .map(plain -> parts.of(List.of(plain)).get(0).get(0))
        .filter(part -> part.deleted().isEmpty() && part.rebase().equals(Rebase.NONE))
        .map(Part::stored);
  }

  /** Whether files give their rows in the same order every time, which a merge may not. */
  public boolean keepsOrder(List<DataFile> files) {
    return !parts.anyMerged(files);
  }

  /** The live rows of files, in their order, with the format's meta and lineage columns last. */
  public Source read(List<DataFile> files) {
    List<Part> all = new ArrayList<>();
    List<Integer> numbers = new ArrayList<>();
    int number = 0;
    for (List<Part> own : parts.of(files)) {
      all.addAll(own);
      numbers.addAll(Collections.nCopies(own.size(), number++));
    }
    List<Scan> scans = new ArrayList<>();
    List<Mask> masks = new ArrayList<>();
    int from = 0;
    for (Scan scan :
        fileScans.of(
            all.stream().map(Part::file).toList(),
            all.stream().map(Part::stored).toList(),
            all.stream().map(Part::rebase).toList())) {
      List<Part> own = all.subList(from, from + scan.files().size());
      scans.add(
          new Scan(
              scan.files(),
              scan.options(),
              scan.columns().stream().map(column -> inherited(column, own)).toList()));
      masks.add(Mask.of(database, scan.files(), own.stream().map(Part::deleted).toList()));
      from += own.size();
    }
    return Source.of(scans, masks, numbers, schema);
  }

  /** The table's lineage columns, named {@link #ROW_ID} and {@link #ROW_VERSION}. */
  public static List<Field> lineageFields(Snapshot snapshot) {
    BiFunction<String, Field, Field> named =
        (name, field) -> new Field(name, field.type(), true, field.storedName(), field.id());
    return snapshot
        .lineage()
        .map(
            lineage ->
                List.of(
                    named.apply(ROW_ID, lineage.rowId()),
                    named.apply(ROW_VERSION, lineage.version())))
        .orElse(List.of());
  }

  /** A row that stores no id or version takes them from its file. */
  private static Scan.Column inherited(Scan.Column column, List<Part> files) {
    boolean isId = column.name().equals(ROW_ID);
    if (!isId && !column.name().equals(ROW_VERSION)) {
      return column;
    }
    List<Long> values =
        files.stream()
            .map(
                file ->
                    requireNonNullElse(
                        isId ? file.facts().firstRowId() : file.facts().version(), -1L))
            .toList();
    return new Scan.Column(
        column.name(),
        "coalesce(%s, nullif(%s, -1)%s)"
            .formatted(
                column.sql(),
                Sql.pickNumber(values, "file_index"),
                isId ? " + file_row_number" : ""));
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

  /** A type with its fields under their stored names. */
  public static DataType storedType(DataType type) {
    return type.withChildren(
        type.children().stream()
            .map(child -> child.withType(storedType(child.type())).renamed(child.storedName()))
            .toList());
  }
}
