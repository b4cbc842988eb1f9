package dev.tarn.engine.write;

import dev.tarn.core.Location;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.read.TableScans;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.engine.write.WriteTask.Target;
import dev.tarn.format.DataFile;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The next version of one data file.
 *
 * @param rows the file's live rows, numbered as the edits expect
 * @param edits a query for this file's {@link Edits}, if it has any
 * @param added a query for rows that join it, if any do
 * @param expected the number of rows that it must end up with
 */
record Successor(
    DataFile file,
    Source rows,
    long firstRow,
    Optional<String> edits,
    boolean replaces,
    Optional<String> added,
    long expected) {

  WriteTask task(Database database, Snapshot snapshot, TableWriter writer) {
    StoredRows stored = writer.stored();
    Location location = writer.successorOf(file);
    long groupRows = writer.guess(rows).groupRows(database.resources());
    Ordering ordering = Job.effective(snapshot.definition().layout().ordering());
    List<Long> starts =
        ordering instanceof Ordering.Clustered && expected > 0
            ? groupStarts(database)
            : List.of(firstRow);
    List<Target> target = List.of(new Target(location, file.partition(), 0, starts.size()));
    boolean routed = starts.size() > 1;
    String query = query(snapshot);
    if (routed) {
      query =
          "SELECT *, "
              + Sql.search(
                  IntStream.range(0, starts.size()).boxed().toList(),
                  Source.ROW,
                  starts::get,
                  String::valueOf)
              + " AS "
              + WriteTask.CELL
              + " FROM ("
              + query
              + ")";
    }
    query = stored.query(query, StoredRows.Origin.TABLE, target, routed);
    return new WriteTask(
        stored.sorted(query, ordering),
        stored.options(ordering instanceof Ordering.Clustered ? 2 * groupRows : groupRows),
        routed,
        target,
        expected);
  }

  /** A clustered file's row groups are boxes, so its successor keeps their borders. */
  private List<Long> groupStarts(Database database) {
    List<Long> starts = new ArrayList<>();
    long start = firstRow;
    for (var group : database.withFile(rows.files().get(0), Footer::read).rowGroups()) {
      starts.add(start);
      start += group.getNum_rows();
    }
    return starts.isEmpty() ? List.of(firstRow) : starts;
  }

  private String query(Snapshot snapshot) {
    List<String> columns = new ArrayList<>();
    String untouched = "e." + Edits.AT + " IS NULL";
    for (String column : rows.schema().names()) {
      String name = Sql.name(column);
      // A replaced row's meta columns become null, which marks it as new; only its id stays.
      String replacement =
          snapshot.definition().schema().find(column).isEmpty() ? "NULL" : "e." + name;
      boolean changes = replaces && edits.isPresent() && !column.equals(TableScans.ROW_ID);
      columns.add(
          (changes
                  ? "CASE WHEN " + untouched + " THEN o." + name + " ELSE " + replacement + " END"
                  : "o." + name)
              + " AS "
              + name);
    }
    String query =
        "SELECT "
            + String.join(", ", columns)
            + ", o."
            + Source.ROW
            + " FROM ("
            + rows.sql()
            + ") o"
            + edits
                .map(
                    sql ->
                        " LEFT JOIN ("
                            + sql
                            + ") e ON o."
                            + Source.ROW
                            + " = e."
                            + Edits.AT
                            + " WHERE "
                            + untouched
                            + " OR e."
                            + Edits.REPLACES)
                .orElse("");
    return added.map(sql -> "(" + query + ") UNION ALL BY NAME (" + sql + ")").orElse(query);
  }
}
