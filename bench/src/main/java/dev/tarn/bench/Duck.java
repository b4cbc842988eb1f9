package dev.tarn.bench;

import dev.tarn.engine.sql.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Plain DuckDB, which makes the data and the expected results without any of Tarn's logic. */
final class Duck {
  private static final String MACROS =
      """
      CREATE MACRO draw(n, stream) AS (hash(xor(hash(n), hash(stream))) >> 11) / 2 ** 53;
      CREATE MACRO below(bound, share) AS floor(bound * share)::INT;
      CREATE MACRO pick(choices, share) AS choices[1 + below(len(choices), share)];
      """;

  private Duck() {}

  /** Runs a statement in a database of its own, so that no memory is held while a side is timed. */
  static List<List<String>> run(String sql) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection(
                "jdbc:duckdb:;autoinstall_known_extensions=false;TimeZone=UTC");
        Statement statement = connection.createStatement()) {
      statement.execute(MACROS);
      List<List<String>> rows = new ArrayList<>();
      if (statement.execute(sql)) {
        try (ResultSet result = statement.getResultSet()) {
          while (result.next()) {
            List<String> row = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
              row.add(result.getString(i));
            }
            rows.add(row);
          }
        }
      }
      return rows;
    }
  }

  static String from(Path parquet) {
    return "FROM " + Sql.text(parquet.toString());
  }
}
