package dev.tarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Published tables of other engines, read far from where they were written. */
class IcebergCorpusTest extends Lake {
  private static final Path SHARED = Path.of(System.getProperty("tarn.shared", ""));

  @TempDir static Path corpus;

  @BeforeAll
  static void unpack() throws IOException, InterruptedException {
    Path archive = SHARED.resolve("tables/iceberg.tar.gz");
    assumeTrue(Files.exists(archive), "the tables of other engines are not at " + archive);
    Process tar =
        new ProcessBuilder("tar", "xzf", archive.toString(), "-C", corpus.toString()).start();
    assertThat(tar.waitFor()).isZero();
  }

  static Stream<Arguments> published() throws IOException {
    return Files.readAllLines(SHARED.resolve("SOURCES.tsv")).stream()
        .filter(line -> line.startsWith("iceberg/"))
        .map(line -> line.split("\t", -1))
        .map(cells -> Arguments.of(cells[0], Integer.parseInt(cells[1])));
  }

  @ParameterizedTest
  @MethodSource("published")
  void eachGivesItsRowsAndRefusesEveryChange(String name, int rows) {
    Table table = tarn.table(corpus.resolve(name).toString());
    List<?> before = tarn.storage().walk(table.location());

    assertThat(lines(table.query("FROM t"))).hasSize(rows);
    Description described = table.describe();
    assertThat(described.rows() == rows).isEqualTo(described.rowsExact());
    for (Runnable change :
        List.<Runnable>of(
            () -> table.optimize(new OptimizeOptions().rewriteAll()),
            () -> table.load(csv("id", "1"), new LoadOptions()),
            () -> table.alter(new Alteration().addColumn("extra int")),
            () -> table.restore(table.version().orElseThrow()),
            () -> table.vacuum(Duration.ZERO))) {
      assertThatThrownBy(change::run).hasMessageContaining("copied or moved");
    }
    assertThat(tarn.storage().walk(table.location())).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "equality_deletes; id; 4 5",
        "impala_v2_delete_both_eq_and_pos; s; str2_updated str3",
        "impala_v2_delete_equality_nulls; i; 1 4 null",
        "impala_v3_deletion_vectors; i; 1 3 5",
        "legacy_bare_deletion_vector; id; 1 3",
        "name_mapping; DISTINCT b; null",
        "add_columns_with_defaults; col_time; 00:00:00.012345 00:00:00.012345 12:06:45",
        "case_sensitive_names; user_id || user_id_2; 1user_1 2user_2 3user_3"
      })
  void theRightRowsAreLeft(String name, String column, String values) {
    Table table = tarn.table(corpus.resolve("iceberg/" + name).toString());

    assertThat(lines(table.query("SELECT " + column + " FROM t ORDER BY 1")))
        .containsExactly(values.split(" "));
  }
}
