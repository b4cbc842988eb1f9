package dev.tarn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.core.Listener;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.format.DataFile;
import dev.tarn.storage.Storage;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A folder with one table, and shorthands for working on it. */
abstract class Lake {
  static final ByteSize SMALL_FILES = ByteSize.parse("32KB");

  @TempDir Path folder;

  final List<String> notices = Collections.synchronizedList(new ArrayList<>());
  final Tarn tarn =
      Tarn.open()
          .withThreads(2)
          .withListener(
              new Listener() {
                @Override
                public void notice(String message) {
                  notices.add(message);
                }
              });

  private final AtomicInteger names = new AtomicInteger();

  String path() {
    return folder.resolve("my lake/t [1]").toString();
  }

  Table table() {
    return tarn.table(path());
  }

  static TableOptions in(Format format) {
    return new TableOptions().format(format);
  }

  /** The format's way of clustering on columns. */
  static TableOptions clustered(Format format, String... columns) {
    return format == Format.DELTA ? in(format).clusteredBy(columns) : in(format).zorderBy(columns);
  }

  /** A Parquet file with the rows of a query. */
  List<Input> parquet(String query) {
    Path file = folder.resolve("input" + names.incrementAndGet() + ".parquet");
    duck("COPY (" + query + ") TO " + Sql.text(file.toString()));
    return List.of(Input.path(file));
  }

  static List<Input> csv(String... lines) {
    return List.of(
        Input.stream(
            "rows.csv",
            new ByteArrayInputStream((String.join("\n", lines) + "\n").getBytes(UTF_8))));
  }

  LoadResult make(TableOptions options, String query) {
    return make(options, parquet(query));
  }

  LoadResult make(TableOptions options, List<Input> rows) {
    return tarn.load(path(), rows, new LoadOptions().table(options));
  }

  LoadResult append(String query) {
    return load(LoadOptions.Mode.APPEND, parquet(query));
  }

  LoadResult load(LoadOptions.Mode mode, List<Input> rows) {
    return tarn.load(path(), rows, new LoadOptions().mode(mode));
  }

  OptimizeResult optimize() {
    return table().optimize(new OptimizeOptions());
  }

  OptimizeResult rewriteAll() {
    return table().optimize(new OptimizeOptions().rewriteAll());
  }

  /** Each row as its values between bars. */
  List<String> query(String sql) {
    return lines(table().query(sql));
  }

  static List<String> lines(Rows result) {
    try (result) {
      return result.toList().stream()
          .map(row -> row.stream().map(String::valueOf).collect(joining("|")))
          .toList();
    }
  }

  /** Runs SQL in DuckDB alone, and gives the first column. */
  List<String> duck(String sql) {
    try (Database database = tarn.newDatabase()) {
      if (sql.startsWith("COPY")) {
        database.execute(sql);
        return List.of();
      }
      return database.query(sql, row -> row.getString(1));
    }
  }

  /** Asserts that the table holds exactly the rows of a query. */
  void assertRows(String expected) {
    assertThat(
            query(
                "SELECT count(*) FROM ((FROM t EXCEPT ALL FROM ("
                    + expected
                    + ")) UNION ALL (FROM ("
                    + expected
                    + ") EXCEPT ALL FROM t))"))
        .containsExactly("0");
  }

  Handle handle() {
    return Formats.open(tarn.storage(), Location.parse(path())).orElseThrow();
  }

  List<DataFile> files() {
    return handle().store().current().files();
  }

  static String reader(DataFile file) {
    return Sql.file(file.location().path());
  }

  /** Asserts a refusal that leaves every file in the table's folder as it was. */
  void assertRefused(ErrorCode code, Executable action, String... words) {
    List<Storage.Entry> before = tarn.storage().walk(Location.parse(path()));
    assertThatThrownBy(action::execute)
        .isInstanceOfSatisfying(
            TarnException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code))
        .hasMessageContainingAll(words);
    assertThat(tarn.storage().walk(Location.parse(path()))).isEqualTo(before);
  }

  /**
   * A Tarn that lets something else happen once, after its files are written and before it commits.
   */
  Tarn racing(Runnable rival) {
    AtomicBoolean done = new AtomicBoolean();
    return tarn.withListener(
        new Listener() {
          @Override
          public void progress(String step, double fraction) {
            if (step.equals("Committing") && !done.getAndSet(true)) {
              rival.run();
            }
          }
        });
  }
}
