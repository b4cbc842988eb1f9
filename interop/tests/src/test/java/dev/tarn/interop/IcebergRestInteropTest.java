package dev.tarn.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.OptimizeOptions;
import dev.tarn.Rows;
import dev.tarn.Tarn;
import dev.tarn.core.Format;
import dev.tarn.core.Listener;
import dev.tarn.server.ServerOptions;
import dev.tarn.server.TarnServer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark and Flink use a table through the REST catalog while Tarn optimizes it by name. */
class IcebergRestInteropTest {
  private static final String TABLE = "shop.orders";

  @TempDir Path folder;
  private Tarn tarn;
  private TarnServer server;

  /** The note that each id should have. */
  private final Map<Long, String> expected = new HashMap<>();

  @BeforeEach
  void startServer() {
    tarn = Tarn.open().withHome(folder.resolve("home")).withThreads(1);
    server =
        TarnServer.start(
            tarn, new ServerOptions().port(0).warehouse(folder.resolve("lake").toString()));
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void sparkCreatesWritesAndReads() throws Exception {
    try (Spark spark = new Spark(Format.ICEBERG, folder, "rest")) {
      spark.run("SET spark.sql.catalog.tarn = org.apache.iceberg.spark.SparkCatalog");
      spark.run("SET spark.sql.catalog.tarn.type = rest");
      spark.run("SET spark.sql.catalog.tarn.uri = " + server.uri() + "/iceberg");
      spark.run("SET `spark.sql.catalog.tarn.cache-enabled` = false");
      spark.run("CREATE NAMESPACE tarn.shop");
      spark.run(
          "CREATE TABLE tarn.shop.draft USING iceberg AS SELECT * FROM "
              + values(0, 10, "first")
              + " AS v(id, note)");
      spark.run("ALTER TABLE tarn.shop.draft RENAME TO shop.orders");

      writeWhileTarnOptimizes(spark, 10);
      assertThat(spark.run("SELECT operation FROM tarn.shop.orders.snapshots").values())
          .contains("replace");

      spark.run("DELETE FROM tarn.shop.orders WHERE id = 3");
      expected.remove(3L);
      assertBothRead(spark);
      assertThat(spark.run("SHOW TABLES IN tarn.shop").rows()).hasSize(1);
    }
  }

  /** Each batch replaces half of the one before, so optimizing races with equality deletes. */
  @Test
  void flinkCreatesUpsertsAndReads() throws Exception {
    try (Flink flink = new Flink(folder)) {
      flink.run(
          "CREATE CATALOG tarn WITH ('type' = 'iceberg', 'catalog-type' = 'rest', 'cache-enabled' = 'false', 'uri' = '"
              + server.uri()
              + "/iceberg')");
      flink.run("CREATE DATABASE tarn.shop");
      flink.run(
          "CREATE TABLE tarn.shop.orders (id BIGINT, note STRING, PRIMARY KEY (id) NOT ENFORCED) WITH ('write.upsert.enabled' = 'true')");
      flink.run("INSERT INTO tarn.shop.orders " + values(0, 10, "first"));

      writeWhileTarnOptimizes(flink, 5);
    }
  }

  /** The engine commits between the moments when Tarn has written its files and commits them. */
  private void writeWhileTarnOptimizes(Peer engine, int step) {
    for (int round = 1; round <= 2; round++) {
      Deque<String> pending = new ArrayDeque<>();
      pending.add(
          "INSERT INTO tarn."
              + TABLE
              + " "
              + values(round * step, round * step + 10, "round " + round));
      Listener rival =
          new Listener() {
            @Override
            public void progress(String doing, double fraction) {
              if (doing.equals("Committing") && !pending.isEmpty()) {
                engine.run(pending.remove());
              }
            }
          };
      assertThat(
              tarn.withListener(rival)
                  .table(TABLE)
                  .optimize(new OptimizeOptions().rewriteAll())
                  .rewrittenFiles())
          .isPositive();
      assertThat(pending).isEmpty();
      assertBothRead(engine);
    }
  }

  private String values(long from, long to, String note) {
    StringJoiner rows = new StringJoiner(", ", "VALUES ", "");
    for (long id = from; id < to; id++) {
      expected.put(id, note);
      rows.add("(" + id + ", '" + note + "')");
    }
    return rows.toString();
  }

  private void assertBothRead(Peer engine) {
    List<String> rows =
        RowText.sorted(
            expected.entrySet().stream()
                .map(row -> List.of(row.getKey(), row.getValue()))
                .toList());
    assertThat(engine.run("SELECT id, note FROM tarn." + TABLE).texts()).isEqualTo(rows);
    try (Rows found = tarn.table(TABLE).query("SELECT id, note FROM t")) {
      assertThat(RowText.sorted(found.toList())).isEqualTo(rows);
    }
  }
}
