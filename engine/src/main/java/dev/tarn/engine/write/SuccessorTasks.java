package dev.tarn.engine.write;

import dev.tarn.engine.read.Source;
import dev.tarn.engine.read.TableScans;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.engine.write.Successor.Edited;
import dev.tarn.engine.write.WriteTask.Target;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.Ordering;
import dev.tarn.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Makes the tasks that write {@link Successor}s. Small files share a task, as planning a statement
 * takes longer than writing a few thousand rows.
 */
final class SuccessorTasks {
  private static final int MAX_FILES_IN_TASK = 256;

  private final Database database;
  private final Snapshot snapshot;
  private final TableScans scans;
  private final TableWriter writer;
  private final StoredRows stored;
  private final Ordering ordering;

  SuccessorTasks(Database database, Snapshot snapshot, TableScans scans, TableWriter writer) {
    this.database = database;
    this.snapshot = snapshot;
    this.scans = scans;
    this.writer = writer;
    this.stored = writer.stored();
    this.ordering = Job.effective(snapshot.definition().layout().ordering());
  }

  /** Takes edited files in the order of their numbers. */
  List<WriteTask> of(List<Successor> successors) {
    List<WriteTask> tasks = new ArrayList<>();
    List<Successor> small = new ArrayList<>();
    double filled = 0;
    for (Successor next : successors) {
      List<Long> starts = groupStarts(next);
      double share = shareOfTask(next);
      // A routed target without rows would get no file.
      if (share > 0.25 || starts.size() > 1 || next.added().isPresent() || next.expected() == 0) {
        tasks.add(alone(next, starts));
        continue;
      }
      if (filled + share > 1) {
        tasks.add(together(small));
        small = new ArrayList<>();
        filled = 0;
      }
      small.add(next);
      filled += share;
    }
    if (!small.isEmpty()) {
      tasks.add(together(small));
    }
    return tasks;
  }

  /** A shared task holds a row group's worth of rows, and all its remote files, at once. */
  private double shareOfTask(Successor next) {
    double room = database.scratchLimit().bytes() / (4.0 * database.resources().threads());
    return Math.max(
        1.0 / MAX_FILES_IN_TASK,
        Math.max(next.rows().span() / (double) groupRows(next.rows()), next.rows().bytes() / room));
  }

  private WriteTask alone(Successor next, List<Long> starts) {
    List<Target> target = List.of(target(next, 0, starts.size()));
    boolean routed = starts.size() > 1;
    String query = edit(next.rows().schema(), next.rows().sql(), next.edited(), "");
    if (next.added().isPresent()) {
      query = "(%s) UNION ALL BY NAME (%s)".formatted(query, next.added().get());
    }
    if (routed) {
      List<Integer> cells = IntStream.range(0, starts.size()).boxed().toList();
      query =
          "SELECT *, %s AS %s FROM (%s)"
              .formatted(
                  Sql.search(cells, Source.ROW, starts::get, String::valueOf),
                  WriteTask.CELL,
                  query);
    }
    long groupRows = groupRows(next.rows());
    return new WriteTask(
        stored.sorted(stored.query(query, StoredRows.Origin.TABLE, target, routed), ordering),
        stored.options(ordering instanceof Ordering.Clustered ? 2 * groupRows : groupRows),
        routed,
        target,
        next.expected());
  }

  /** Each file is one cell. */
  private WriteTask together(List<Successor> files) {
    if (files.size() == 1) {
      return alone(files.get(0), List.of(files.get(0).firstRow()));
    }
    List<Target> targets = new ArrayList<>();
    List<Long> shifts = new ArrayList<>();
    long span = 0;
    for (Successor next : files) {
      targets.add(target(next, targets.size(), targets.size() + 1));
      shifts.add(next.firstRow() - span);
      span += next.rows().span();
    }
    Source rows = scans.read(files.stream().map(Successor::file).toList());
    String query =
        edit(
            rows.schema(),
            "SELECT * REPLACE (%1$s + %2$s AS %1$s) FROM (%3$s)"
                .formatted(Source.ROW, Sql.pickNumber(shifts, Source.FILE), rows.sql()),
            files.stream().flatMap(next -> next.edited().stream()).reduce(Edited::through),
            ", o." + Source.FILE + " AS " + WriteTask.CELL);
    return new WriteTask(
        stored.query(query, StoredRows.Origin.TABLE, targets, true),
        stored.routedOptions(groupRows(rows), rows.rows() / files.size(), ordering),
        true,
        targets,
        files.stream().mapToLong(Successor::expected).sum());
  }

  private Target target(Successor next, int firstCell, int endCell) {
    return new Target(writer.successorOf(next.file()), next.file().partition(), firstCell, endCell);
  }

  private long groupRows(Source rows) {
    return writer.guess(rows).groupRows(database.resources());
  }

  /** A clustered file's row groups are boxes, so its successor keeps their borders. */
  private List<Long> groupStarts(Successor next) {
    List<Long> starts = new ArrayList<>();
    if (ordering instanceof Ordering.Clustered && next.expected() > 0) {
      long start = next.firstRow();
      for (var group : database.withFile(next.rows().files().get(0), Footer::read).rowGroups()) {
        starts.add(start);
        start += group.getNum_rows();
      }
    }
    return starts.isEmpty() ? List.of(next.firstRow()) : starts;
  }

  /** A query for the rows as the edits leave them, with their numbers and any more columns. */
  private String edit(Schema schema, String rows, Optional<Edited> edited, String more) {
    List<String> columns = new ArrayList<>();
    String untouched = "e." + Edits.AT + " IS NULL";
    boolean replaces = edited.filter(Edited::replaces).isPresent();
    for (String column : schema.names()) {
      String name = Sql.name(column);
      // A replaced row's meta columns become null, which marks it as new; only its id stays.
      String replacement =
          snapshot.definition().schema().find(column).isEmpty() ? "NULL" : "e." + name;
      columns.add(
          (replaces && !column.equals(TableScans.ROW_ID)
                  ? "CASE WHEN " + untouched + " THEN o." + name + " ELSE " + replacement + " END"
                  : "o." + name)
              + " AS "
              + name);
    }
    return "SELECT %s, o.%s%s FROM (%s) o"
            .formatted(String.join(", ", columns), Source.ROW, more, rows)
        + edited
            .map(
                edits ->
                    " LEFT JOIN (%s) e ON o.%s = e.%s WHERE %s OR e.%s"
                        .formatted(edits.sql(), Source.ROW, Edits.AT, untouched, Edits.REPLACES))
            .orElse("");
  }
}
