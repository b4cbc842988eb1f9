package dev.tarn;

import static java.util.stream.Collectors.joining;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Input;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.query.JavaValues;
import dev.tarn.engine.query.TableQuery;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.engine.sql.SqlFailure;
import dev.tarn.schema.Names;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The result of a query. It runs when it is read, and holds an engine until it is closed. */
public final class Rows implements AutoCloseable {
  /**
   * A column of the result.
   *
   * @param type as DuckDB names it
   */
  public record Column(String name, String type) {}

  private static final int PAGE_ROWS = 32_768;

  private final Database database;
  private final String query;
  private final Explanation scan;

  Rows(Database database, String query, Explanation scan) {
    this.database = database;
    this.query = query;
    this.scan = scan;
  }

  /** The files that the query opens, out of the table's. */
  public Explanation scan() {
    return scan;
  }

  public List<Column> columns() {
    return run(
        () ->
            database.query(
                "DESCRIBE " + subquery(), row -> new Column(row.getString(1), row.getString(2))));
  }

  /**
   * Streams the rows. Values are Boolean, a Number, String, byte[], LocalDate, LocalDateTime,
   * Instant, a List, or a Map for structs and maps.
   */
  public void forEach(Consumer<List<@Nullable Object>> action) {
    List<Column> columns = columns();
    String result = database.newName("result");
    // Positional names, so that none of the query's hides the row id.
    String names = IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).collect(joining(", "));
    run(
        () -> {
          // A table can spill to disk, and a streamed result would lose the text of a late error.
          database.execute("CREATE TABLE " + result + "(" + names + ") AS " + subquery());
          long rows = database.count("SELECT count(*) FROM " + result);
          for (long from = 0; from < rows; from += PAGE_ROWS) {
            database.forEach(
                "FROM " + result + " WHERE rowid >= " + from + " AND rowid < " + (from + PAGE_ROWS),
                row -> {
                  List<@Nullable Object> values = new ArrayList<>(columns.size());
                  for (int i = 0; i < columns.size(); i++) {
                    values.add(JavaValues.read(row, i + 1, columns.get(i).type()));
                  }
                  action.accept(values);
                });
          }
          database.execute("DROP TABLE " + result);
          return true;
        });
  }

  public List<List<@Nullable Object>> toList() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    forEach(rows::add);
    return rows;
  }

  /** Writes CSV with a header line. Null is an empty field, and the empty text is {@code ""}. */
  public void writeCsv(OutputStream out) throws IOException {
    Files.copy(export(".csv"), out);
  }

  /** Writes a new {@code .parquet}, {@code .csv}, {@code .tsv} or {@code .jsonl} file. */
  public void writeTo(Path file) {
    writeTo(Location.of(file));
  }

  /** The same on the local disk or in a remote store. */
  public void writeTo(Location file) {
    String name = Names.fold(file.name());
    if (database.storage().exists(file)) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE, file + " exists. Remove it, or give another name.");
    }
    Path written = export(name.substring(Math.max(0, name.lastIndexOf('.'))));
    try {
      database.storage().upload(written, file);
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "writing " + file, e);
    }
  }

  /** The rows as input for {@link Tarn#load}, valid until this result is closed. */
  public Input asInput() {
    return Input.path(export(".parquet"));
  }

  private Path export(String suffix) {
    String options =
        switch (suffix) {
          case ".parquet" -> "FORMAT parquet, COMPRESSION zstd, " + Sql.GREGORIAN;
          case ".csv" -> "FORMAT csv, HEADER";
          case ".tsv" -> "FORMAT csv, HEADER, DELIMITER '\t'";
          case ".jsonl", ".ndjson", ".json" -> "FORMAT json";
          default ->
              throw new TarnException(
                  ErrorCode.INVALID_USAGE,
                  "cannot tell what to write from the name's ending. End it in .parquet, .csv, .tsv or .jsonl.");
        };
    Path file = database.newScratchPath(suffix);
    return run(
        () -> {
          String select = options.startsWith("FORMAT csv") ? nestedAsJson() : "*";
          database.execute(
              "COPY (SELECT "
                  + select
                  + " "
                  + subquery()
                  + ") TO "
                  + Sql.text(file.toString())
                  + " ("
                  + options
                  + ")");
          return file;
        });
  }

  /** A select list that spells structs, lists and maps the way that a load reads them. */
  private String nestedAsJson() {
    List<String> values = new ArrayList<>();
    for (Column column : columns()) {
      String value = "#" + (values.size() + 1);
      boolean nested = column.type().matches("(?s)(STRUCT|MAP)\\(.*|.*]");
      values.add((nested ? "to_json(" + value + ")" : value) + " AS " + Sql.name(column.name()));
    }
    return String.join(", ", values);
  }

  /** The query as a text argument, so that a comment or semicolon at its end does no harm. */
  private String subquery() {
    return "FROM query(" + Sql.text(query) + ")";
  }

  private static <T> T run(Supplier<T> work) {
    try {
      return work.get();
    } catch (SqlFailure e) {
      throw TableQuery.explain(e);
    }
  }

  @Override
  public void close() {
    database.close();
  }
}
