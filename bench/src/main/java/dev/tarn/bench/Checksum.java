package dev.tarn.bench;

import dev.tarn.Rows;
import dev.tarn.Table;
import dev.tarn.engine.sql.Sql;
import dev.tarn.schema.Field;
import java.sql.SQLException;
import java.util.List;

/** Stands for a set of rows, whatever the order of the rows and of the columns. */
record Checksum(List<String> columns, long rows, String sum) {
  static Checksum of(String query) throws SQLException {
    List<String> columns =
        Duck.run("DESCRIBE " + query).stream().map(row -> row.get(0)).sorted().toList();
    return read(columns, Duck.run(select(columns) + " FROM (" + query + ")").get(0));
  }

  static Checksum of(Table table) {
    List<String> columns =
        table.describe().definition().schema().fields().stream().map(Field::name).sorted().toList();
    try (Rows rows = table.query(select(columns) + " FROM t")) {
      return read(columns, rows.toList().get(0).stream().map(String::valueOf).toList());
    }
  }

  /** A sum, since two copies of a row would cancel out in an exclusive or. */
  private static String select(List<String> columns) {
    return "SELECT count(*), coalesce(sum(hash(hash(" + Sql.names(columns) + "))), 0)::VARCHAR";
  }

  private static Checksum read(List<String> columns, List<String> row) {
    return new Checksum(columns, Long.parseLong(row.get(0)), row.get(1));
  }
}
