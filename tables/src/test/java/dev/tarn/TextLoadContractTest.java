package dev.tarn;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.ByteSize;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.engine.sql.Sql;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Loads of so much text that the row groups which it is converted to can go into the table. */
class TextLoadContractTest extends Lake {
  private static String rows(int from, int to) {
    return "SELECT i AS id, md5(i::VARCHAR) || md5((-i)::VARCHAR) AS noise, nullif(i %% 3, 0) AS x FROM range(%d, %d) r(i)"
        .formatted(from, to);
  }

  private Input text(String name, String query) {
    Path file = folder.resolve(name);
    duck("COPY (" + query + ") TO " + Sql.text(file.toString()));
    return Input.path(file);
  }

  /** Files whose columns stand in another order are converted apart. */
  private List<Input> twoFiles() {
    return List.of(
        text("a.csv", rows(0, 20_000)),
        text("b.csv", "SELECT x, noise, id FROM (" + rows(20_000, 50_000) + ")"));
  }

  private String paths() {
    return files().stream()
        .map(file -> Sql.file(file.location().path()))
        .collect(joining(", ", "[", "]"));
  }

  private List<String> groups() {
    return duck(
        "SELECT row_group_num_rows FROM parquet_metadata(%s) WHERE column_id = 0 ORDER BY 1"
            .formatted(paths()));
  }

  @Contract
  void groupsAreCopiedWithTheirStatistics(Format format) {
    make(in(format), twoFiles());
    assertThat(groups()).containsExactly("20000", "30000");
    load(LoadOptions.Mode.APPEND, List.of(text("c.json", rows(50_000, 70_000))));

    assertRows(rows(0, 70_000));
    assertThat(table().explain("id >= 50000").filesRead()).isEqualTo(1);
    assertThat(table().explain("x > 2").filesRead()).isZero();
    if (format == Format.HUDI) {
      assertThat(
              duck(
                  "SELECT count(DISTINCT _hoodie_record_key) FROM read_parquet(%s, filename = true) WHERE ends_with(filename, _hoodie_file_name)"
                      .formatted(paths())))
          .containsExactly("70000");
    }
  }

  @Contract
  void aLayoutOrASmallFileSizeStillHolds(Format format) {
    make(in(format).partitionKey("x"), twoFiles());
    assertThat(files()).hasSize(3);
    assertRows(rows(0, 50_000));

    TableOptions small = in(format).targetFileSize(ByteSize.parse("200KB"));
    String other = folder.resolve("small").toString();
    tarn.load(other, twoFiles(), new LoadOptions().table(small));
    assertThat(tarn.table(other).describe().files()).isGreaterThan(6);
  }

  @Test
  void hudiKeysComeFromTheRows() {
    make(in(Format.HUDI).key("id"), twoFiles());

    assertThat(
            duck(
                "SELECT count(*) FROM read_parquet(%s) WHERE _hoodie_record_key = id::VARCHAR"
                    .formatted(paths())))
        .containsExactly("50000");
  }

  @Contract
  void columnsAreStoredInTheTablesOrderAndTypes(Format format) {
    String typed = "SELECT x::INT AS x, (id / 4)::DECIMAL(9, 2) AS share, noise FROM (%s)";
    make(in(format), typed.formatted(rows(0, 1)));
    String shuffled = "SELECT noise, x, share FROM (" + typed.formatted(rows(1, 20_000)) + ")";

    load(LoadOptions.Mode.APPEND, List.of(text("a.csv", shuffled)));

    assertRows(typed.formatted(rows(0, 20_000)));
  }
}
