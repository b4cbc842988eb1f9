package dev.tarn.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.LoadOptions;
import dev.tarn.OptimizeOptions;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.ByteSize;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.core.Listener;
import dev.tarn.schema.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tables with Iceberg features that only other engines make keep their rows through optimize. */
abstract class ForeignIcebergTables extends InteropContract {
  ForeignIcebergTables() {
    super(Format.ICEBERG);
  }

  private static String numbers(int from, int to) {
    return "SELECT n AS id, (n %% 2)::INT AS p, nullif('w' || n %% 5, 'w0') AS word FROM range(%d, %d) AS s(n)"
        .formatted(from, to);
  }

  private static String mergeOnRead(int version) {
    return "TBLPROPERTIES ('format-version' = '%d', 'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read', 'write.delete.granularity' = 'partition')"
        .formatted(version);
  }

  private void assertRewriteKeepsRows() {
    table.assertTarnReads("true");
    table.optimize(new OptimizeOptions().rewriteAll());
    table.assertBothRead();
    assertThat(deleteFiles()).isZero();
  }

  private int deleteFiles() {
    return Integer.parseInt(
        OutsideIceberg.load(table).currentSnapshot().summary().get("total-delete-files"));
  }

  private List<String> lineage(String where) {
    return table
        .spark("SELECT id, _row_id, _last_updated_sequence_number FROM $t WHERE " + where)
        .texts();
  }

  /** Optimizes while another writer commits first, and returns how often it came to commit. */
  private int optimizeAround(Runnable otherWriter) {
    AtomicInteger attempts = new AtomicInteger();
    Listener listener =
        new Listener() {
          @Override
          public void progress(String step, double fraction) {
            if (step.equals("Committing") && attempts.getAndIncrement() == 0) {
              otherWriter.run();
            }
          }
        };
    Tarn.open()
        .withListener(listener)
        .table(table.path().toString())
        .optimize(new OptimizeOptions().rewriteAll());
    table.assertBothRead();
    return attempts.get();
  }

  @Test
  void positionDeletesAreAppliedAndDroppedWhenDead() {
    table.sparkCreates("PARTITIONED BY (p) " + mergeOnRead(2), numbers(0, 40));
    table.sparkInserts(numbers(40, 80));
    table.sparkChanges("DELETE FROM $t WHERE id % 7 = 0");
    table.assertTarnReads("p = 1 AND id > 10");

    table.optimize(new OptimizeOptions().where("p = 1 AND id >= 40"));
    assertThat(deleteFiles()).as("each still serves a file").isEqualTo(2);
    assertThat(table.tarn().describe().health().filesWithDeletes()).isEqualTo(3);
    table.optimize(new OptimizeOptions().where("p = 1"));
    assertThat(deleteFiles()).isOne();

    assertThat(optimizeAround(() -> table.sparkChanges("UPDATE $t SET word = 'new' WHERE id = 3")))
        .isEqualTo(2);
    assertThat(deleteFiles()).isZero();
  }

  @Tag("pitfall-17")
  @Test
  void deletionVectorsAreAppliedAndRowsKeepTheirLineage() {
    table.sparkCreates("PARTITIONED BY (p) " + mergeOnRead(3), numbers(0, 40));
    table.append(numbers(40, 60));
    table.sparkChanges("DELETE FROM $t WHERE id % 7 = 0");
    table.sparkChanges("UPDATE $t SET word = 'new' WHERE id IN (2, 41)");
    List<String> before = lineage("true");

    table.optimize(
        new OptimizeOptions()
            .strategy(OptimizeOptions.Strategy.SORT)
            .columns("id desc")
            .where("p = 1"));
    assertThat(deleteFiles()).as("the other partition's vectors").isEqualTo(2);
    assertRewriteKeepsRows();
    assertThat(lineage("true")).isEqualTo(before);

    String idsQuery = "SELECT id, _row_id FROM $t WHERE id < 60";
    List<String> ids = table.spark(idsQuery).texts();
    List<String> untouched = lineage("id < 57");
    table.append(
        new LoadOptions().mode(LoadOptions.Mode.UPSERT).table(new TableOptions().key("id")),
        numbers(57, 63));
    assertThat(table.spark(idsQuery).texts()).isEqualTo(ids);
    assertThat(lineage("id < 57")).isEqualTo(untouched);
    assertThat(
            table
                .spark(
                    "SELECT count(DISTINCT _row_id) = count(*), count_if(_last_updated_sequence_number = 7) FROM $t")
                .texts())
        .containsExactly("[true, 6]");
  }

  @Test
  void tableOfEachVersionIsRewrittenAsItIsUpgraded() {
    table.sparkCreates("PARTITIONED BY (p) TBLPROPERTIES ('format-version' = '1')", numbers(0, 20));
    // Version 1 keeps a dropped partition field as a void one.
    table.spark("ALTER TABLE $t DROP PARTITION FIELD p");
    table.append(numbers(20, 30));
    assertRewriteKeepsRows();

    table.spark("ALTER TABLE $t SET " + mergeOnRead(2));
    table.sparkChanges("DELETE FROM $t WHERE id % 7 = 0");
    table.spark("ALTER TABLE $t SET " + mergeOnRead(3));
    assertRewriteKeepsRows();
    assertThat(table.spark("SELECT count(DISTINCT _row_id) FROM $t").values())
        .containsExactly("25");
  }

  @Test
  void equalityDeletesHoldForOlderRowsAndOutliveTheirColumn() {
    table.sparkCreates("", numbers(0, 30));
    OutsideIceberg.deleteEqual(table, "FROM (VALUES (0, NULL), (1, 'w2')) AS v(p, word)", "");
    table.sparkInserts(numbers(30, 50));
    OutsideIceberg.deleteEqual(table, "SELECT 31::BIGINT AS id", "");
    table.assertBothRead();

    table.spark("ALTER TABLE $t DROP COLUMN word");
    table.spark("ALTER TABLE $t ADD COLUMN word string");
    table.model().run("UPDATE t SET word = NULL");
    assertRewriteKeepsRows();
  }

  @Tag("pitfall-14")
  @Test
  void equalityDeleteDuringARewriteStaysInForce() {
    table.sparkCreates("PARTITIONED BY (p)", numbers(0, 20));
    assertThat(
            optimizeAround(
                () ->
                    OutsideIceberg.deleteEqual(
                        table, "FROM (VALUES (3::BIGINT), (4)) AS v(id)", "p=1")))
        .as("no second rewrite")
        .isOne();
    assertThat(deleteFiles()).isOne();

    // This one would not follow its rows into the next spec.
    OutsideIceberg.load(table).updateSpec().addField("word").commit();
    Runnable underOldSpec =
        () -> {
          OutsideIceberg.load(table).updateSpec().removeField("word").commit();
          OutsideIceberg.deleteEqual(table, "SELECT 5::BIGINT AS id", "p=1");
          OutsideIceberg.load(table).updateSpec().addField("word").commit();
        };
    assertThat(optimizeAround(underOldSpec)).isEqualTo(2);
    assertThat(deleteFiles()).isZero();
  }

  @Test
  void evolvedColumnsAndPartitionsAreRewritten() {
    table.sparkCreates(
        "PARTITIONED BY (p) " + mergeOnRead(2),
        "SELECT *, id::INT AS small, {a: id, b: word} AS s FROM (" + numbers(0, 20) + ")");
    table.sparkChanges("DELETE FROM $t WHERE id = 4");
    table.spark("ALTER TABLE $t REPLACE PARTITION FIELD p WITH bucket(2, small)");
    table.spark("ALTER TABLE $t ALTER COLUMN small TYPE bigint");
    table.spark("ALTER TABLE $t RENAME COLUMN p TO q");
    table.spark("ALTER TABLE $t DROP COLUMN s.a");
    table.spark("ALTER TABLE $t ADD COLUMN s.a bigint");
    table
        .model()
        .run(
            "CREATE OR REPLACE TABLE t AS SELECT id, p AS q, word, small::BIGINT AS small, {b: s.b, a: NULL::BIGINT} AS s FROM t");
    assertRewriteKeepsRows();
  }

  @Test
  void importedFilesAreReadByTheNameMapping() {
    String rows =
        "SELECT *, [{a: id, b: word}] AS items, MAP {'k': {c: id}} AS tags FROM ("
            + numbers(0, 10)
            + ")";
    table.sparkCreates("PARTITIONED BY (p)", rows + " LIMIT 0");
    Path hive = table.path().resolveSibling("hive_files");
    table
        .model()
        .run(
            "INSERT INTO t "
                + rows
                + "; COPY t TO '"
                + hive
                + "' (FORMAT parquet, PARTITION_BY p)");
    table.spark(
        "CALL ice.system.add_files('db."
            + table.path().getFileName()
            + "', '`parquet`.`"
            + hive
            + "`')");
    table.spark("ALTER TABLE $t RENAME COLUMN word TO text");
    table.spark("ALTER TABLE $t RENAME COLUMN items.element.a TO z");
    table
        .model()
        .run(
            "CREATE OR REPLACE TABLE t AS SELECT id, p, word AS text, [{z: id, b: word}] AS items, tags FROM t");
    assertRewriteKeepsRows();
  }

  @Test
  void defaultsFillOldFilesAndNewRows() {
    table.sparkCreates(
        "TBLPROPERTIES ('format-version' = '3')",
        "SELECT n AS id, [{a: n}] AS items FROM range(5) AS s(n)");
    OutsideIceberg.load(table)
        .updateSchema()
        .addColumn("kind", Types.StringType.get(), Literal.of("it's old"))
        .addColumn("items", "b", Types.IntegerType.get(), null, Literal.of(7))
        .commit();
    OutsideIceberg.load(table)
        .updateSchema()
        .updateColumnDefault("kind", Literal.of("new"))
        .commit();
    table
        .model()
        .run(
            "CREATE OR REPLACE TABLE t AS SELECT id, [{a: id, b: 7}] AS items, 'it''s old' AS kind FROM t");
    table
        .tarn()
        .load(
            List.of(
                Input.path(
                    table
                        .model()
                        .stage("SELECT 9::BIGINT AS id, [{a: 9::BIGINT, b: 1}] AS items"))),
            new LoadOptions());
    table.model().run("INSERT INTO t VALUES (9, [{a: 9, b: 1}], 'new')");
    assertRewriteKeepsRows();
  }

  @Test
  void uuidAndFixedColumnsAreWrittenAsSparkWritesThem() {
    String columns = "id bigint, u uuid, f fixed(4), few fixed(1), fs list<fixed(4)>";
    Tarn.open()
        .create(
            table.path().toString(),
            Schema.parse(columns),
            new TableOptions().partitionedBy("bucket(2, u)").zorderBy("u", "f"));
    String rows =
        "SELECT *, [f, NULL] AS fs FROM (SELECT n AS id, md5(n::VARCHAR)::UUID::VARCHAR AS u, if(n %% 9 = 0, NULL, from_hex(left(md5(n::VARCHAR), 8))) AS f, 'x'::BLOB AS few FROM range(%d, %d) AS s(n))";
    table.append(rows.formatted(0, 12_000));
    table.sparkInserts(rows.formatted(12_000, 12_010));
    table.optimize(new OptimizeOptions().rewriteAll().targetFileSize(ByteSize.parse("100KB")));

    assertThat(table.spark("SELECT id, u, f, few, fs FROM $t").texts())
        .isEqualTo(RowText.sorted(table.model().query("FROM t")));
    assertThat(table.spark("SELECT id FROM $t WHERE f = X'c4ca4238'").values())
        .containsExactly("1");
    assertThat(
            table
                .spark("SELECT id FROM $t WHERE u = 'c81e728d-9d4c-2f63-6f06-7f89cc14862c'")
                .values())
        .containsExactly("2");
    assertThat(
            table
                .spark(
                    "SELECT count(*) FROM $t WHERE _partition.u_bucket <> ice.system.bucket(2, unhex(replace(u, '-', '')))")
                .values())
        .containsExactly("0");
    assertThat(
            table
                .model()
                .query(
                    "SELECT DISTINCT type FROM parquet_schema('"
                        + table.path()
                        + "/data/*/tarn-*') WHERE name IN ('f', 'few', 'element')"))
        .containsExactly(List.of("FIXED_LEN_BYTE_ARRAY"));
  }
}
