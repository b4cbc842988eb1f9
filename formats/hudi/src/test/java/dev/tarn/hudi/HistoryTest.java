package dev.tarn.hudi;

import static dev.tarn.hudi.TestTable.change;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.format.Change;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Expiry;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.format.Transaction;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.TableDefinition;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
  private static final Instant LATER = Instant.now().plus(Duration.ofDays(1));
  private static final TableDefinition SHORT_TIMELINE =
      TestTable.PLAIN.withProperties(
          Map.of("hoodie.keep.min.commits", "12", "hoodie.keep.max.commits", "13"));

  @TempDir Path folder;

  private static int activeCommits(TestTable table) throws IOException {
    return Timeline.read(table.folder, TableConfig.read(table.folder)).commits().size();
  }

  private static void appendMany(TestTable table, long first) {
    LongStream.range(first, first + Upkeep.EVERY).forEach(table::append);
  }

  @Test
  void archivingPassesAnOptimizeThatKeptItsFileGroups() throws Exception {
    TestTable table = new TestTable(folder, SHORT_TIMELINE);
    Version first = table.append(0);
    List<DataFile> inputs = table.store.current().files();
    Transaction optimize = table.store.begin(table.store.current(), Operation.OPTIMIZE, inputs);
    DataFile successor = table.write(optimize.successorOf(inputs.get(0)), Partition.NONE, 0);
    table.land(optimize, TestTable.change(List.of(successor), inputs));
    appendMany(table, 1);

    assertThat(Timeline.read(table.folder, TableConfig.read(table.folder)).commits())
        .noneMatch(commit -> commit.action().equals(Event.REPLACE_COMMIT));
    assertThat(new HudiItself(table).ids())
        .isEqualTo(LongStream.rangeClosed(0, Upkeep.EVERY).boxed().toList())
        .isEqualTo(table.ids());
    assertThat(TestTable.ids(table.store.at(first))).containsExactly(0L);
  }

  @Test
  void archivingKeepsVersionsAndBatchIdsAndRevivesNoFile() throws Exception {
    TestTable table = new TestTable(folder, SHORT_TIMELINE);
    Transaction transaction = table.begin(Operation.APPEND);
    DataFile file = table.write(transaction.newFile(Partition.NONE), Partition.NONE, 1);
    Version first =
        table.land(
            transaction,
            new Change(List.of(file), List.of(), Ordering.NONE, Optional.of("monday")));
    table.append(2);
    table.optimize();
    appendMany(table, 3);

    assertThat(activeCommits(table))
        .as("all but those before the replacement")
        .isEqualTo(Upkeep.EVERY + 1);
    assertThat(new HudiItself(table).ids())
        .isEqualTo(table.ids())
        .hasSize(Upkeep.EVERY + 2)
        .doesNotHaveDuplicates();
    assertThat(TestTable.ids(table.store.at(first))).containsExactly(1L);
    assertThat(table.store.timeline()).hasSize(Upkeep.EVERY + 3);

    assertThat(table.store.planExpiry(LATER).commit()).isInstanceOf(CommitOutcome.Landed.class);
    appendMany(table, 100);

    assertThat(activeCommits(table)).isLessThanOrEqualTo(Upkeep.EVERY + 1);
    assertThat(new HudiItself(table).ids())
        .isEqualTo(table.ids())
        .hasSize(2 * Upkeep.EVERY + 2)
        .doesNotHaveDuplicates();
    assertThat(table.store.current().hasBatch("monday")).isTrue();
    assertThat(table.store.current().hasBatch("mon")).isFalse();
    assertThatThrownBy(() -> table.store.at(first)).hasMessageContaining("does not keep");
  }

  @Test
  void expiryKeepsTheVersionThatWasCurrentThenAndARunningWriter() throws Exception {
    TestTable table = new TestTable(folder, TestTable.PLAIN);
    Version first = table.append(1);
    Location oldest = table.store.current().files().get(0).location();
    Version second = table.optimize();
    Location middle = table.store.current().files().get(0).location();
    table.optimize();
    try (Transaction running = table.begin(Operation.APPEND)) {
      DataFile unfinished = table.write(running.newFile(Partition.NONE), Partition.NONE, 2);

      Expiry expiry = table.store.planExpiry(table.store.timeline().get(1).time().plusNanos(1_000));

      assertThat(expiry.expiredFiles()).containsExactly(oldest);
      assertThat(
              List.of(
                  middle,
                  unfinished.location(),
                  table.folder.properties(),
                  table.location.resolve(TableFolder.PARTITION_MARK)))
          .allMatch(expiry::needs);
      assertThat(List.of(oldest, table.location.resolve("stray_0-0-0_20200101000000000.parquet")))
          .noneMatch(expiry::needs);
      assertThat(expiry.commit()).isInstanceOf(CommitOutcome.Landed.class);
      table.land(running, change(List.of(unfinished), List.of()));
    }

    assertThat(oldest.toPath()).doesNotExist();
    assertThat(TestTable.ids(table.store.at(second))).containsExactly(1L);
    assertThatThrownBy(() -> table.store.at(first))
        .isInstanceOfSatisfying(
            TarnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.VERSION_NOT_FOUND));
    assertThat(new HudiItself(table).ids()).containsExactly(1L, 2L);
    assertThat(new HudiItself(table).stats(MetadataTable.COLUMN_STATS, "id")).hasSize(3);
  }

  @Test
  void expiryLosesToACommitSinceItsPlan() {
    TestTable table = new TestTable(folder, TestTable.PLAIN);
    table.append(1);
    table.optimize();
    Expiry expiry = table.store.planExpiry(LATER);
    table.append(2);

    assertThat(expiry.commit()).isInstanceOf(CommitOutcome.LostRace.class);
    assertThat(expiry.expiredFiles())
        .hasSize(1)
        .allSatisfy(file -> assertThat(file.toPath()).exists());
  }

  @Test
  void theNextWriteFinishesADeadClean() throws Exception {
    TestTable table = new TestTable(folder, TestTable.PLAIN);
    Version first = table.append(1);
    Location old = table.store.current().files().get(0).location();
    table.optimize();
    try (WriteLock lock = WriteLock.acquire(table.folder)) {
      Event newest = lock.timeline().newestCommit().orElseThrow();
      lock.start(
              Event.CLEAN,
              Cleaning.plan(
                  table.folder,
                  List.of(new StoredFile("", FileName.of(old), 1)),
                  newest,
                  newest,
                  newest))
          .close();
    }
    assertThatThrownBy(() -> table.store.at(first)).hasMessageContaining("does not keep");

    table.append(2);

    assertThat(old.toPath()).doesNotExist();
    assertThat(table.store.timeline())
        .allMatch(entry -> entry.state() == TimelineEntry.State.COMPLETED);
    assertThat(new HudiItself(table).ids()).containsExactly(1L, 2L);
  }
}
