package dev.tarn.engine.read;

import dev.tarn.engine.sql.Database;
import java.util.BitSet;
import java.util.List;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;

/**
 * The rows that a scan's files hold and their table has deleted.
 *
 * @param deleted for each file, positions from 0; no entries when nothing is deleted
 * @param isLive a condition on the scan's rows
 */
record Mask(List<BitSet> deleted, String isLive) {
  static final Mask NONE = new Mask(List.of(), "true");
  private static final BitSet EMPTY = new BitSet();

  /** Filters by a function, since a join would lose the order of the rows. */
  static Mask of(Database database, List<BitSet> deleted) {
    if (deleted.stream().allMatch(BitSet::isEmpty)) {
      return NONE;
    }
    String name = database.newName("live");
    database.with(
        connection -> {
          try (var function = DuckDBFunctions.scalarFunction()) {
            return function
                .withName(name)
                .withParameter(DuckDBColumnType.INTEGER)
                .withParameter(DuckDBColumnType.INTEGER)
                .withReturnType(DuckDBColumnType.BOOLEAN)
                .withVectorizedFunction(
                    (input, output) -> {
                      DuckDBReadableVector files = input.vector(0);
                      DuckDBReadableVector positions = input.vector(1);
                      for (long row = 0, rows = input.rowCount(); row < rows; row++) {
                        output.setBoolean(
                            row, !deleted.get(files.getInt(row)).get(positions.getInt(row)));
                      }
                    })
                .register(connection);
          }
        });
    return new Mask(deleted, name + "(CAST(file_index AS INT), CAST(file_row_number AS INT))");
  }

  /** How many of a file's positions from {@code from} up to {@code to} are live. */
  long live(int file, long from, long to) {
    BitSet bits = of(file);
    return to - from - (bits.isEmpty() ? 0 : bits.get((int) from, (int) to).cardinality());
  }

  /** The position that has so many live rows before it. */
  long position(int file, long liveBefore) {
    BitSet bits = of(file);
    long position = liveBefore;
    for (int at = bits.nextSetBit(0); at >= 0 && at < position; at = bits.nextSetBit(at + 1)) {
      position++;
    }
    return position;
  }

  private BitSet of(int file) {
    return deleted.isEmpty() ? EMPTY : deleted.get(file);
  }
}
