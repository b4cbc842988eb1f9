package dev.tarn.hudi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.TimelineEntry.State;
import dev.tarn.format.Change;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.format.Transaction;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.apache.hudi.avro.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.util.Option;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another engine's steps, staged around Tarn's. */
class OtherWritersTest {
  @TempDir Path folder;

  private static Timeline timeline(TestTable table) throws IOException {
    return Timeline.read(table.folder, TableConfig.read(table.folder));
  }

  private static Event request(TestTable table, String action) throws IOException {
    Timeline timeline = timeline(table);
    Event event = Event.requested(timeline.after(timeline.newestTime()), action);
    timeline.publish(event, new byte[0]);
    return event;
  }

  private static byte[] naming(TestTable table, DataFile file) throws IOException {
    StoredFile stored = new StoredFile("", FileName.of(file.location()), file.bytes());
    return Commits.body(
        TableConfig.read(table.folder),
        "UPSERT",
        List.of(Commits.stat(stored, 1, Commits.NO_COMMIT)),
        Map.of());
  }

  /** Commits an optimize of the whole table in another thread, and returns once that waits. */
  private static Future<CommitOutcome> waitingOptimize(TestTable table) {
    Snapshot base = table.store.current();
    Transaction optimize = table.store.begin(base, Operation.OPTIMIZE, base.files());
    Change change =
        TestTable.change(
            List.of(table.write(optimize.newFile(Partition.NONE), Partition.NONE, 1)),
            base.files());
    FutureTask<CommitOutcome> outcome =
        new FutureTask<>(
            () -> {
              try (optimize) {
                return optimize.commit(base, change);
              }
            });
    Thread thread = new Thread(outcome);
    thread.start();
    while (!outcome.isDone()
        && Arrays.stream(thread.getStackTrace())
            .noneMatch(
                frame ->
                    frame.getMethodName().equals("await")
                        && frame.getClassName().equals(Rival.class.getName()))) {
      LockSupport.parkNanos(5_000_000);
    }
    assertThat(outcome).isNotDone();
    return outcome;
  }

  @Test
  void optimizeWaitsUntilAWriteHasNamedOtherFiles() throws Exception {
    TestTable table = new TestTable(folder, TestTable.KEYED);
    table.append(1);
    Event write = request(table, Event.COMMIT);

    Future<CommitOutcome> outcome = waitingOptimize(table);
    timeline(table).publish(write.in(State.INFLIGHT), new byte[0]);

    assertThat(outcome.get()).isInstanceOf(CommitOutcome.Landed.class);
  }

  @Test
  void optimizeWaitsForAnInsertThatMayFillItsFile() throws Exception {
    TestTable table = new TestTable(folder, TestTable.KEYED);
    table.append(1);
    HoodieWriteStat inserts = new HoodieWriteStat();
    inserts.setFileId("");
    inserts.setPartitionPath("");
    inserts.setNumInserts(1L);
    Event write = request(table, Event.COMMIT);
    timeline(table)
        .publish(
            write.in(State.INFLIGHT),
            Commits.body(TableConfig.read(table.folder), "INSERT", List.of(inserts), Map.of()));
    byte[] filled = naming(table, table.store.current().files().get(0));

    Future<CommitOutcome> outcome = waitingOptimize(table);
    Timeline timeline = timeline(table);
    timeline.publish(write.completedAt(timeline.after(timeline.newestTime())), filled);

    assertThat(outcome.get()).isInstanceOf(CommitOutcome.LostRace.class);
  }

  @Test
  void optimizeGetsPastWritesThatLeaveNoGap() throws Exception {
    TestTable table = new TestTable(folder, TestTable.KEYED);
    table.append(1);
    Event write = request(table, Event.COMMIT);
    Future<CommitOutcome> outcome = waitingOptimize(table);
    for (int writes = 0; writes < 10_000 && !outcome.isDone(); writes++) {
      try (WriteLock lock = WriteLock.acquire(table.folder)) {
        Event next = request(table, Event.COMMIT);
        lock.timeline().filesOf(write.time()).forEach(table.folder.storage()::delete);
        write = next;
      }
      LockSupport.parkNanos(20_000_000);
    }

    assertThat(outcome).isDone();
    assertThat(outcome.get()).isInstanceOf(CommitOutcome.Landed.class);
  }

  @Test
  void optimizeYieldsToAWriteThatBeganBeforeItAndEndedAfter() throws Exception {
    // In version 6 that write is not the last on the timeline.
    TestTable table = HudiItself.create(folder, 6);
    table.append(1);
    DataFile file = table.store.current().files().get(0);
    Event write = request(table, Event.COMMIT);
    timeline(table).publish(write.in(State.INFLIGHT), naming(table, file));
    table.append(2);

    Future<CommitOutcome> outcome = waitingOptimize(table);
    timeline(table).publish(write.in(State.COMPLETED), naming(table, file));

    assertThat(outcome.get()).isInstanceOf(CommitOutcome.LostRace.class);
  }

  @Test
  void blocksThatWereCommittedAfterTheyWereListedOutdateAPlan() throws Exception {
    TestTable table = HudiItself.create(folder, 6);
    table.append(1);
    List<DataFile> inputs = table.store.current().files();
    Event write = request(table, Event.DELTA_COMMIT);
    try (Transaction optimize =
        table.store.begin(table.store.current(), Operation.OPTIMIZE, inputs)) {
      Change change =
          TestTable.change(
              List.of(table.write(optimize.newFile(Partition.NONE), Partition.NONE, 1)), inputs);
      timeline(table).publish(write.in(State.COMPLETED), naming(table, inputs.get(0)));

      assertThat(optimize.commit(table.store.current(), change))
          .isEqualTo(new CommitOutcome.LostRace(false));
    }
  }

  @Test
  void aRequestFromLongAgoHoldsNothingUp() throws Exception {
    TestTable table = new TestTable(folder, TestTable.KEYED);
    table.append(1);
    timeline(table).publish(Event.requested("20200101000000000", Event.COMMIT), new byte[0]);

    table.optimize();

    assertThat(new HudiItself(table).ids()).containsExactly(1L);
  }

  @Test
  void exactBoundsOfAQuickWriteDoNotHideASlowOnesRows() {
    TestTable table = new TestTable(folder, TestTable.PARTITIONED);
    Partition place = TestTable.partition("a");
    Transaction slow = table.begin(Operation.APPEND);
    Transaction quick = table.begin(Operation.OVERWRITE);
    table.land(
        quick,
        TestTable.change(
            List.of(table.write(quick.newFile(place), place, 1)), table.store.current().files()));
    table.land(
        slow, TestTable.change(List.of(table.write(slow.newFile(place), place, 9)), List.of()));

    assertThat(new HudiItself(table).stats(MetadataTable.PARTITION_STATS, "id"))
        .singleElement()
        .satisfies(
            range ->
                assertThat(List.of(range.getMinValue(), range.getMaxValue()))
                    .isEqualTo(List.of(1L, 9L)));
  }

  @Test
  void aRecordIndexFollowsMoreKeysThanFitOneBlock() throws Exception {
    TestTable table = new TestTable(folder, TestTable.KEYED);
    table.append();
    try (var client =
        new HudiItself(table)
            .client(
                Map.of(
                    "hoodie.metadata.record.index.enable",
                    "true",
                    "hoodie.metadata.record.index.min.filegroup.count",
                    "2"))) {
      client.initTable(WriteOperationType.UPSERT, Option.empty());
    }
    long count = IndexLogs.BUFFER_BYTES / IndexLogs.ENTRY_BYTES;
    table.append(LongStream.range(0, count).toArray());
    Transaction overwrite = table.begin(Operation.OVERWRITE);
    DataFile file = table.write(overwrite.newFile(Partition.NONE), Partition.NONE, 0, count);
    table.land(overwrite, TestTable.change(List.of(file), table.store.current().files()));

    String group = FileName.of(file.location()).group();
    assertThat(new HudiItself(table).recordIndex(List.of("0", "1", Long.toString(count))))
        .isEqualTo(Map.of("0", group, Long.toString(count), group));
  }
}
