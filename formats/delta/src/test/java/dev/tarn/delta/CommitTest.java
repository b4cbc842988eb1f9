package dev.tarn.delta;

import static dev.tarn.delta.TestTable.adding;
import static dev.tarn.delta.TestTable.assertFails;
import static dev.tarn.delta.TestTable.clustered;
import static dev.tarn.delta.TestTable.columns;
import static dev.tarn.delta.TestTable.file;
import static dev.tarn.delta.TestTable.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.format.Transaction;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.TableDefinition;
import io.delta.kernel.internal.actions.AddFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitTest {
  private static final TableDefinition PLAIN = columns("id bigint not null, name string");

  @TempDir Path folder;

  @Test
  void firstLoadMakesTheTableInVersionZero() {
    TableDefinition definition =
        columns(
                "id bigint not null, `a b` struct<c: list<struct<d: int>>>, m map<string, date>, at timestamp")
            .withKey(List.of("id"))
            .withEventTime(Optional.of("at"))
            .withTargetFileSize(Optional.of(ByteSize.megabytes(8)));
    TestTable table = TestTable.create(folder.resolve("a b%20é:c#?"), clustered(definition, "at"));
    Snapshot unborn = table.store.current();
    assertThat(unborn.version()).isEmpty();
    assertThat(TestTable.FORMAT.holdsTable(table.location)).isFalse();

    DataFile file = table.append();

    assertThat(TestTable.FORMAT.holdsTable(table.location)).isTrue();
    assertThat(table.reread().version()).contains(Version.of(0));
    assertThat(table.reread().definition()).isEqualTo(unborn.definition());
    assertThat(table.reread().definition().key()).containsExactly("id");
    assertThat(table.reread().definition().fileSize()).isEqualTo(ByteSize.megabytes(8));
    assertThat(table.reread().files()).containsExactly(file);
    assertThat(table.store.current()).isSameAs(table.store.current());
  }

  @Test
  void historyNamesEachOperation() {
    TestTable table = TestTable.create(folder, PLAIN);
    table.alter(same -> same);
    table.append();
    for (Operation operation :
        List.of(Operation.OVERWRITE, Operation.OPTIMIZE, Operation.UPSERT, Operation.DELETE)) {
      DataFile file = table.replaceAll(operation, Ordering.NONE);
      assertThat(table.filesByKernel()).containsExactly(file.location());
    }

    assertThat(table.store.timeline())
        .extracting(TimelineEntry::action)
        .containsExactly("CREATE TABLE", "WRITE", "WRITE", "OPTIMIZE", "MERGE", "DELETE");
    assertThat(table.action(1, "commitInfo").get("isBlindAppend").asBoolean()).isTrue();
    assertThat(table.action(2, "commitInfo").get("isBlindAppend").asBoolean()).isFalse();
    for (String kind : List.of("add", "remove")) {
      assertThat(table.action(2, kind).get("dataChange").asBoolean()).isTrue();
      assertThat(table.action(3, kind).get("dataChange").asBoolean()).isFalse();
    }
  }

  @Test
  void commitOnAnOlderSnapshotLosesAndCanBeRepeated() {
    TestTable table = TestTable.create(folder, PLAIN);
    Snapshot unborn = table.store.current();
    Transaction transaction = table.store.begin(unborn, Operation.APPEND, List.of());
    DataFile mine = file(transaction, Partition.NONE, Map.of());
    DataFile theirs = TestTable.create(folder, PLAIN).append();

    assertThat(transaction.commit(unborn, adding(mine)))
        .isEqualTo(new CommitOutcome.LostRace(true));
    assertThat(transaction.commit(table.store.current(), adding(mine)))
        .isEqualTo(new CommitOutcome.Landed(Optional.of(Version.of(1))));
    assertThat(table.reread().files()).containsExactly(theirs, mine);
  }

  @Test
  void racingWritersLoseAndDoubleNothing() {
    List<CompletableFuture<List<Location>>> writers = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      TestTable table = TestTable.create(folder, PLAIN);
      writers.add(
          CompletableFuture.supplyAsync(
              () -> Stream.generate(() -> appendUntilLanded(table)).limit(8).toList(),
              work -> new Thread(work).start()));
    }
    List<Location> written = writers.stream().flatMap(writer -> writer.join().stream()).toList();

    assertThat(TestTable.open(folder).filesByKernel()).containsExactlyInAnyOrderElementsOf(written);
    assertThat(TestTable.open(folder).reread().version()).contains(Version.of(31));
  }

  private static Location appendUntilLanded(TestTable table) {
    Transaction transaction = table.store.begin(table.store.current(), Operation.APPEND, List.of());
    DataFile file = file(transaction, Partition.NONE, Map.of());
    CommitOutcome outcome;
    do {
      outcome = transaction.commit(table.store.current(), adding(file));
    } while (outcome instanceof CommitOutcome.LostRace);
    return file.location();
  }

  @Test
  void onlyFilesInTheTablesClusteringAreMarked() {
    TestTable table = TestTable.create(folder, clustered(columns("a int, `b c` int"), "a", "b c"));
    table.append();
    table.replaceAll(Operation.OPTIMIZE, new Ordering.Clustered(List.of("a")));
    table.replaceAll(Operation.OPTIMIZE, new Ordering.Clustered(List.of("a", "b c")));

    assertThat(table.action(0, "add").has("clusteringProvider")).isFalse();
    assertThat(table.action(1, "add").has("tags")).isFalse();
    JsonNode add = table.action(2, "add");
    assertThat(add.get("clusteringProvider").asText()).isEqualTo("liquid");
    assertThat(add.at("/tags/ZCUBE_ZORDER_BY").asText()).isEqualTo("[\"a\",\"`b c`\"]");
    assertThat(
            Json.parse(table.action(0, "domainMetadata").get("configuration").asText())
                .at("/clusteringColumns/1/0")
                .asText())
        .isEqualTo(table.reread().definition().schema().field("b c").storedName());
  }

  @Test
  void checkpointsKeepBatchesClusteringAndTombstones() throws IOException {
    TestTable table =
        TestTable.create(folder, with(clustered(PLAIN, "id"), Settings.CHECKPOINT_INTERVAL, "2"));
    Ordering ordering = new Ordering.Clustered(List.of("id"));
    table.write(
        Operation.APPEND, Partition.NONE, Map.of(), List.of(), ordering, Optional.of("día 1"));
    List<DataFile> live = new ArrayList<>(List.of(table.replaceAll(Operation.OPTIMIZE, ordering)));
    Stream.generate(table::append).limit(3).forEach(live::add);
    table
        .log
        .entries()
        .filter(entry -> entry.version() < 4)
        .forEach(entry -> TestTable.STORAGE.delete(entry.location()));

    DeltaSnapshot read = (DeltaSnapshot) table.reread();
    assertThat(read.hasBatch("día 1")).isTrue();
    assertThat(read.hasBatch("día 2")).isFalse();
    assertThat(read.files()).isEqualTo(live);
    assertThat(read.definition().layout().clusteredBy()).containsExactly("id");
    assertThat(read.liveFiles().get(0).add().text("clusteringProvider")).isEqualTo("liquid");
    assertThat(new AddFile(read.liveFiles().get(0).add().row()).getTags()).isPresent();
    assertThat(read.log().replay(read.segment().orElseThrow(), List.of(Action.Kind.REMOVE)))
        .hasSize(1);
    assertThat(table.filesByKernel()).hasSize(4);
  }

  @Test
  void missedCheckpointIsMadeUpFor() {
    TestTable table = TestTable.create(folder, PLAIN);
    Stream.generate(table::append).limit(10).forEach(unused -> {});
    table.commitLines("{'commitInfo':{}}");
    table.append();
    table.append();

    assertThat(
            table.log.entries().filter(LogFolder.Entry::isCheckpoint).map(LogFolder.Entry::version))
        .containsExactly(11L);
  }

  @Test
  void inCommitTimestampsRise() {
    TestTable table = TestTable.create(folder, PLAIN);
    table.append();
    table.alter(old -> with(old, Settings.IN_COMMIT_TIMESTAMPS, "true"));
    table.append();

    assertThat(table.reread().definition().properties())
        .containsEntry("delta.inCommitTimestampEnablementVersion", "1");
    assertThat(table.reread().definition().schema()).isEqualTo(PLAIN.schema());
    assertThat(table.action(2, "commitInfo").required("inCommitTimestamp").asLong())
        .isGreaterThan(table.action(1, "commitInfo").required("inCommitTimestamp").asLong());
  }

  @Test
  void logThatCannotBeWrittenIsAnError() {
    TestTable table = TestTable.create(folder, PLAIN);
    TestTable.put(table.log.location(), "a file in the folder's place");

    assertFails(ErrorCode.STORAGE_FAILED, "committing to", table::append);
  }

  @Test
  void missingAndDamagedTablesAreToldApart() {
    TestTable table = TestTable.open(folder);
    assertFails(ErrorCode.TABLE_NOT_FOUND, "no Delta table", table::reread);
    table.commitLines("{'protocol':");
    assertFails(ErrorCode.TABLE_DAMAGED, "reading the Delta log", table::reread);
  }
}
