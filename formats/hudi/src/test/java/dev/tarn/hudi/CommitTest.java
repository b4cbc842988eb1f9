package dev.tarn.hudi;

import static dev.tarn.hudi.TestTable.change;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.ByteSize;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.format.Change;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.FileShape;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.format.Transaction;
import dev.tarn.layout.Grain;
import dev.tarn.layout.Layout;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.layout.Transform;
import dev.tarn.schema.Schema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.ClusteringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitTest {
  @TempDir Path folder;

  @Test
  void aNewTableReadsBackAsItWasPlanned() throws Exception {
    TableDefinition given =
        TableDefinition.of(
                Schema.parse(
                    "id bigint not null, ts timestamptz, wall timestamp, d decimal(20,2), l list<struct<a decimal(38,1)>>, m map<string, list<date>>"))
            .withKey(List.of("id"))
            .withEventTime(Optional.of("ts"))
            .withTargetFileSize(Optional.of(ByteSize.megabytes(3)))
            .withLayout(
                Layout.NONE
                    .withZorderBy(List.of("d", "id"))
                    .withPartitionedBy(
                        List.of(
                            PartitionField.parse("year(ts)"), PartitionField.parse("week(ts)"))));
    TestTable table = new TestTable(folder.resolve("a b:c%20"), given);
    Snapshot planned = table.store.current();
    assertThat(TestTable.FORMAT.holdsTable(table.location)).isFalse();

    assertThat(table.store.alter(planned, planned.definition()))
        .isEqualTo(new CommitOutcome.Landed(Optional.empty()));

    Snapshot read = TestTable.FORMAT.open(table.location).current();
    assertThat(read.definition()).isEqualTo(planned.definition());
    assertThat(read.definition().withProperties(Map.of()))
        .isEqualTo(
            given.withSchema(given.schema().plus(Schema.parse("year int, week int").fields())));
    assertThat(read.partitionFields())
        .containsExactly(
            new PartitionField(new Transform.Calendar(Grain.YEAR), "ts", "year"),
            new PartitionField(new Transform.Calendar(Grain.WEEK), "ts", "week"));
    assertThat(read.limitations()).isEmpty();
    assertThat(read.definition().properties()).containsEntry(TableConfig.URL_ENCODE, "false");
    assertThat(
            table
                .folder
                .metaClient()
                .getIndexMetadata()
                .get()
                .getIndex("column_stats")
                .get()
                .getSourceFields())
        .contains("id", "d", "year");
    assertThat(new HudiItself(table).ids()).isEmpty();
  }

  @Test
  void nestedColumnsAreStoredAsSparkCanReadAndRewriteThem() {
    Snapshot planned =
        new TestTable(
                folder,
                TableDefinition.of(
                    Schema.parse("d decimal(5,1), l list<decimal(5,1)>, s struct<i int>")))
            .store.current();
    TableDefinition stored = planned.definition();

    assertThat(stored.schema())
        .isEqualTo(Schema.parse("d decimal(5,1), l list<decimal(38,1)>, s struct<i int>"));
    assertThat(stored.properties()).containsKey(TableConfig.MERGER);
    assertThat(planned.shape().traits())
        .contains(FileShape.Trait.WIDE_DECIMALS, FileShape.Trait.BARE_INTEGERS);
    assertThat(
            TestTable.FORMAT.check(
                stored.withSchema(
                    Schema.parse("d decimal(5,1), l list<decimal(38,1)>, s struct<i bigint>")),
                Optional.of(stored)))
        .singleElement()
        .asString()
        .contains("inside s");
  }

  @Test
  void theSecondMakerLoses() {
    TestTable first = new TestTable(folder, TestTable.PLAIN);
    TestTable second = new TestTable(folder, TestTable.KEYED);
    Snapshot planned = second.store.current();
    first.append(1);

    Transaction transaction = second.store.begin(planned, Operation.APPEND, List.of());
    Change change =
        change(
            List.of(second.write(transaction.newFile(Partition.NONE), Partition.NONE, 2)),
            List.of());

    assertThat(transaction.commit(planned, change)).isInstanceOf(CommitOutcome.LostRace.class);
    assertThat(transaction.commit(second.store.current(), change))
        .isEqualTo(new CommitOutcome.LostRace(false));
    transaction.abort();
    assertThat(first.ids()).containsExactly(1L);
  }

  @Test
  void oddPartitionValuesStayApart() throws Exception {
    TestTable table = new TestTable(folder, TestTable.PARTITIONED);
    List<String> values =
        Arrays.asList(
            "a b", "a/b", "a:b", "a%20b", "a+b", "é", "😀", "\uFFFD", "..", "null", "a=b", null);
    Transaction transaction = table.begin(Operation.APPEND);
    List<Partition> partitions = values.stream().map(TestTable::partition).toList();
    table.land(
        transaction,
        change(
            partitions.stream()
                .map(place -> table.write(transaction.newFile(place), place, 1))
                .toList(),
            List.of()));

    assertThat(table.store.current().files())
        .extracting(DataFile::partition)
        .containsExactlyInAnyOrderElementsOf(partitions);
    assertThat(new HudiItself(table).ids()).hasSize(values.size());
    assertThatThrownBy(() -> table.append(TestTable.partition("__HIVE_DEFAULT_PARTITION__"), 1))
        .hasMessageContaining("cannot name a folder");
  }

  @Test
  void aWriteThatOthersOvertookComesAfterThem() throws Exception {
    TestTable table = new TestTable(folder, TestTable.PLAIN);
    Transaction slow = table.begin(Operation.APPEND);
    Snapshot planned = table.store.current();
    Change change =
        change(List.of(table.write(slow.newFile(Partition.NONE), Partition.NONE, 1)), List.of());
    Version quick = table.append(2);
    assertThat(table.ids()).containsExactly(2L);

    assertThat(slow.commit(planned, change)).isEqualTo(new CommitOutcome.LostRace(true));
    Version late = table.land(slow, change);

    assertThat(late.id()).isLessThan(quick.id());
    assertThat(table.store.current().version()).contains(late);
    assertThat(table.store.timeline()).extracting(TimelineEntry::id).containsExactly(quick, late);
    assertThat(TestTable.ids(table.store.at(quick))).containsExactly(2L);
    assertThat(TestTable.ids(table.store.at(late))).containsExactly(1L, 2L);
    assertThat(new HudiItself(table).ids()).containsExactly(1L, 2L);
  }

  @Test
  void optimizeIsClusteringToHudi() throws Exception {
    TestTable table = new TestTable(folder, TestTable.PLAIN);
    table.append(1);
    table.append(2);
    table.optimize();

    HoodieTableMetaClient client = table.folder.metaClient();
    HoodieInstant last = client.getActiveTimeline().lastInstant().get();
    assertThat(ClusteringUtils.isCompletedClusteringInstant(last, client.getActiveTimeline()))
        .isTrue();
    assertThat(
            ClusteringUtils.getClusteringPlan(client, last)
                .get()
                .getRight()
                .getInputGroups()
                .get(0)
                .getSlices())
        .hasSize(2);
    assertThat(table.store.current().files()).hasSize(1);
    assertThat(new HudiItself(table).ids()).containsExactly(1L, 2L);
  }

  @Test
  void overwriteReplacesWhatWasAppendedMeanwhile() throws Exception {
    TestTable table = new TestTable(folder, TestTable.PARTITIONED);
    table.append(TestTable.partition("a"), 1);
    Transaction overwrite = table.begin(Operation.OVERWRITE);
    table.append(TestTable.partition("b"), 2);
    Partition place = TestTable.partition("a");
    table.land(
        overwrite,
        change(
            List.of(table.write(overwrite.newFile(place), place, 3)),
            table.store.current().files()));

    assertThat(table.ids()).containsExactly(3L);
    assertThat(new HudiItself(table).ids()).containsExactly(3L);
  }

  @Test
  void anEmptySuccessorHidesTheDeletedRows() throws Exception {
    TestTable table = new TestTable(folder, TestTable.KEYED);
    Version before = table.append(1, 2);
    List<DataFile> old = table.store.current().files();
    Transaction delete = table.begin(Operation.DELETE);
    table.land(
        delete, change(List.of(table.write(delete.successorOf(old.get(0)), Partition.NONE)), old));

    assertThat(table.store.current().files()).extracting(DataFile::rows).containsExactly(0L);
    assertThat(new HudiItself(table).ids()).isEmpty();
    assertThat(TestTable.ids(table.store.at(before))).containsExactly(1L, 2L);
  }

  @Test
  void anInstantIsLaterThanOneFromAClockThatRanAhead() throws Exception {
    TestTable table = new TestTable(folder, TestTable.KEYED);
    table.append(1);
    Timeline timeline = Timeline.read(table.folder, TableConfig.read(table.folder));
    Event first = timeline.newestCommit().orElseThrow();
    Files.move(
        timeline.locate(first).toPath(),
        timeline.locate(first.completedAt("29990101000000005")).toPath());

    assertThat(table.append(2).id()).isEqualTo("29990101000000006");
    assertThat(table.ids()).containsExactly(1L, 2L);
  }

  @Test
  void hudiUpsertsIntoTarnsFiles() throws Exception {
    TestTable table = new TestTable(folder, TestTable.KEYED);
    table.append(1, 2);
    new HudiItself(table).upsert("new", 2, 3);
    table.append(4);

    assertThat(table.ids()).containsExactly(1L, 2L, 3L, 4L);
    assertThat(new HudiItself(table).ids()).containsExactly(1L, 2L, 3L, 4L);
  }

  @Test
  void rowsThatTheMetadataTableMissedAreReadAndBlockWrites() {
    TestTable table = new TestTable(folder, TestTable.KEYED);
    table.append(1);
    new HudiItself(table, false).upsert("new", 2);

    assertThat(table.ids()).containsExactly(1L, 2L);
    assertThatThrownBy(() -> table.store.planExpiry(Instant.EPOCH))
        .hasMessageContaining("lacks some of its commits");
  }

  @Test
  void alterAddsColumnsAndMovesTheZorder() {
    TestTable table =
        new TestTable(folder, TestTable.KEYED.withLayout(Layout.NONE.withZorderBy(List.of("id"))));
    Version first = table.append(1);
    Snapshot base = table.store.current();
    TableDefinition next =
        base.definition()
            .withSchema(base.definition().schema().plus(Schema.parse("score double").fields()))
            .withLayout(Layout.NONE.withZorderBy(List.of("score", "name")));
    assertThat(TestTable.FORMAT.check(next, Optional.of(base.definition()))).isEmpty();

    assertThat(table.store.alter(base, next)).isInstanceOf(CommitOutcome.Landed.class);

    TableDefinition read = table.store.current().definition();
    assertThat(read.withProperties(Map.of())).isEqualTo(next.withProperties(Map.of()));
    assertThat(read.properties())
        .containsEntry(TableConfig.CLUSTER_COLUMNS, "score,name")
        .containsEntry(TableConfig.CLUSTER_INLINE, "true");
    assertThat(new HudiItself(table).stats(MetadataTable.COLUMN_STATS, "score"))
        .singleElement()
        .satisfies(range -> assertThat(range.getNullCount()).isEqualTo(1));
    assertThat(table.store.at(first).definition().schema()).isEqualTo(base.definition().schema());
    assertThat(table.store.alter(base, next)).isInstanceOf(CommitOutcome.LostRace.class);
    assertThat(table.ids()).containsExactly(1L);
  }
}
