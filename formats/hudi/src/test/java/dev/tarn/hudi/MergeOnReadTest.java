package dev.tarn.hudi;

import static dev.tarn.hudi.TestTable.change;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.format.Transaction;
import dev.tarn.schema.Schema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergeOnReadTest {
  @TempDir Path folder;
  private TestTable table;

  @BeforeEach
  void updateAndDeleteThroughLogFiles() {
    table =
        new TestTable(
            folder.resolve("t"),
            TestTable.KEYED
                .withSchema(TestTable.PLAIN.schema().plus(Schema.parse("ts timestamptz").fields()))
                .withEventTime(Optional.of("ts"))
                .withProperties(Map.of(TableConfig.TYPE, "merge_on_read")));
    table.append(1, 2, 3);
    new HudiItself(table).upsert("new", 2);
    new HudiItself(table).delete(3);
  }

  private List<String> merged(Snapshot snapshot) {
    Path target = folder.resolve("merged.parquet");
    snapshot.merge(snapshot.files().get(0), target);
    return TestTable.rows(target).stream()
        .map(row -> row.get(AvroSchemas.RECORD_KEY) + " " + row.get("name"))
        .sorted()
        .toList();
  }

  @Test
  void logFilesArePendingUntilOptimizeCompactsThem() {
    Snapshot logged = table.store.current();
    assertThat(logged.files())
        .singleElement()
        .satisfies(
            file -> {
              assertThat(file.pending().ids()).hasSize(2);
              assertThat(file.stats()).isEmpty();
            });
    assertThat(merged(logged)).containsExactly("1 old", "2 new");
    assertThat(merged(table.store.at(table.store.timeline().get(1).id())))
        .containsExactly("1 old", "2 new", "3 old");

    Transaction transaction = table.begin(Operation.UPSERT);
    table.land(
        transaction,
        change(
            List.of(
                table.write(transaction.successorOf(logged.files().get(0)), Partition.NONE, 1, 2)),
            logged.files()));

    assertThat(table.store.current().files())
        .extracting(DataFile::pending)
        .containsExactly(DataFile.Pending.NONE);
  }

  @Test
  void baseRowsStayInPlaceAndLoseOnlyToRecordsThatAreAsNew() {
    Path logged = folder.resolve("logged.parquet");
    new HudiItself(table).upsertAt(0, "stale", 1);
    Snapshot stale = table.store.current();

    assertThat(stale.mergeApart(stale.files().get(0), logged).orElseThrow().stream())
        .containsExactly(1, 2);
    assertThat(TestTable.rows(logged))
        .extracting(row -> row.get("id") + " " + row.get("name"))
        .containsExactly("2 new");
    assertThat(merged(stale)).containsExactly("1 old", "2 new");

    new HudiItself(table).upsertAt(1, "tied", 1, 3);
    Snapshot tied = table.store.current();

    assertThat(tied.mergeApart(tied.files().get(0), logged).orElseThrow().stream())
        .containsExactly(0, 1, 2);
    assertThat(TestTable.rows(logged))
        .extracting(row -> row.get("id") + " " + row.get("name"))
        .containsExactlyInAnyOrderElementsOf(merged(tied))
        .contains("1 tied");
  }

  @Test
  void everyRowOfARepeatedKeyIsUpdatedOrDeleted() {
    TestTable repeats =
        new TestTable(folder.resolve("repeats"), table.store.current().definition());
    repeats.append(1, 2, 3, 1, 2, 3);
    new HudiItself(repeats).upsert("new", 2);
    new HudiItself(repeats).delete(3);
    Snapshot snapshot = repeats.store.current();
    Path logged = folder.resolve("logged.parquet");

    assertThat(snapshot.mergeApart(snapshot.files().get(0), logged).orElseThrow().stream())
        .containsExactly(1, 2, 4, 5);
    assertThat(TestTable.rows(logged))
        .extracting(row -> row.get("id") + " " + row.get("name"))
        .containsExactly("2 new", "2 new");
  }

  @Test
  void aSliceOfLogFilesAloneIsFound() throws Exception {
    Files.delete(table.store.current().files().get(0).location().toPath());
    table.configure(Map.of(TableConfig.INDEXES, ""));

    assertThat(merged(table.store.current())).containsExactly("2 new");
  }
}
