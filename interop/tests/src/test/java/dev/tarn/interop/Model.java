package dev.tarn.interop;

import static java.util.stream.Collectors.joining;

import dev.tarn.engine.query.JavaValues;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a table should have, kept as {@code t} in a DuckDB that Tarn never sees. */
final class Model implements AutoCloseable {
  private final Connection connection;
  private final Path folder;
  private int files;

  Model(Path folder) throws SQLException {
    this.connection = DriverManager.getConnection("jdbc:duckdb:");
    this.folder = folder;
    run("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'; SET threads = 1");
  }

  /** Names are quoted in backticks, as for Spark. */
  static String inDuckDb(String sql) {
    return sql.replace('`', '"');
  }

  void run(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(inDuckDb(sql));
    } catch (SQLException e) {
      throw new IllegalArgumentException(sql, e);
    }
  }

  List<List<?>> query(String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(inDuckDb(sql))) {
      ResultSetMetaData columns = result.getMetaData();
      List<List<?>> rows = new ArrayList<>();
      while (result.next()) {
        List<@Nullable Object> row = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          row.add(JavaValues.read(result, i, columns.getColumnTypeName(i)));
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalArgumentException(sql, e);
    }
  }

  String columnsOf(String query) {
    return query("DESCRIBE " + query).stream()
        .map(row -> "`" + row.get(0) + "`")
        .collect(joining(", "));
  }

  String columns() {
    return columnsOf("FROM t");
  }

  /** Runs a query into {@code batch} and a Parquet file. */
  Path stage(String query) {
    return stage(query, ".parquet");
  }

  Path stage(String query, String ending) {
    Path file = folder.resolve("batch" + ++files + ending);
    run("CREATE OR REPLACE TABLE batch AS " + query);
    run("COPY batch TO '" + file.toString().replace("'", "''") + "'");
    run("CREATE TABLE IF NOT EXISTS t AS FROM batch LIMIT 0");
    return file;
  }

  void insertBatch() {
    run("INSERT INTO t SELECT " + columns() + " FROM batch");
  }

  void deleteBatch() {
    run("DELETE FROM t WHERE id IN (SELECT id FROM batch)");
  }

  void upsertBatch() {
    deleteBatch();
    insertBatch();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
