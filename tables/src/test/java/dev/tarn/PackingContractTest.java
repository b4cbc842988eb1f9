package dev.tarn;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.ByteSize;
import dev.tarn.core.Format;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A bin-pack that copies row groups. They show as groups of the same sizes afterwards. */
class PackingContractTest extends Lake {
  /** About 700 KB for 20,000 rows, with a NaN in the first of them. */
  private static String rows(int from, int to) {
    return "SELECT i AS id, md5(i::VARCHAR) || md5((-i)::VARCHAR) AS noise, if(i = 5, 'nan'::DOUBLE, i) AS x FROM range(%d, %d) r(i)"
        .formatted(from, to);
  }

  private String paths() {
    return files().stream()
        .map(file -> "'" + file.location().path() + "'")
        .collect(joining(", ", "[", "]"));
  }

  private List<String> groups() {
    return duck(
        "SELECT row_group_num_rows FROM parquet_metadata("
            + paths()
            + ") WHERE column_id = 0 ORDER BY 1");
  }

  @Contract
  void healthyGroupsAreCopiedAndTheRestFollowsThem(Format format) {
    make(in(format), rows(0, 20_000));
    append(rows(20_000, 20_010));
    append(rows(20_010, 50_010));
    append(rows(50_010, 50_030));

    assertThat(optimize().addedFiles()).isEqualTo(1);

    assertThat(groups()).containsExactly("30", "20000", "30000");
    assertRows(rows(0, 50_030));
    assertThat(query("SELECT id FROM t WHERE x > 1e9 OR id = 50029 ORDER BY 1"))
        .containsExactly("5", "50029");
    assertThat(table().explain("id > 50029").filesRead()).isZero();
    if (format == Format.HUDI) {
      assertThat(duck("SELECT DISTINCT _hoodie_file_name FROM read_parquet(" + paths() + ")"))
          .containsExactly(files().get(0).location().name());
    }
    table().optimize(new OptimizeOptions().rewriteAll());
    assertThat(groups()).containsExactly("50030");
  }

  @Test
  void filesEndBetweenGroupsNearTheTarget() {
    make(in(Format.DELTA), rows(0, 8_000));
    for (int from = 8_000; from < 80_000; from += 8_000) {
      append(rows(from, from + 8_000));
    }
    OptimizeOptions options =
        new OptimizeOptions().targetFileSize(new ByteSize(5 * files().get(0).bytes()));

    table().optimize(options);

    assertThat(files()).extracting(file -> file.rows()).containsExactly(40_000L, 40_000L);
    assertThat(groups()).hasSize(10);
    assertThat(table().optimize(options).rewrittenFiles()).isZero();
    assertRows(rows(0, 80_000));
  }

  @Test
  void filesOfAnEarlierSchemaAreWrittenAnew() {
    make(in(Format.ICEBERG), rows(0, 20_000));
    table().alter(new Alteration().addColumn("note string"));
    append("SELECT *, 'new' AS note FROM (" + rows(20_000, 40_000) + ")");

    optimize();

    assertThat(groups()).containsExactly("40000");
    assertRows("SELECT *, if(id < 20000, NULL, 'new') AS note FROM (" + rows(0, 40_000) + ")");
  }
}
