package dev.tarn.iceberg;

import static dev.tarn.iceberg.Fixture.FORMAT;
import static org.apache.iceberg.expressions.Expressions.alwaysTrue;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.Location;
import dev.tarn.core.Version;
import dev.tarn.format.Change;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.format.Snapshot;
import dev.tarn.format.TableStore;
import dev.tarn.format.Transaction;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.TableDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitTest {
  @TempDir Path folder;

  @Test
  void firstLoadMakesTableAndSnapshotInOneFile() {
    Location location = Location.of(folder);
    TableStore store =
        FORMAT.create(
            location,
            Fixture.definition("id bigint not null, s struct<a list<int>, m map<string, int>>"));
    Snapshot empty = store.current();
    Transaction transaction = store.begin(empty, Operation.APPEND, List.of());
    assertThat(folder).isEmptyDirectory();

    Change change = Fixture.adding(transaction, List.of(), "a");
    transaction.commit(empty, change);

    assertThat(Fixture.STORAGE.list(location.resolve("metadata")))
        .filteredOn(name -> !name.endsWith(".avro"))
        .containsExactly("v1.metadata.json", "version-hint.text");
    assertThat(store.current()).isSameAs(store.current());
    assertThat(store.current().definition()).isEqualTo(empty.definition());
    assertThat(store.current().files().get(0).location())
        .isEqualTo(change.added().get(0).location());
  }

  @Test
  void secondMakerLosesAndThenReadsTheWinnersTable() {
    TableDefinition mine = Fixture.definition("other string");
    TableStore loser = FORMAT.create(Location.of(folder), mine);
    Fixture winner = new Fixture(folder, "id int");

    assertThat(loser.alter(loser.current(), mine)).isInstanceOf(CommitOutcome.LostRace.class);
    assertThat(loser.current().definition()).isEqualTo(winner.stored());
  }

  @Test
  void staleCommitIsNeverRebased() {
    Fixture table = new Fixture(folder, "id int");
    Snapshot base = table.store.current();
    Transaction transaction = table.store.begin(base, Operation.APPEND, List.of());
    Change change = Fixture.adding(transaction, List.of(), "a");
    table.outside().updateProperties().set("owner", "other").commit();
    List<String> before = table.metadataNames();

    assertThat(transaction.commit(base, change)).isEqualTo(new CommitOutcome.LostRace(true));
    assertThat(table.metadataNames()).isEqualTo(before);
    assertThat(transaction.commit(table.store.current(), change))
        .isInstanceOf(CommitOutcome.Landed.class);
    assertThat(table.files()).hasSize(1);
  }

  @Test
  void ofRacingCommitsOneLandsAndTheOthersLeaveNothing() throws Exception {
    Fixture table = new Fixture(folder, "id int");
    Snapshot base = table.store.current();
    Callable<CommitOutcome> append =
        () -> {
          Transaction transaction =
              FORMAT.open(table.location).begin(base, Operation.APPEND, List.of());
          return transaction.commit(base, Fixture.adding(transaction, List.of(), "a"));
        };
    ExecutorService pool = Executors.newFixedThreadPool(8);
    List<CommitOutcome> outcomes = new ArrayList<>();
    for (Future<CommitOutcome> outcome : pool.invokeAll(Collections.nCopies(8, append))) {
      outcomes.add(outcome.get());
    }
    pool.shutdown();

    assertThat(outcomes).filteredOn(CommitOutcome.LostRace.class::isInstance).hasSize(7);
    assertThat(table.files()).hasSize(1);
    assertThat(table.metadataNames()).filteredOn(name -> name.endsWith(".avro")).hasSize(2);
  }

  @Test
  void hintAndDraftsOfOtherEnginesAreIgnored() throws IOException {
    Fixture table = new Fixture(folder, "id int");
    table.append("a");
    Path hint = folder.resolve("metadata/version-hint.text");
    Files.writeString(hint, "99");
    Files.writeString(
        folder.resolve("metadata/12345678-aaaa-bbbb-cccc-123456789012.metadata.json"), "{");
    table.append("b");
    Files.delete(hint);
    table.append("c");

    assertThat(hint).hasContent("4");
    assertThat(table.planned(alwaysTrue())).hasSize(3);
  }

  @Test
  void compressedMetadataHasTheNameThatOtherWritersRaceFor() throws IOException {
    Fixture table = Fixture.withProperty(folder, "write.metadata.compression-codec", "gzip");
    table.append("a");

    assertThat(table.metadataNames()).contains("v2.gz.metadata.json");
    assertThat(table.planned(alwaysTrue())).hasSameSizeAs(table.files()).hasSize(1);
  }

  @Test
  void operationsBecomeTheirKindOfSnapshot() {
    Fixture table = new Fixture(folder, "id int");
    Version first = table.append("a");
    table.overwrite("b");
    table.commit(Operation.UPSERT, next -> Fixture.adding(next, table.files(), "c"));
    table.commit(Operation.OPTIMIZE, next -> Fixture.adding(next, table.files(), "d"));
    table.commit(
        Operation.DELETE,
        next -> new Change(List.of(), table.files(), Ordering.NONE, Optional.empty()));

    assertThat(table.actions())
        .containsExactly("append", "overwrite", "overwrite", "replace", "delete");
    assertThat(table.files()).isEmpty();
    assertThat(table.store.at(first).files()).hasSize(1);
    assertThat(table.store.current().hasBatch("c")).isTrue();
    assertThat(table.store.current().hasBatch("e")).isFalse();
    assertThatThrownBy(() -> table.store.at(new Version("7"))).hasMessageContaining("no version 7");
  }

  @Tag("pitfall-14")
  @Test
  void equalityDeleteMadeDuringOptimizeStillApplies() {
    Fixture table = new Fixture(folder, "id int");
    table.append("a");
    List<DataFile> inputs = table.files();
    Transaction optimize = table.store.begin(table.store.current(), Operation.OPTIMIZE, inputs);
    Table outside = table.outside();
    outside
        .newRowDelta()
        .addDeletes(
            FileMetadata.deleteFileBuilder(outside.spec())
                .ofEqualityDeletes(1)
                .withPath(folder + "/data/deletes.parquet")
                .withFileSizeInBytes(10)
                .withRecordCount(1)
                .build())
        .commit();
    assertThat(table.files().get(0).pending().ids()).containsExactly("deletes.parquet");

    optimize.commit(table.store.current(), Fixture.adding(optimize, inputs, "b"));

    assertThat(table.files()).hasSize(1);
    assertThat(table.files().get(0).location()).isNotEqualTo(inputs.get(0).location());
    assertThat(table.files().get(0).pending().ids()).containsExactly("deletes.parquet");
  }

  @Test
  void fileThatIsListedTwiceIsNotRemovedOnce() throws IOException {
    Fixture table = new Fixture(folder, "id int");
    table.append("a");
    table.outside().newAppend().appendFile(table.planned(alwaysTrue()).get(0)).commit();

    assertThatThrownBy(
            () ->
                table.commit(
                    Operation.OPTIMIZE,
                    next -> Fixture.adding(next, table.files().subList(0, 1), "b")))
        .hasMessageContaining("2 times");
    assertThat(table.files()).hasSize(2);
  }

  @Test
  void manifestsStayMergedAndOldMetadataGoesAfterItsGrace() throws IOException {
    Fixture table = Fixture.withProperty(folder, "write.metadata.previous-versions-max", "5");
    for (int i = 0; i < 30; i++) {
      table.append("batch " + i);
    }
    assertThat(table.metadataNames()).filteredOn(MetadataFolder::isVersion).hasSize(31);
    for (String name : table.metadataNames()) {
      Files.setLastModifiedTime(folder.resolve("metadata/" + name), FileTime.fromMillis(0));
    }
    table.append("last");

    Table outside = table.outside();
    assertThat(outside.currentSnapshot().allManifests(outside.io())).hasSizeLessThan(20);
    assertThat(table.metadataNames()).filteredOn(MetadataFolder::isVersion).hasSize(6);
    assertThat(table.files()).hasSize(31);
  }
}
