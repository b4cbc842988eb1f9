package dev.tarn.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tarn.OptimizeOptions;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.Format;
import dev.tarn.core.Listener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hudi tables that Spark made, and keeps writing to after Tarn has. */
abstract class ForeignHudiTables extends InteropContract {
  private static final Tarn TARN = Tarn.open().withThreads(1);
  private static final OptimizeOptions EVERYTHING = new OptimizeOptions().rewriteAll();
  private static final String OPERATION = "hoodie.spark.sql.insert.into.operation";

  ForeignHudiTables() {
    super(Format.HUDI);
  }

  private static String rows(int from, int to, int v) {
    return """
        SELECT range::INT AS id, 'n' || range || '$' || %3$d AS name, DATE '2024-01-01' + (range * %3$d)::INT AS born,
          (range * 1.25 * %3$d)::DECIMAL(10, 2) AS price, %3$d AS v, if(range %% 2 = 0, 'a/b', 'c') AS p
        FROM range(%1$d, %2$d)"""
        .formatted(from, to, v);
  }

  private void sparkCreates(String properties, String rows) {
    table.sparkCreates(
        "PARTITIONED BY (p) TBLPROPERTIES (primaryKey = 'id', preCombineField = 'v', "
            + properties
            + ")",
        rows);
  }

  private void sparkUpserts(String rows) {
    table.withSparkSetting(OPERATION, "upsert", () -> table.sparkInserts(rows));
    table
        .model()
        .run("DELETE FROM t WHERE v < (SELECT max(v) FROM t AS later WHERE later.id = t.id)");
  }

  private static List<String> versionAndIndexes(Path table) throws IOException {
    return Files.readAllLines(table.resolve(".hoodie/hoodie.properties")).stream()
        .filter(line -> line.matches("hoodie.table.(version|metadata.partitions)=.*"))
        .sorted()
        .toList();
  }

  /** Every column, and every meta column that a rewrite must keep. */
  private List<String> sparksRows(Path path) {
    table.spark("CREATE OR REPLACE TEMPORARY VIEW found USING hudi OPTIONS (path '" + path + "')");
    return table
        .spark(
            "SELECT regexp_replace(to_json(struct(*)), '._hoodie_file_name.:[^,]*,', '') FROM found")
        .texts();
  }

  @ParameterizedTest
  @CsvSource({
    "cow_v6_nonpartitioned, 4",
    "cow_v6_simplekeygen_hivestyle_no_metafields, 4",
    "cow_v6_simplekeygen_nonhivestyle_overwritetable, 1",
    "cow_v8_complexkeygen_hivestyle, 4",
    "cow_v8_nonpartitioned, 4",
    "cow_v9_txns_complex_meta, 12",
    "mor_v6_nonpartitioned_rollback, 3",
    "mor_v6_simplekeygen_nonhivestyle, 4",
    "mor_v8_trips_8i3u1d, 6",
    "mor_v9_txns_simple_meta, 12"
  })
  void aPublishedTableIsTheSameAfterOptimize(String name, int rows, @TempDir Path folder)
      throws Exception {
    Path archive = Path.of(System.getProperty("tarn.shared", ""), "tables", "hudi.tar.gz");
    assumeTrue(Files.exists(archive), "there are no sample tables at " + archive);
    assertThat(
            new ProcessBuilder(
                    "tar", "xzf", archive.toString(), "-C", folder.toString(), "hudi/" + name)
                .start()
                .waitFor())
        .isZero();
    Path path = folder.resolve("hudi").resolve(name);
    List<String> before = sparksRows(path);
    List<String> form = versionAndIndexes(path);

    assertThat(TARN.table(path.toString()).optimize(EVERYTHING).rewrittenFiles()).isPositive();

    assertThat(sparksRows(path)).hasSize(rows).isEqualTo(before);
    assertThat(versionAndIndexes(path)).isEqualTo(form);
  }

  @Test
  void aVersionSixTableKeepsItsVersionAndIndexes() throws IOException {
    sparkCreates(
        """
        type = 'mor', 'hoodie.write.table.version' = '6', 'hoodie.index.type' = 'RECORD_INDEX',
        'hoodie.metadata.record.index.enable' = 'true', 'hoodie.metadata.record.index.min.filegroup.count' = '2',
        'hoodie.metadata.index.column.stats.enable' = 'true', 'hoodie.metadata.index.bloom.filter.enable' = 'true'""",
        rows(0, 8, 1));
    List<String> form = versionAndIndexes(table.path());
    table.sparkChanges("UPDATE $t SET name = 'logged' WHERE id = 3");
    table.upsert(rows(7, 12, 2));
    table.delete("SELECT 4 AS id");
    table.optimize(EVERYTHING);

    assertThat(form)
        .containsExactly(
            "hoodie.table.metadata.partitions=bloom_filters,column_stats,files,record_index",
            "hoodie.table.version=6");
    assertThat(versionAndIndexes(table.path())).isEqualTo(form);
    table.assertScans(1, "born = DATE '2024-01-23'", "price > 26");
    assertThat(
            table
                .spark(
                    "SELECT key, recordIndexMetadata.partitionName FROM hudi_metadata('"
                        + table.path()
                        + "') WHERE type = 5")
                .texts())
        .isEqualTo(
            table.spark("SELECT _hoodie_record_key, _hoodie_partition_path FROM $t").texts());
    // Spark finds each key's file by the index, so a wrong entry would double or lose a row.
    table.withSparkSetting(
        "hoodie.write.table.version",
        "6",
        () ->
            table.withSparkSetting(
                "hoodie.index.type",
                "RECORD_INDEX",
                () ->
                    table.withSparkSetting(
                        "hoodie.metadata.record.index.enable",
                        "true",
                        () -> sparkUpserts(rows(3, 10, 3)))));
    table.tarn().vacuum(Duration.ZERO);
    table.assertBothRead();
  }

  @Test
  void aSecondaryIndexFollowsChangedRows() {
    sparkCreates(
        "'hoodie.metadata.record.index.enable' = 'true', 'hoodie.metadata.record.index.min.filegroup.count' = '3'",
        rows(0, 8, 1));
    table.withSparkSetting(
        "hoodie.write.lock.provider",
        "org.apache.hudi.client.transaction.lock.InProcessLockProvider",
        () -> table.spark("CREATE INDEX by_name ON $t (name)"));
    table.upsert(rows(6, 10, 2));
    table.delete("SELECT 1 AS id");
    table.optimize(EVERYTHING);

    assertThat(
            table
                .spark(
                    "SELECT replace(key, chr(92), '') FROM hudi_metadata('"
                        + table.path()
                        + "') WHERE type = 7")
                .texts())
        .isEqualTo(table.spark("SELECT concat(name, '$', id) FROM $t").texts());
    table.assertScans(1, "name = 'n6$2'", "name = 'n9$2'", "id = 8");
  }

  @Test
  void aWriterOnABloomIndexUpsertsIntoOptimizedFiles() {
    sparkCreates("'hoodie.datasource.write.drop.partition.columns' = 'true'", rows(0, 8, 1));
    table.optimize(EVERYTHING);
    table.withSparkSetting("hoodie.index.type", "BLOOM", () -> sparkUpserts(rows(6, 10, 2)));
    table.assertBothRead();
    table.assertBothRead("p = 'a/b'");
  }

  @Test
  void foldersThatAKeyGeneratorFormattedAreKept() {
    sparkCreates(
        """
        'hoodie.table.keygenerator.class' = 'org.apache.hudi.keygen.TimestampBasedKeyGenerator',
        'hoodie.keygen.timebased.timestamp.type' = 'DATE_STRING',
        'hoodie.keygen.timebased.input.dateformat' = 'yyyy-MM-dd HH',
        'hoodie.keygen.timebased.output.dateformat' = 'yyyy/MM/dd'""",
        "SELECT range::INT AS id, 1 AS v, '2024-01-0' || range % 2 + 1 || ' 1' || range AS p FROM range(4)");
    List<String> before = sparksRows(table.path());

    table.optimize(EVERYTHING);

    assertThat(sparksRows(table.path())).isEqualTo(before);
    table.assertTarnReads("p >= '2024-01-02'");
    assertThatThrownBy(() -> table.append("SELECT 9 AS id, 1 AS v, '2024-01-01 00' AS p"))
        .hasMessageContaining("key generator");
  }

  @Test
  void aSparkThatBelievesItselfAloneDoesNotRollAnOptimizeBack() {
    table.create(new TableOptions().key("id").partitionKey("p"), rows(0, 1, 1));
    table.append(rows(2, 3, 1));
    AtomicInteger writings = new AtomicInteger();
    Listener listener =
        new Listener() {
          @Override
          public void progress(String step, double fraction) {
            if (step.equals("Committing") && writings.getAndIncrement() == 0) {
              table.sparkInserts(rows(1, 2, 1));
            }
          }
        };

    TARN.withListener(listener).table(table.path().toString()).optimize(EVERYTHING);

    assertThat(writings).hasValue(1);
    assertThat(table.tarn().describe().files()).isEqualTo(2);
    table.assertBothRead();
  }
}
