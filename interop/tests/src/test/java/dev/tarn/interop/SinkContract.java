package dev.tarn.interop;

import static dev.tarn.interop.Samples.allNull;
import static dev.tarn.interop.Samples.everyType;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.LoadOptions;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.core.Listener;
import dev.tarn.flink.run.FlinkCluster;
import dev.tarn.flink.run.FlinkSession;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.Test;

/** Spark reads, and writes on after, Tarn's Flink sink. */
abstract class SinkContract extends WithSpark {
  /** Shared by all formats; it ends with the process. */
  private static final FlinkSession FLINK =
      FlinkCluster.embedded().withSlots(2).open(Listener.SILENT);

  private static final String COLUMNS =
      """
      (id BIGINT, flag BOOLEAN, tiny TINYINT, small SMALLINT, whole INT, big BIGINT, single FLOAT, wide DOUBLE,
       dec4 DECIMAL(4, 2), dec18 DECIMAL(18, 4), dec20 DECIMAL(20, 2), dec38 DECIMAL(38, 10), words STRING, `bytes` BYTES,
       born DATE, wall TIMESTAMP(6), instant TIMESTAMP_LTZ(6), nest ROW<a INT, price DECIMAL(10, 2), deep ROW<tags ARRAY<STRING>>>,
       tags ARRAY<STRING>, items ARRAY<ROW<b INT, cost DECIMAL(6, 2)>>, lookup MAP<STRING, INT>)
      """;

  SinkContract(Format format) {
    super(format);
  }

  /** The rows come from Tarn's source, so this is a round trip through Flink's values. */
  @Test
  void sparkReadsEveryTypeFromFlink() {
    String rows = "(" + everyType(1, 4) + ") UNION ALL BY NAME (" + allNull(0) + ")";
    Path source = table.path().resolveSibling("typed_source");
    Tarn.open()
        .load(
            source.toString(),
            List.of(Input.path(table.model().stage(rows))),
            new LoadOptions().table(new TableOptions().format(Format.DELTA)));
    StreamTableEnvironment flink = flink("batch");
    flink.executeSql(
        "CREATE TABLE s " + COLUMNS + " WITH ('connector' = 'tarn', 'path' = '" + source + "')");

    write(flink, COLUMNS, "INSERT INTO t SELECT * FROM s");
    table.model().insertBatch();

    table.assertBothRead();
    table.assertBothRead("dec20 = 1.75");
    table.assertBothRead("small IS NULL");
  }

  @Test
  void sparkCarriesOnAfterFlinksAppendAndOverwrite() {
    String columns = "(id BIGINT, p STRING) PARTITIONED BY (p)";
    StreamTableEnvironment flink = flink("streaming", 200_000);
    write(flink, columns, "INSERT INTO t SELECT f0, IF(f0 < 3, 'a b', 'c') FROM numbers");
    if (format == Format.HUDI) {
      assertThat(
              table
                  .spark(
                      "SELECT count(DISTINCT _hoodie_record_key), count(DISTINCT _hoodie_commit_seqno), max(_hoodie_commit_time) FROM $t"
                          + " WHERE _hoodie_partition_path LIKE concat('%', substr(p, 1, 1), '%') AND _hoodie_file_name LIKE concat('%_', _hoodie_commit_time, '.parquet')"
                          + " AND _hoodie_commit_seqno LIKE concat(_hoodie_commit_time, '%')")
                  .rows())
          .containsExactly(List.of(200_000L, 200_000L, table.version().id()));
    }
    assertThat(table.spark("SELECT count(*), sum(id) FROM $t").rows())
        .containsExactly(List.of(200_000L, 20_000_100_000L));

    write(flink("batch"), columns, "INSERT OVERWRITE t VALUES (-1, 'c'), (-2, 'd')");
    table.spark("DELETE FROM $t WHERE id = 2");

    assertThat(table.spark("SELECT id, p FROM $t").texts())
        .containsExactly("[-1, 'c']", "[-2, 'd']", "[1, 'a b']");
    assertThat(table.spark("SELECT id FROM $t WHERE id < 0 AND p = 'c'").values())
        .containsExactly("-1");
  }

  @Test
  void sparkReadsAChangelogOfUpdatesAndDeletes() {
    TableOptions options = new TableOptions().key("id");
    table.create(
        format == Format.DELTA ? options.property("delta.enableChangeDataFeed", "true") : options,
        "SELECT range AS id, 9::BIGINT AS n FROM range(4)");

    // The key 1 is counted three times, which takes it out again; 0 and 2 twice, and 7 once.
    write(
        flink("streaming"),
        "(id BIGINT, n BIGINT, PRIMARY KEY (id) NOT ENFORCED)",
        "INSERT INTO t SELECT id, COUNT(*) FROM (VALUES (CAST(0 AS BIGINT)), (1), (2), (1), (0), (2), (1), (7)) v(id) GROUP BY id HAVING COUNT(*) < 3");

    assertThat(table.spark("SELECT id, n FROM $t").texts())
        .containsExactly("[0, 2]", "[2, 2]", "[3, 9]", "[7, 1]");
    if (format == Format.DELTA) {
      assertThat(
              table
                  .spark(
                      "SELECT _change_type, id, n FROM table_changes_by_path('"
                          + table.path()
                          + "', 1)")
                  .texts())
          .containsExactly(
              "['delete', 1, 9]",
              "['insert', 7, 1]",
              "['update_postimage', 0, 2]",
              "['update_postimage', 2, 2]",
              "['update_preimage', 0, 9]",
              "['update_preimage', 2, 9]");
    }
  }

  private static StreamTableEnvironment flink(String mode) {
    return flink(mode, 1);
  }

  /** A stream takes only its last checkpoint. */
  private static StreamTableEnvironment flink(String mode, int numbers) {
    var job =
        FLINK.environment(
            Configuration.fromMap(
                Map.of(
                    "execution.runtime-mode", mode,
                    "execution.checkpointing.interval", "1000d",
                    "restart-strategy.type", "none")));
    StreamTableEnvironment flink = StreamTableEnvironment.create(job);
    flink.createTemporaryView("numbers", job.fromSequence(1, numbers));
    return flink;
  }

  private void write(StreamTableEnvironment flink, String columns, String insert) {
    flink.executeSql(
        "CREATE TABLE t %s WITH ('connector' = 'tarn', 'path' = '%s', 'table-format' = '%s')"
            .formatted(columns, table.path(), format.id()));
    flink.executeSql(insert).getJobClient().orElseThrow().getJobExecutionResult().join();
    table.tarn();
  }
}
