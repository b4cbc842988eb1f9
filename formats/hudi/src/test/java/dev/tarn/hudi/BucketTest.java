package dev.tarn.hudi;

import static dev.tarn.hudi.TestTable.change;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.Buckets;
import dev.tarn.format.Change;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Limitation;
import dev.tarn.format.MetaColumn;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.format.Transaction;
import dev.tarn.layout.BucketIndex;
import dev.tarn.layout.Layout;
import dev.tarn.layout.TableDefinition;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.apache.hudi.index.bucket.BucketIdentifier;
import org.apache.hudi.index.bucket.partition.NumBucketsFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BucketTest {
  private static final TableDefinition BUCKETED =
      TestTable.KEYED.withLayout(
          Layout.NONE.withBucketIndex(Optional.of(new BucketIndex("id", 4))));
  private static final Partition THIRD = new Partition(List.of(), 3);

  @TempDir Path folder;

  private Buckets buckets(TableDefinition definition) {
    return new TestTable(folder, definition).store.current().buckets().orElseThrow();
  }

  @Tag("pitfall-23")
  @Test
  void keysWithCommasAndColonsGoWhereHudiPutsThem() {
    Buckets buckets = buckets(BUCKETED);
    Random random = new Random(23);
    for (int i = 0; i < 2_000; i++) {
      String text =
          random
              .ints(random.nextInt(6), 0, 4)
              .mapToObj(letter -> "ab,:".substring(letter, letter + 1))
              .collect(joining());
      // Hudi itself hangs on a colon in the last value, unless that is the hashed one.
      for (String key :
          List.of(
              "name:" + text + ",id:" + text.replace(',', ' '),
              "id:" + text + ",name:x",
              text.replace(',', ' '),
              text.replace(':', ' '))) {
        assertThat(buckets.hash().of(key) % 7)
            .as(key)
            .isEqualTo(BucketIdentifier.getBucketId(key, "id", 7));
      }
    }
  }

  @Test
  void aKeyThatHangsHudiHashesByItsField() {
    assertThat(buckets(BUCKETED).hash().of("id:5,at:09:00:01")).isEqualTo(List.of("5").hashCode());
  }

  @Test
  void keysAreSpeltAsTheInferredGeneratorDoes() {
    MetaColumn.Part id = new MetaColumn.ColumnText("id", "__empty__");
    assertThat(buckets(BUCKETED).key()).containsExactly(id);
    assertThat(
            buckets(BUCKETED.withLayout(BUCKETED.layout().withPartitionKey(List.of("p", "name"))))
                .key())
        .containsExactly(new MetaColumn.Literal("id:"), id);
    assertThat(buckets(BUCKETED.withKey(List.of("id", "name"))).key())
        .containsExactly(
            new MetaColumn.Literal("id:"),
            id,
            new MetaColumn.Literal(",name:"),
            new MetaColumn.ColumnText("name", "__empty__"));
  }

  @Test
  void countsByPartitionAreStoredWhereHudiLooks() {
    TestTable table =
        new TestTable(
            folder,
            BUCKETED
                .withLayout(BUCKETED.layout().withPartitionKey(List.of("p")))
                .withProperties(Map.of(TableConfig.BUCKET_RULES, "p=big.*,9")));
    table.append(new Partition(TestTable.partition("bigger").entries(), 8), 1);

    Snapshot snapshot = table.store.current();
    assertThat(snapshot.limitations()).isEmpty();
    assertThat(snapshot.buckets().orElseThrow().count(TestTable.partition("bigger"))).isEqualTo(9);
    assertThat(snapshot.buckets().orElseThrow().count(TestTable.partition("small"))).isEqualTo(4);
    assertThat(
            NumBucketsFunction.fromMetaClient(table.folder.metaClient(), 1)
                .getNumBuckets("p=bigger"))
        .isEqualTo(9);
  }

  @Test
  void twoWritersCannotBothStartABucket() {
    TestTable table = new TestTable(folder, BUCKETED);
    Transaction late = table.begin(Operation.APPEND);
    Change change = change(List.of(table.write(late.newFile(THIRD), THIRD, 1)), List.of());
    table.append(THIRD, 2);

    assertThat(late.commit(table.store.current(), change))
        .isEqualTo(new CommitOutcome.LostRace(false));
    late.abort();
  }

  @Test
  void optimizeKeepsABucketsFileGroup() throws Exception {
    TestTable table = new TestTable(folder, BUCKETED);
    table.append(THIRD, 1);
    List<DataFile> before = table.store.current().files();
    Transaction transaction = table.begin(Operation.OPTIMIZE);
    table.land(
        transaction,
        change(List.of(table.write(transaction.successorOf(before.get(0)), THIRD, 1)), before));

    DataFile after = table.store.current().files().get(0);
    assertThat(after.partition()).isEqualTo(THIRD);
    assertThat(FileName.of(after.location()).group())
        .startsWith("00000003-")
        .isEqualTo(FileName.of(before.get(0).location()).group());
    assertThat(new HudiItself(table).ids()).containsExactly(1L);
  }

  @Test
  void bucketsThatOnlyFileIdsShowBlockNewRowsAndStayApart() throws Exception {
    TestTable table = new TestTable(folder, BUCKETED);
    table.append(THIRD, 1);
    table.append(new Partition(THIRD.entries(), 0), 2);
    table.configure(Map.of(TableConfig.INDEX_TYPE, ""));
    Snapshot snapshot = table.store.current();

    assertThat(snapshot.limitations())
        .containsExactly(
            new Limitation(
                "a bucket index whose settings are not stored in the table",
                Limitation.Blocks.CHANGING_ROWS));
    assertThat(snapshot.buckets()).isPresent();
    assertThat(snapshot.files()).extracting(DataFile::partition).hasSize(2).doesNotHaveDuplicates();
  }
}
