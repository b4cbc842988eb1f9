package dev.tarn.engine.sql;

import static java.util.stream.Collectors.joining;

import dev.tarn.core.Location;
import java.io.Serializable;
import java.util.List;

/**
 * Rows in Parquet files that are all read the same way.
 *
 * @param options more named arguments for {@code read_parquet}, such as {@code schema = ...}
 * @param columns for each column that the scan gives, the SQL over the files' columns that makes it
 */
public record Scan(List<File> files, List<String> options, List<Column> columns)
    implements Serializable {
  /** A Parquet file, with its exact row count. */
  public record File(Location location, long rows, long bytes) implements Serializable {}

  /** A named expression. */
  public record Column(String name, String sql) implements Serializable {}

  public Scan {
    files = List.copyOf(files);
    options = List.copyOf(options);
    columns = List.copyOf(columns);
  }

  /** The same scan of some of its files. */
  public Scan withFiles(List<File> some) {
    return new Scan(some, options, columns);
  }

  public long rows() {
    return files.stream().mapToLong(File::rows).sum();
  }

  /** The files, as a list for DuckDB's Parquet functions. */
  public String paths() {
    return files.stream()
        .map(file -> Sql.file(file.location().path()))
        .collect(joining(", ", "[", "]"));
  }

  /** The table function that reads the files. */
  public String from() {
    return "read_parquet("
        + paths()
        + ", hive_partitioning = false"
        + options.stream().map(option -> ", " + option).collect(joining())
        + ")";
  }

  /** The list after SELECT. */
  public String selectList() {
    return columns.stream()
        .map(column -> column.sql() + " AS " + Sql.name(column.name()))
        .collect(joining(", "));
  }
}
