package dev.tarn.engine.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.core.Location;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Parallel;
import dev.tarn.engine.sql.Scan;
import dev.tarn.engine.sql.Sql;
import dev.tarn.format.DataFile;
import dev.tarn.format.FileFacts;
import dev.tarn.format.FileShape.Trait;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.PartitionField;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** Reads the live rows of a snapshot's files as the table's columns. */
public final class TableScans {
  /** In a table with {@link Lineage}, the column that gives a row's id. */
  public static final String ROW_ID = "__tarn_row_id";

  /** In such a table, the column that gives the version that last changed a row. */
  public static final String ROW_VERSION = "__tarn_row_version";

  private final Database database;
  private final Snapshot snapshot;
  private final Snapshot owner;
  private final Map<Location, Live> known = new HashMap<>();

  /** Where a data file's live rows are. */
  private record Live(Scan.File stored, BitSet deleted, FileFacts facts) {}

  public TableScans(Database database, Snapshot snapshot) {
    this(database, snapshot, snapshot);
  }

  /** Reads the files of one snapshot under the columns of another. */
  public TableScans(Database database, Snapshot snapshot, Snapshot owner) {
    this.owner = owner;
    this.database = database;
    this.snapshot = snapshot;
  }

  /** The live rows of files, in their order, with the format's meta and lineage columns last. */
  public Source read(List<DataFile> files) {
    resolve(files.stream().filter(file -> !known.containsKey(file.location())).toList());
    List<Live> live =
        files.stream().map(file -> requireNonNull(known.get(file.location()))).toList();
    Schema schema =
        snapshot
            .definition()
            .schema()
            .plus(
                snapshot.shape().metaColumns().stream()
                    .map(name -> Field.of(name, DataType.Primitive.STRING))
                    .toList())
            .plus(lineageFields(snapshot));
    List<Scan> scans = new ArrayList<>();
    List<Mask> masks = new ArrayList<>();
    int from = 0;
    for (Scan scan :
        new FileScans(database, snapshot, schema)
            .of(files, live.stream().map(Live::stored).toList())) {
      List<Live> own = live.subList(from, from + scan.files().size());
      scans.add(
          new Scan(
              scan.files(),
              scan.options(),
              scan.columns().stream().map(column -> inherited(column, own)).toList()));
      masks.add(Mask.of(database, scan.files(), own.stream().map(Live::deleted).toList()));
      from += own.size();
    }
    return Source.of(scans, masks, schema);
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

  private void resolve(List<DataFile> files) {
    List<DataFile> pending = files.stream().filter(file -> !file.pending().isEmpty()).toList();
    List<Optional<Scan.File>> merged =
        Parallel.map(pending, database.resources().threads(), this::merge);
    Iterator<Optional<Scan.File>> next = merged.iterator();
    List<DataFile> special = new ArrayList<>();
    for (DataFile file : files) {
      Optional<Scan.File> own = file.pending().isEmpty() ? Optional.empty() : next.next();
      if (own.isEmpty() && (!file.pending().isEmpty() || owner.lineage().isPresent())) {
        special.add(file);
      }
      FileFacts none = FileFacts.none();
      known.put(
          file.location(),
          new Live(own.orElseGet(() -> FileScans.stored(database, file)), none.deleted(), none));
    }
    if (!special.isEmpty()) {
      List<FileFacts> facts = owner.factsOf(special);
      List<BitSet> deleted = Deletions.of(database, owner, special, facts);
      for (int i = 0; i < special.size(); i++) {
        known.put(
            special.get(i).location(),
            new Live(FileScans.stored(database, special.get(i)), deleted.get(i), facts.get(i)));
      }
    }
  }

  private Optional<Scan.File> merge(DataFile file) {
    Path path = database.newScratchPath(".parquet");
    return owner.merge(file, path) ? Optional.of(database.describeFile(path)) : Optional.empty();
  }

  /** A row that stores no id or version takes them from its file. */
  private static Scan.Column inherited(Scan.Column column, List<Live> files) {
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
