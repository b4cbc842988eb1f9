package dev.tarn.engine.write;

import dev.tarn.engine.read.Source;
import dev.tarn.format.DataFile;
import java.util.Optional;

/**
 * The next version of one data file.
 *
 * @param rows the file's live rows, numbered as the edits expect
 * @param edited its {@link Edits}, if it has any
 * @param added a query for rows that join it, if any do
 * @param expected the number of rows that it must end up with
 */
record Successor(
    DataFile file,
    Source rows,
    long firstRow,
    Optional<Edited> edited,
    Optional<String> added,
    long expected) {

  /** The edits in a table whose {@link Source#FILE} is from {@code first} to {@code last}. */
  record Edited(String table, int first, int last, boolean replaces) {
    Edited through(Edited later) {
      return new Edited(table, first, later.last, replaces || later.replaces);
    }

    String sql() {
      return "FROM %s WHERE %s BETWEEN %d AND %d".formatted(table, Source.FILE, first, last);
    }
  }

  static Successor unchanged(DataFile file, Source rows) {
    return new Successor(file, rows, 0, Optional.empty(), Optional.empty(), rows.rows());
  }

  Successor plus(String query, long count) {
    return new Successor(file, rows, firstRow, edited, Optional.of(query), expected + count);
  }
}
