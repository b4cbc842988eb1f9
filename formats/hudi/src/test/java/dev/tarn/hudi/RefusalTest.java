package dev.tarn.hudi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.TarnException;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.format.Transaction;
import dev.tarn.layout.BucketIndex;
import dev.tarn.layout.Layout;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
  @TempDir Path folder;

  private static List<String> faults(TableDefinition definition) {
    return TestTable.FORMAT.check(definition, Optional.empty());
  }

  @ParameterizedTest
  @CsvSource({"Total $, Total__", "2024 sales, _2024_sales", "größe, größe", "a.b, a_b", "😀, _"})
  void namesAreMadeLegal(String given, String stored) {
    assertThat(TestTable.FORMAT.storableName(given)).isEqualTo(stored);
  }

  @Test
  void allFaultsOfADefinitionAreReported() {
    TableDefinition definition =
        TableDefinition.of(
                Schema.parse(
                    "_Hoodie_x int, m list<map<int, string>>, d double, ts timestamptz, n decimal(3,1)"))
            .withKey(List.of("d"))
            .withLayout(Layout.NONE.withPartitionKey(List.of("ts", "n")));

    assertThat(faults(definition))
        .satisfiesExactly(
            fault -> assertThat(fault).contains("reserves names"),
            fault -> assertThat(fault).contains("string keys"),
            fault -> assertThat(fault).contains("Leave d out of --key"),
            fault -> assertThat(fault).contains("day(ts)"),
            fault -> assertThat(fault).contains("partitions of type decimal(3,1)"));
  }

  @ParameterizedTest
  @CsvSource({
    "hoodie.bucket.index.num.buckets, 8, contradicts",
    "hoodie.index.type, SIMPLE, contradicts",
    "hoodie.table.version, 6, contradicts",
    "hoodie.table.cdc.enabled, true, shapes the table",
    "hoodie.table.type, BOTH, MERGE_ON_READ",
    "hoodie.layout.optimize.strategy, z-order, --zorder-by",
    "hoodie.metadata.enable, false, metadata table",
    "hoodie.bucket.index.partition.expressions, 'a,0', cannot be read"
  })
  void aPropertyThatTheTableCannotHonourIsRefused(String key, String value, String reason) {
    TableDefinition bucketed =
        TestTable.PARTITIONED.withLayout(
            TestTable.PARTITIONED.layout().withBucketIndex(Optional.of(new BucketIndex("id", 4))));

    assertThat(
            faults(
                bucketed.withProperties(
                    Map.of(TableConfig.BUCKET_COUNT, "4", "hoodie.clean.commits.retained", "3"))))
        .isEmpty();
    assertThat(faults(bucketed.withProperties(Map.of(key, value))))
        .singleElement()
        .asString()
        .contains(reason);
  }

  @ParameterizedTest
  @CsvSource({
    "hoodie.table.version, 4, table version 4",
    "hoodie.table.version, 10, table version 10",
    "hoodie.table.metadata.partitions, 'files,expr_index_day', expr_index_day",
    "hoodie.table.metadata.partitions.inflight, record_index, still being built",
    "hoodie.table.base.file.format, ORC, other than Parquet"
  })
  void aTableThatTarnCannotKeepRightIsNotWritten(String key, String value, String feature)
      throws Exception {
    TestTable table = new TestTable(folder, TestTable.KEYED);
    table.append(1);
    table.configure(Map.of(key, value));

    assertThatThrownBy(() -> table.append(2))
        .isInstanceOf(TarnException.class)
        .hasMessageContaining(feature);
    assertThat(table.store.timeline()).hasSize(1);
    assertThat(TableConfig.read(table.folder).get(key)).isEqualTo(value);
  }

  @Test
  void aLoneComplexKeyFromAnOldReleaseIsSpelledAsInTheFiles() throws Exception {
    TestTable table = new TestTable(folder, TestTable.KEYED);
    table.append(1);
    table.configure(Map.of(TableConfig.KEY_GENERATOR, "COMPLEX", TableConfig.INITIAL_VERSION, "8"));

    try (Transaction upsert = table.begin(Operation.UPSERT)) {
      assertThat(upsert.metaColumns().get(2).parts())
          .isEqualTo(KeyGenerator.SIMPLE.parts(List.of("id")));
    }
    List<DataFile> old = table.store.current().files();
    Transaction delete = table.begin(Operation.DELETE);
    table.land(
        delete,
        TestTable.change(
            List.of(table.write(delete.successorOf(old.get(0)), Partition.NONE)), old));
    assertThatThrownBy(() -> table.begin(Operation.UPSERT)).hasMessageContaining("two spellings");
  }
}
