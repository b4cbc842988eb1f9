package dev.tarn.flink.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Listener;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlScriptTest extends Scripts {
  private static final String NUMBERS =
      """
      CREATE TABLE numbers (id BIGINT) WITH ('connector' = 'datagen', 'fields.id.kind' = 'sequence',
        'fields.id.start' = '1', 'fields.id.end' = '100', 'number-of-rows' = '100');
      CREATE TABLE void (id BIGINT) WITH ('connector' = 'blackhole');
      """;

  private String files(String name, String format) {
    return "CREATE TABLE %s (id BIGINT, note STRING) WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = '%s');\n"
        .formatted(name, folder.resolve(name), format);
  }

  @Test
  void aStreamWithMoreSubtasksThanSlotsExchangesRows() {
    assertThat(
            query(
                NUMBERS
                    + "SET 'parallelism.default' = '3'; SELECT count(DISTINCT id) FROM numbers"))
        .containsExactly("100");
  }

  @Test
  void severalWritersUpsertUnderUnalignedCheckpoints() {
    assertThat(
            query(
                NUMBERS
                    + """
                    SET 'execution.checkpointing.interval' = '100ms';
                    SET 'execution.checkpointing.unaligned.enabled' = 'true';
                    CREATE TABLE t (k BIGINT PRIMARY KEY NOT ENFORCED, n BIGINT)
                      WITH ('connector' = 'tarn', 'path' = '%s', 'sink.parallelism' = '2');
                    INSERT INTO t SELECT MOD(id, 2), count(*) FROM numbers GROUP BY MOD(id, 2);
                    TABLE t;
                    """
                        .formatted(path("t"))))
        .containsExactlyInAnyOrder("0|50", "1|50");
  }

  @Test
  void aScriptWritesEachFileFormatInStreamingAndReadsItInBatch() {
    List<JobResult> jobs =
        run(
            NUMBERS
                + files("j", "json")
                + files("c", "csv")
                + files("p", "parquet")
                + """
                BEGIN STATEMENT SET;
                INSERT INTO j SELECT id, 'a;b' FROM numbers; -- a comment; with a semicolon
                INSERT INTO c SELECT id, 'it''s' FROM numbers WHERE id <= 10;
                INSERT INTO p SELECT id, 'x' FROM numbers WHERE id <= 3 UNION ALL VALUES (7, 'y');
                END;
                SELECT count(*) FROM j;
                SET 'execution.runtime-mode' = 'batch';
                EXECUTE STATEMENT SET BEGIN
                  INSERT INTO void SELECT id FROM j WHERE id > 1000;
                  INSERT OVERWRITE c SELECT max(id), note FROM p GROUP BY note;
                END;
                SELECT note, sum(id) FROM (SELECT * FROM j UNION ALL SELECT * FROM c) GROUP BY note ORDER BY 1
                """);
    assertThat(
            jobs.stream()
                .flatMap(job -> job.sinks().stream())
                .map(sink -> sink.name() + "=" + sink.rows().orElse(-1)))
        .containsExactly("j=100", "c=10", "p=4", "void=0", "c=2");
    assertThat(rows)
        .containsExactly(List.of(100L), List.of("a;b", 5050L), List.of("x", 3L), List.of("y", 7L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "SELECT id,\\nnope FROM numbers| line 5: Column 'nope' not found",
        "SELECT *\\n\\nFORM numbers| line 6: SQL parse failed. Encountered",
        "INSERT INTO void SELECT 'a'| Incompatible types for sink column 'id'",
        "INSERT INTO missing SELECT 1| line 4: Cannot find table",
        "SET 'execution.runtime-mode' = 'fast'| line 4: Could not parse value 'fast'",
        "CREATE TABLE t (a INT) WITH ('connector' = 'blackhole', 'colour' = 'red');\\nINSERT INTO t VALUES (1)| Unsupported options: colour",
      })
  void aFaultComesBackShortWithItsLine(String sql, String message) {
    assertThatThrownBy(() -> run(NUMBERS + sql.replace("\\n", "\n")))
        .isInstanceOfSatisfying(
            TarnException.class,
            e -> {
              assertThat(e.code()).isEqualTo(ErrorCode.INVALID_QUERY);
              assertThat(e.getMessage())
                  .startsWith("s.sql, line ")
                  .contains(message)
                  .hasSizeLessThan(400)
                  .hasLineCount(1);
            });
  }

  @Test
  void aSlipInTheLastStatementKeepsTheFirstFromWriting() {
    assertThatThrownBy(() -> run(files("j", "json") + "INSERT INTO j VALUES (1, 'a');\nSELEKT 1"))
        .hasMessageStartingWith("s.sql, line 3: ");
    assertThat(folder.resolve("j")).doesNotExist();
  }

  @Test
  void aFailingJobEndsInItsCauseEvenWithCheckpoints() throws IOException {
    Files.writeString(Files.createDirectory(folder.resolve("j")).resolve("a.json"), "{broken\n");
    assertThatThrownBy(
            () ->
                run(
                    NUMBERS
                        + files("j", "json")
                        + "SET 'execution.checkpointing.interval' = '1s';\n"
                        + "SET 'restart-strategy.failure-rate.delay' = '1ms';\nINSERT INTO void SELECT id FROM j"))
        .isInstanceOfSatisfying(
            TarnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.JOB_FAILED))
        .hasMessageStartingWith("s.sql, line 7: the Flink job failed: ")
        .hasMessageContaining("{broken");
  }

  @Test
  void secretsAreNeverRepeated() {
    String table =
        "CREATE TABLE t (a INT) WITH ('connector' = 'x', 'url' = 'db://me:hunter2@host', 'password' = 'hunter2');";
    run(table + "SET 's3.secret-key' = 'hunter2'; SHOW CREATE TABLE t; SET;");
    assertThat(rows.toString())
        .contains("'password' = '(hidden)'", "s3.secret-key")
        .doesNotContain("hunter2");
    for (String sql :
        List.of(
            table + "SELECT * FROM t",
            table.replace("' = 'hunter2", "' 'hunter2"),
            table.replace("'password' =", "'password' = 1"))) {
      assertThatThrownBy(() -> run(sql))
          .isInstanceOf(TarnException.class)
          .satisfies(e -> assertThat(Failures.causes(e).toString()).doesNotContain("hunter2"));
    }
  }

  @Test
  void anInterruptCancelsAnEndlessJob() throws Exception {
    NOTICES.clear();
    CompletableFuture<Throwable> ending = new CompletableFuture<>();
    String sql =
        NUMBERS
            + "CREATE TABLE ticks (id BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '10');INSERT INTO void SELECT * FROM ticks";
    Thread runner =
        new Thread(
            () -> ending.complete(org.assertj.core.api.Assertions.catchThrowable(() -> run(sql))));
    runner.start();
    while (!ending.isDone()
        && !NOTICES.contains("The input has no end, so this runs until it is stopped.")) {
      Thread.sleep(20);
    }
    runner.interrupt();
    assertThat(ending.get()).hasMessageContaining("was cancelled");
  }

  @Test
  void aClusterThatDoesNotAnswerIsRefused() throws IOException {
    int port;
    try (ServerSocket unused = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = unused.getLocalPort();
    }
    assertThatThrownBy(() -> FlinkCluster.at("127.0.0.1:" + port).open(Listener.SILENT))
        .isInstanceOfSatisfying(
            TarnException.class,
            e -> assertThat(e.code()).isEqualTo(ErrorCode.CLUSTER_UNREACHABLE));
    assertThatThrownBy(() -> FlinkCluster.at("me:hunter2@127.0.0.1:1"))
        .hasMessageContaining("HOST:PORT")
        .hasMessageNotContaining("hunter2");
  }
}
