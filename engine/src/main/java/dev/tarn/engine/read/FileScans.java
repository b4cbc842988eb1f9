package dev.tarn.engine.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Scan;
import dev.tarn.engine.sql.Sql;
import dev.tarn.format.DataFile;
import dev.tarn.format.FileShape.Trait;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.Transform;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads some of a table's columns from files, whatever names and ids they are stored under. */
final class FileScans {
  private final Database database;
  private final Snapshot snapshot;
  private final Schema schema;
  private final Map<Integer, String> defaults = new HashMap<>();
  private final Map<Scan.File, Lookup> known = new HashMap<>();

  /** How the fields are found in a file. */
  private record Lookup(
      List<Field> fields, boolean byId, boolean nested, Map<String, Drift> drifts) {}

  FileScans(Database database, Snapshot snapshot, Schema schema) {
    this.database = database;
    this.snapshot = snapshot;
    this.schema = schema;
    Map<ColumnPath, Value> values = snapshot.initialDefaults();
    if (!values.isEmpty()) {
      noteDefaults(ColumnPath.of(), snapshot.definition().schema().fields(), values);
    }
  }

  private void noteDefaults(ColumnPath parent, List<Field> fields, Map<ColumnPath, Value> values) {
    for (Field field : fields) {
      ColumnPath path = parent.child(field.name());
      if (values.containsKey(path)) {
        defaults.put(
            field.id(), "CAST(" + Sql.literal(values.get(path), field.type()) + " AS VARCHAR)");
      }
      noteDefaults(path, field.type().children(), values);
    }
  }

  static Scan.File stored(Database database, DataFile file) {
    return database.tableFile(file.location(), file.rows(), file.bytes());
  }

  /** Scans that read data files in their order, each from the stored file at its position. */
  List<Scan> of(List<DataFile> files, List<Scan.File> stored) {
    return of(files, stored, Collections.nCopies(stored.size(), Rebase.NONE));
  }

  List<Scan> of(List<DataFile> files, List<Scan.File> stored, List<Rebase> rebases) {
    List<Lookup> lookups = lookups(stored);
    List<Scan> scans = new ArrayList<>();
    int from = 0;
    for (int to = 1; to <= stored.size(); to++) {
      if (to == stored.size()
          || !lookups.get(to).equals(lookups.get(from))
          || !rebases.get(to).equals(rebases.get(from))) {
        scans.add(
            scan(
                lookups.get(from),
                rebases.get(from),
                files.isEmpty() ? files : files.subList(from, to),
                stored.subList(from, to)));
        from = to;
      }
    }
    return scans;
  }

  /** Scans of files that hold their own value for every column. */
  List<Scan> ofDeletes(List<Scan.File> stored) {
    return of(List.of(), stored);
  }

  /** Looks at each footer once at most. */
  private List<Lookup> lookups(List<Scan.File> files) {
    List<Scan.File> fresh = files.stream().filter(file -> !known.containsKey(file)).toList();
    boolean byId = snapshot.shape().has(Trait.MATCHES_BY_ID);
    // DuckDB would read a file without ids as nulls.
    Map<Integer, FileColumns> bare =
        byId && !fresh.isEmpty() ? FileColumns.withoutIds(database, fresh) : Map.of();
    Map<Integer, List<String>> mapping = bare.isEmpty() ? Map.of() : snapshot.nameMapping();
    Map<Integer, Map<String, Drift>> drifts = byId || fresh.isEmpty() ? Map.of() : drifts(fresh);
    for (int i = 0; i < fresh.size(); i++) {
      FileColumns columns = bare.get(i);
      Lookup usual = new Lookup(schema.fields(), byId, byId, drifts.getOrDefault(i, Map.of()));
      known.put(fresh.get(i), columns == null ? usual : byName(fresh.get(i), columns, mapping));
    }
    return files.stream().map(file -> requireNonNull(known.get(file))).toList();
  }

  /** By position and column name. */
  private Map<Integer, Map<String, Drift>> drifts(List<Scan.File> files) {
    boolean asText = snapshot.shape().has(Trait.CONVERTS_FLOATS_AS_TEXT);
    Map<Integer, Map<String, Drift>> drifts = new HashMap<>();
    if (asText || schema.fields().stream().anyMatch(field -> Drift.hasStructList(field.type()))) {
      FileColumns.ifAny(database, files, "bool_or(" + Drift.suspects(schema.fields(), asText) + ")")
          .forEach((file, columns) -> drifts.put(file, driftsIn(columns, asText)));
    }
    return drifts;
  }

  private Map<String, Drift> driftsIn(FileColumns columns, boolean asText) {
    Map<String, Drift> drifts = new HashMap<>();
    for (Field field : schema.fields()) {
      columns
          .child(field.storedName())
          .flatMap(stored -> Drift.of(stored, TableScans.storedType(field.type()), asText))
          .ifPresent(drift -> drifts.put(field.name(), drift));
    }
    return drifts;
  }

  private Lookup byName(Scan.File file, FileColumns columns, Map<Integer, List<String>> mapping) {
    Map<Integer, List<String>> names =
        mapping.isEmpty() ? columns.byPosition(snapshot.definition().schema()) : mapping;
    if (names.isEmpty()) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          database.nameOf(file)
              + " has no field ids, and the table has no name mapping to find its columns by. Have the engine that added the file rewrite it or, on Iceberg, set schema.name-mapping.default.");
    }
    return new Lookup(columns.locate(schema.fields(), names), false, true, Map.of());
  }

  private Scan scan(Lookup lookup, Rebase rebase, List<DataFile> files, List<Scan.File> stored) {
    List<String> definitions = new ArrayList<>();
    List<Scan.Column> columns = new ArrayList<>();
    for (Field field : lookup.fields()) {
      if (TableScans.isOmitted(snapshot, field)) {
        columns.add(new Scan.Column(field.name(), partitionValue(field, files)));
        continue;
      }
      // Positional names keep users' columns from hiding DuckDB's file_index and file_row_number.
      String alias = "c" + definitions.size();
      DataType storedType = TableScans.storedType(field.type());
      Drift drift = lookup.drifts().get(field.name());
      String read = drift == null ? alias : drift.apply(alias);
      String value = Reshape.sql(rebase.apply(read, storedType), storedType, field.type());
      if (snapshot.shape().has(Trait.MATCHES_BY_ID)
          && files.stream().anyMatch(file -> identity(field, file).isPresent())) {
        // Files that were taken over from Hive leave out their partition columns.
        value =
            "CASE WHEN "
                + Sql.pickNumber(
                    files.stream().map(file -> identity(field, file).isPresent() ? 1 : 0).toList(),
                    "file_index")
                + " = 1 THEN "
                + partitionValue(field, files)
                + " ELSE "
                + value
                + " END";
      } else if (TableScans.isEmptyNull(snapshot, field)) {
        // Other readers take a partition value from the folder, where the empty text is null.
        value = "nullif(" + value + ", '')";
      }
      definitions.add(
          definition(
              lookup,
              drift == null ? field : field.withType(drift.held()),
              field.storedName(),
              alias));
      columns.add(new Scan.Column(field.name(), value));
    }
    return new Scan(
        stored, List.of("schema = MAP {" + String.join(", ", definitions) + "}"), columns);
  }

  private String definition(Lookup lookup, Field field, String storedName, String name) {
    String children = "";
    if (lookup.nested()) {
      // Without its own map, a nested field is matched by name, and reads wrongly after a rename.
      children =
          ", children: "
              + (field.type().children().isEmpty()
                  ? "NULL"
                  : field.type().children().stream()
                      .map(
                          child ->
                              definition(
                                  lookup,
                                  child,
                                  field.type() instanceof DataType.ListOf
                                      ? "list"
                                      : child.storedName(),
                                  child.storedName()))
                      .collect(joining(", ", "MAP {", "}")));
    }
    return "%s: {name: %s, type: %s, default_value: %s%s}"
        .formatted(
            lookup.byId() ? Integer.toString(field.id()) : Sql.text(storedName),
            Sql.text(name),
            Sql.text(Sql.type(TableScans.storedType(field.type()))),
            defaults.getOrDefault(field.id(), "NULL"),
            children);
  }

  private static Optional<Partition.Entry> identity(Field field, DataFile file) {
    return file.partition().entries().stream()
        .filter(entry -> entry.field().transform() instanceof Transform.Identity)
        .filter(entry -> entry.field().column().equals(field.name()))
        .findFirst();
  }

  private static String partitionValue(Field field, List<DataFile> files) {
    Map<String, Integer> literals = new LinkedHashMap<>();
    List<Integer> choices = new ArrayList<>();
    for (DataFile file : files) {
      Value value = identity(field, file).map(Partition.Entry::value).orElse(null);
      choices.add(
          literals.computeIfAbsent(Sql.literal(value, field.type()), unseen -> literals.size()));
    }
    return Sql.pick(List.copyOf(literals.keySet()), Sql.pickNumber(choices, "file_index"));
  }
}
