package dev.tarn.hudi;

import static dev.tarn.hudi.TestTable.change;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.format.Change;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.format.Transaction;
import dev.tarn.layout.Ordering;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecoveryTest {
  @TempDir Path folder;

  private static Stream<TimelineEntry> pending(TestTable table) {
    return table.store.timeline().stream()
        .filter(entry -> entry.state() != TimelineEntry.State.COMPLETED);
  }

  @Test
  void theNextWriteRollsBackADeadWriterAndSparesALiveOne() throws Exception {
    TestTable table = new TestTable(folder, TestTable.PLAIN);
    table.append(1);
    Transaction alive = table.begin(Operation.APPEND);
    DataFile kept = table.write(alive.newFile(Partition.NONE), Partition.NONE, 2);
    DataFile lost;
    try (Transaction dead = table.begin(Operation.APPEND)) {
      lost = table.write(dead.newFile(Partition.NONE), Partition.NONE, 3);
    }

    table.append(4);

    assertThat(lost.location().toPath()).doesNotExist();
    assertThat(pending(table)).hasSize(1);
    table.land(alive, change(List.of(kept), List.of()));
    assertThat(new HudiItself(table).ids()).containsExactly(1L, 2L, 4L);
  }

  @Test
  void aDeathBetweenTheTwoCommitsLeavesTheOldVersion() throws Exception {
    TestTable table = new TestTable(folder, TestTable.PLAIN);
    table.append(1);
    try (Transaction dead = table.begin(Operation.APPEND);
        WriteLock lock = WriteLock.acquire(table.folder)) {
      DataFile file = table.write(dead.newFile(Partition.NONE), Partition.NONE, 2);
      FileName name = FileName.of(file.location());
      lock.metadata()
          .orElseThrow()
          .commit(
              name.instant(),
              Entries.of(
                  Map.of(
                      MetadataTable.FILES,
                      MetadataTable.fileRecords(
                          List.of(new StoredFile("", name, file.bytes())), false))));
    }
    assertThat(table.ids()).containsExactly(1L);

    table.append(3);

    assertThat(pending(table)).isEmpty();
    try (MetadataReader reader = new MetadataReader((HudiSnapshot) table.store.current())) {
      assertThat(reader.files()).hasSize(2);
    }
    assertThat(new HudiItself(table).ids()).containsExactly(1L, 3L);
  }

  @Test
  void aDeathJustAfterTheCommitCostsNoFile() throws Exception {
    TestTable table = new TestTable(folder, TestTable.PLAIN);
    Version version = table.append(1);
    try (Claim claim = Claim.tryTake(table.folder, version.id()).orElseThrow()) {
      claim.mark(table.store.current().files().get(0).location(), "CREATE");
    }

    table.append(2);

    assertThat(table.ids()).containsExactly(1L, 2L);
    assertThat(Claim.list(table.folder)).isEmpty();
  }

  @Test
  void aHalfMadeTableIsNoTable() throws Exception {
    TestTable dead = new TestTable(folder, TestTable.PARTITIONED);
    dead.store.alter(dead.store.current(), dead.store.current().definition());
    Files.delete(dead.folder.properties().toPath());
    TestTable table = new TestTable(folder, TestTable.PLAIN);
    assertThat(TestTable.FORMAT.holdsTable(table.location)).isFalse();

    table.append(1);

    assertThat(new HudiItself(table).ids()).containsExactly(1L);
  }

  @Test
  void aKilledFirstLoadLeavesNoTable() throws Exception {
    TestTable dead = new TestTable(folder, TestTable.KEYED);
    DataFile lost;
    try (Transaction first = dead.begin(Operation.APPEND)) {
      lost = dead.write(first.newFile(Partition.NONE), Partition.NONE, 1);
    }
    assertThat(TestTable.FORMAT.holdsTable(dead.location)).isFalse();

    TestTable table = new TestTable(folder, TestTable.PLAIN);
    table.append(2);

    assertThat(lost.location().toPath()).doesNotExist();
    assertThat(table.store.current().definition().key()).isEmpty();
    assertThat(new HudiItself(table).ids()).containsExactly(2L);
  }

  @Test
  void aSecondMakerJoinsAFirstLoadThatIsRunning() throws Exception {
    TestTable table = new TestTable(folder, TestTable.PLAIN);
    Transaction first = table.begin(Operation.APPEND);
    DataFile file = table.write(first.newFile(Partition.NONE), Partition.NONE, 1);

    new TestTable(folder, TestTable.PLAIN).append(2);
    table.land(first, change(List.of(file), List.of()));

    assertThat(new HudiItself(table).ids()).containsExactly(1L, 2L);
  }

  @Test
  void aTimelineThatLostItsPropertiesIsNotWrittenOver() throws Exception {
    TestTable table = new TestTable(folder, TestTable.PLAIN);
    table.append(1);
    Files.delete(table.folder.properties().toPath());

    assertThatThrownBy(() -> new TestTable(folder, TestTable.KEYED).append(2))
        .hasMessageContaining("no hoodie.properties");
    assertThat(table.folder.metadataTable().holdsTable()).isTrue();
  }

  @Test
  void anotherEnginesPendingRewriteIsLeftAloneAndRespected() throws Exception {
    TestTable table = new TestTable(folder, TestTable.PLAIN);
    table.append(1);
    List<DataFile> files = table.store.current().files();
    Timeline timeline = Timeline.read(table.folder, TableConfig.read(table.folder));
    timeline.publish(
        Event.requested(timeline.after(timeline.newestTime()), Event.CLUSTERING),
        Commits.clusteringRequest(table.folder, files, 1, Ordering.NONE));

    table.append(2);

    assertThat(pending(table)).extracting(TimelineEntry::action).containsExactly("clustering");
    assertThatThrownBy(table::optimize)
        .isInstanceOf(TarnException.class)
        .hasMessageContaining("another engine's clustering");
  }

  @Test
  void aWriteThatHudiRolledBackDoesNotLand() throws Exception {
    TestTable table = new TestTable(folder, TestTable.KEYED);
    table.append(1);
    Transaction transaction = table.begin(Operation.APPEND);
    DataFile file = table.write(transaction.newFile(Partition.NONE), Partition.NONE, 2);

    new HudiItself(table).upsert("new", 3);

    assertThat(file.location().toPath()).doesNotExist();
    assertThat(transaction.commit(table.store.current(), change(List.of(file), List.of())))
        .isEqualTo(new CommitOutcome.LostRace(false));
    transaction.abort();
    assertThat(table.ids()).containsExactly(1L, 3L);
  }

  @Test
  void racingAppendsBesideAnOptimizeLoseNothing() throws Exception {
    TestTable table = new TestTable(folder, TestTable.PLAIN);
    table.append(0);
    List<DataFile> inputs = table.store.current().files();
    ExecutorService threads = Executors.newFixedThreadPool(9);
    List<Callable<Boolean>> writers = new ArrayList<>();
    for (long id = 0; id <= 8; id++) {
      long own = id;
      writers.add(
          () -> {
            TestTable writer = new TestTable(folder);
            try (Transaction transaction =
                writer.begin(own == 0 ? Operation.OPTIMIZE : Operation.APPEND)) {
              Change change =
                  change(
                      List.of(
                          writer.write(transaction.newFile(Partition.NONE), Partition.NONE, own)),
                      own == 0 ? inputs : List.of());
              CommitOutcome outcome;
              do {
                outcome = transaction.commit(writer.store.current(), change);
              } while (outcome.equals(new CommitOutcome.LostRace(true)));
              return outcome instanceof CommitOutcome.Landed;
            }
          });
    }
    for (Future<Boolean> landed : threads.invokeAll(writers)) {
      assertThat(landed.get()).isTrue();
    }
    threads.shutdown();

    assertThat(new HudiItself(table).ids()).containsExactly(0L, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L);
  }
}
