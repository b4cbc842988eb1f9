package dev.tarn.engine.read;

import dev.tarn.core.Location;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.JavaFunction;
import dev.tarn.engine.sql.Scan;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBConnection;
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
  static Mask of(Database database, List<Scan.File> files, List<BitSet> deleted) {
    if (deleted.stream().allMatch(BitSet::isEmpty)) {
      return NONE;
    }
    String name = database.define("live", new IsLive(files, deleted));
    return new Mask(deleted, name + "(CAST(file_index AS INT), CAST(file_row_number AS INT))");
  }

  private record IsLive(List<Scan.File> files, List<BitSet> deleted) implements JavaFunction {
    @Override
    public void register(String name, DuckDBConnection connection) throws SQLException {
      try (var function = DuckDBFunctions.scalarFunction()) {
        function
            .withName(name)
            .withParameter(DuckDBColumnType.INTEGER)
            .withParameter(DuckDBColumnType.INTEGER)
            .withReturnType(DuckDBColumnType.BOOLEAN)
            .withVectorizedFunction(
                (input, output) -> {
                  DuckDBReadableVector numbers = input.vector(0);
                  DuckDBReadableVector positions = input.vector(1);
                  for (long row = 0, rows = input.rowCount(); row < rows; row++) {
                    output.setBoolean(
                        row, !deleted.get(numbers.getInt(row)).get(positions.getInt(row)));
                  }
                })
            .register(connection);
      }
    }

    @Override
    public JavaFunction narrowedTo(Set<Location> read) {
      return new IsLive(
          List.of(),
          IntStream.range(0, deleted.size())
              .mapToObj(i -> read.contains(files.get(i).location()) ? deleted.get(i) : EMPTY)
              .toList());
    }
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
