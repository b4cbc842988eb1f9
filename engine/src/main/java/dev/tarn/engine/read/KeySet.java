package dev.tarn.engine.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.filter.Comparison;
import dev.tarn.filter.Filter;
import dev.tarn.filter.Pruner;
import dev.tarn.format.DataFile;
import dev.tarn.format.Snapshot;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.util.List;
import java.util.Optional;

/** The keys of some rows, and where in a table they may be. */
public final class KeySet {
  /**
   * Up to this many values of a column prune one by one, as buckets need; more prune as a range.
   */
  private static final int MAX_LISTED = 256;

  private final Database database;
  private final String rows;
  private final List<Field> key;
  private final String columns;

  /** Takes a query that gives at least the key columns. */
  public KeySet(Database database, String rows, List<Field> key) {
    this.database = database;
    this.rows = rows;
    this.key = key;
    this.columns = Sql.names(key.stream().map(Field::name).toList());
  }

  /** The files that may hold one of the keys. */
  public List<DataFile> candidates(Schema schema, List<DataFile> files) {
    return files.isEmpty()
        ? files
        : new Pruner(schema)
            .matching(new Filter.And(key.stream().map(this::filter).toList()), files);
  }

  private Filter filter(Field field) {
    String name = Sql.name(field.name());
    DataType type = field.type();
    ColumnPath path = ColumnPath.of(field.name());
    String from = " FROM (" + rows + ") WHERE " + name + " IS NOT NULL";
    String summary =
        "SELECT "
            + Sql.readable("min(" + name + ")", type)
            + ", "
            + Sql.readable("max(" + name + ")", type)
            + ", approx_count_distinct("
            + name
            + ")"
            + from;
    return database
        .query(
            summary,
            row -> {
              Value min = Sql.value(row, 1, type);
              Value max = Sql.value(row, 2, type);
              if (min == null || max == null) {
                return Filter.Constant.NONE;
              } else if (row.getLong(3) > MAX_LISTED) {
                return Filter.between(path, min, max);
              }
              return new Filter.Or(
                  database.query(
                      "SELECT DISTINCT " + Sql.readable(name, type) + from,
                      each ->
                          new Filter.Compare(
                              path, Comparison.EQUAL, requireNonNull(Sql.value(each, 1, type)))));
            })
        .get(0);
  }

  /** A key that several of the rows have, in words. */
  public Optional<String> repeated() {
    return first("SELECT " + columns + " FROM (" + rows + ") GROUP BY ALL HAVING count(*) > 1");
  }

  /** A key that one of the files has too, in words. */
  public Optional<String> foundIn(Snapshot snapshot, List<DataFile> files) {
    List<DataFile> candidates = candidates(snapshot.definition().schema(), files);
    if (candidates.isEmpty()) {
      return Optional.empty();
    }
    String table = new TableScans(database, snapshot).read(candidates).sql();
    return first(
        "SELECT "
            + columns
            + " FROM ("
            + table
            + ") SEMI JOIN (SELECT "
            + columns
            + " FROM ("
            + rows
            + ")) USING ("
            + columns
            + ")");
  }

  private Optional<String> first(String keys) {
    String words =
        key.stream()
            .map(
                field ->
                    Sql.text(field.name() + " = ")
                        + " || CAST("
                        + Sql.name(field.name())
                        + " AS VARCHAR)")
            .collect(joining(", "));
    return database
        .query(
            "SELECT concat_ws(', ', " + words + ") FROM (" + keys + " LIMIT 1)",
            row -> row.getString(1))
        .stream()
        .findFirst();
  }
}
