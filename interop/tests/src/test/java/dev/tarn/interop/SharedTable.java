package dev.tarn.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.tarn.LoadOptions;
import dev.tarn.OptimizeOptions;
import dev.tarn.Rows;
import dev.tarn.Table;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.core.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A table that Tarn and Spark both use. Each change is also made to a {@link Model}, which judges
 * both. Rows are given as DuckDB queries and are told apart by {@code id}. In Spark's SQL, {@code
 * $t} stands for the table.
 */
final class SharedTable implements AutoCloseable {
  private static final Tarn TARN = Tarn.open().withThreads(2);

  private final Format format;
  private final Spark spark;
  private final Model model;
  private final String name;
  private final Path path;
  private boolean sparkIsBehind;

  SharedTable(Format format, Spark spark, Path warehouse, String name)
      throws IOException, SQLException {
    this.format = format;
    this.spark = spark;
    this.name = name;
    this.path = warehouse.resolve("db").resolve(name);
    this.model = new Model(Files.createDirectories(warehouse.resolve("input").resolve(name)));
  }

  Path path() {
    return path;
  }

  Model model() {
    return model;
  }

  /** For changes that leave the rows alone. */
  Table tarn() {
    sparkIsBehind = true;
    return TARN.table(path.toString());
  }

  int files() {
    return reader().describe().files();
  }

  Version version() {
    return reader().version().orElseThrow();
  }

  void create(TableOptions options, String rows) {
    append(new LoadOptions().table(options.format(format)), rows);
  }

  void append(String rows) {
    append(new LoadOptions(), rows);
  }

  void append(LoadOptions options, String rows) {
    load(options, rows);
    model.insertBatch();
  }

  /** Makes the table or adds to it, from a text file with this ending. */
  void appendText(String rows, String ending) {
    sparkIsBehind = true;
    LoadOptions options = new LoadOptions().table(new TableOptions().format(format));
    TARN.load(path.toString(), List.of(Input.path(model.stage(rows, ending))), options);
    model.insertBatch();
  }

  void overwrite(String rows) {
    load(new LoadOptions().mode(LoadOptions.Mode.OVERWRITE), rows);
    model.run("DELETE FROM t");
    model.insertBatch();
  }

  void upsert(String rows) {
    load(new LoadOptions().mode(LoadOptions.Mode.UPSERT), rows);
    model.upsertBatch();
  }

  void delete(String rows) {
    load(new LoadOptions().mode(LoadOptions.Mode.DELETE), rows);
    model.deleteBatch();
  }

  /** Optimizes, and fails if that rewrote nothing. */
  void optimize() {
    optimize(new OptimizeOptions());
  }

  void optimize(OptimizeOptions options) {
    assertThat(tarn().optimize(options).rewrittenFiles()).as("files rewritten").isPositive();
  }

  /** Optimizes while Spark keeps the files that it last listed. */
  void optimizeUnnoticed(OptimizeOptions options) {
    assertThat(reader().optimize(options).rewrittenFiles()).as("files rewritten").isPositive();
  }

  private void load(LoadOptions options, String rows) {
    sparkIsBehind = true;
    TARN.load(path.toString(), List.of(Input.path(model.stage(rows))), options);
  }

  /** Has Spark make the table from rows, with clauses such as {@code PARTITIONED BY (a)}. */
  void sparkCreates(String clauses, String rows) {
    String location = format == Format.HUDI ? " LOCATION '" + path + "' " : " ";
    spark("CREATE TABLE $t USING " + format.id() + location + clauses + " AS " + staged(rows));
    model.insertBatch();
  }

  void sparkInserts(String rows) {
    String source = staged(rows);
    spark("INSERT INTO $t (" + model.columnsOf("FROM batch") + ") " + source);
    model.insertBatch();
  }

  void sparkMerges(String rows) {
    spark(
        "MERGE INTO $t AS t USING ("
            + staged(rows)
            + ") AS s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
    model.upsertBatch();
  }

  /** Runs an UPDATE or DELETE that reads the same in Spark and DuckDB. */
  void sparkChanges(String sql) {
    spark(sql);
    model.run(sql.replace("$t", "t"));
  }

  private String staged(String rows) {
    return "SELECT * FROM parquet.`" + model.stage(rows) + "`";
  }

  Spark.Answer spark(String sql) {
    if (sparkIsBehind && format == Format.HUDI) {
      // Spark's catalog keeps a Hudi table's columns and files as it first saw them.
      spark.run("DROP TABLE IF EXISTS " + name);
      spark.run("CREATE TABLE " + name + " USING hudi LOCATION '" + path + "'");
    }
    sparkIsBehind = false;
    String table =
        switch (format) {
          case ICEBERG -> "ice.db." + name;
          case DELTA -> "delta.`" + path + "`";
          case HUDI -> name;
        };
    return spark.run(sql.replace("$t", table));
  }

  void withSparkSetting(String key, String value, Runnable work) {
    spark.run("SET `" + key + "` = " + value);
    try {
      work.run();
    } finally {
      spark.run("RESET `" + key + "`");
    }
  }

  void assertBothRead() {
    assertBothRead("true");
  }

  /** Returns the number of files that Spark scanned. */
  long assertBothRead(String where) {
    List<String> expected = assertTarnReads(where);
    Spark.Answer answer = spark(select("$t", where));
    assertThat(answer.texts()).as("Spark's rows where %s", where).isEqualTo(expected);
    return answer.files();
  }

  /** Returns the rows, of which there must be some. */
  List<String> assertTarnReads(String where) {
    String query = Model.inDuckDb(select("t", where));
    List<String> expected = RowText.sorted(model.query(query));
    assertThat(expected).as("the model's rows where %s", where).isNotEmpty();
    try (Rows rows = reader().query(query)) {
      assertThat(RowText.sorted(rows.toList()))
          .as("Tarn's rows where %s", where)
          .isEqualTo(expected);
    }
    return expected;
  }

  /** Both read the right rows for each filter, and Spark scans just so many files. */
  void assertScans(int files, String... filters) {
    assertThat(files()).as("files in the table").isGreaterThan(files);
    assertAll(
        Stream.of(filters)
            .map(
                where ->
                    () ->
                        assertThat(assertBothRead(where))
                            .as("files scanned for %s", where)
                            .isEqualTo(files)));
  }

  /** Both read the right rows for each filter, and Spark skips at least half of the files. */
  void assertPrunes(String... filters) {
    long half = files() / 2;
    for (String where : filters) {
      assertThat(assertBothRead(where)).as("files scanned for %s", where).isBetween(1L, half);
    }
  }

  private String select(String table, String where) {
    return "SELECT " + model.columns() + " FROM " + table + " WHERE " + where;
  }

  private Table reader() {
    return TARN.table(path.toString());
  }

  @Override
  public void close() throws SQLException {
    model.close();
  }
}
