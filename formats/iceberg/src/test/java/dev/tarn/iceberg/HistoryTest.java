package dev.tarn.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.Location;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Expiry;
import dev.tarn.layout.TableDefinition;
import dev.tarn.storage.Storage;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.GenericStatisticsFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
  @TempDir Path folder;

  /** A time after every commit so far and before every later one. */
  private static Instant mark() {
    long now = System.currentTimeMillis();
    while (System.currentTimeMillis() < now + 2) {
      Thread.onSpinWait();
    }
    return Instant.ofEpochMilli(now + 1);
  }

  private static long id(Version version) {
    return Long.parseLong(version.id());
  }

  private static List<Version> versions(Fixture table) {
    return table.store.timeline().stream().map(TimelineEntry::id).toList();
  }

  @Test
  void restoredVersionShowsAgainAtTheTimeOfTheRestore() {
    Fixture table = new Fixture(folder, "id int");
    Version first = table.append("a");
    List<DataFile> files = table.files();
    Version second = table.overwrite("b");
    Instant before = mark();

    table.store.restore(table.store.current(), table.store.at(first));

    assertThat(table.files()).isEqualTo(files);
    assertThat(versions(table)).containsExactly(first, second, first);
    assertThat(table.actions()).containsExactly("append", "overwrite", "restore");
    assertThat(table.store.timeline().get(2).time()).isAfter(before);
    assertThat(table.store.current().hasBatch("b")).isTrue();
    assertThat(table.store.at(first).hasBatch("b")).isFalse();

    Expiry expiry = table.store.planExpiry(mark());
    assertThat(expiry.expiredFiles())
        .contains(table.store.at(second).files().get(0).location())
        .doesNotContain(files.get(0).location());
  }

  @Test
  void expiryKeepsTheVersionThatWasCurrentAtTheCutOff() {
    Fixture table = new Fixture(folder, "id int");
    table.append("a");
    Location dead = table.files().get(0).location();
    Version second = table.overwrite("b");
    Location kept = table.files().get(0).location();
    Instant cutOff = mark();
    Version third = table.overwrite("c");
    TableDefinition definition = table.stored();

    Expiry expiry = table.store.planExpiry(cutOff);
    assertThat(expiry.expiredFiles()).hasSize(3).contains(dead).noneMatch(expiry::needs);
    assertThat(expiry.needs(kept)).isTrue();
    assertThat(expiry.needs(table.location.resolve("data/stray.parquet"))).isFalse();
    assertThat(expiry.commit()).isEqualTo(new CommitOutcome.Landed(Optional.of(third)));
    Fixture.STORAGE.walk(table.location).stream()
        .map(Storage.Entry::location)
        .filter(file -> !expiry.needs(file))
        .forEach(Fixture.STORAGE::delete);

    assertThat(versions(table)).containsExactly(second, third);
    assertThat(table.store.at(second).files()).hasSize(1);
    assertThat(table.outside().currentSnapshot().snapshotId()).isEqualTo(id(third));
    assertThat(table.stored()).isEqualTo(definition);
  }

  @Test
  void batchIdsSurviveExpiryAndAlter() {
    Fixture table = new Fixture(folder, "id int");
    for (String batch : List.of("a,b", "c", "d")) {
      table.append(batch);
      table.store.planExpiry(mark()).commit();
    }
    table.alter(definition -> definition.withProperties(Map.of("owner", "me")));

    assertThat(versions(table)).hasSize(1);
    assertThat(List.of("a,b", "c", "d")).allMatch(table.store.current()::hasBatch);
    assertThat(table.store.current().hasBatch("a")).isFalse();
  }

  @Test
  void onlyTheNewestBatchIdsAreCarried() {
    Fixture table = new Fixture(folder, "id int");
    table.append("a");
    table.append("b");
    table
        .outside()
        .updateProperties()
        .set(BatchIds.CARRIED, "oldest" + ",other".repeat(BatchIds.MAX_CARRIED - 1))
        .commit();
    table.store.planExpiry(mark()).commit();

    assertThat(table.outside().properties().get(BatchIds.CARRIED).split(","))
        .hasSize(BatchIds.MAX_CARRIED)
        .doesNotContain("oldest");
    assertThat(table.store.current().hasBatch("a")).isTrue();
  }

  @Test
  void expiryRespectsTagsBranchesAndStatistics() {
    Fixture table = new Fixture(folder, "id int");
    List<Version> made = Stream.of("a", "b", "c", "d", "e").map(table::overwrite).toList();
    table
        .outside()
        .manageSnapshots()
        .createTag("tag", id(made.get(0)))
        .createBranch("audit", id(made.get(3)))
        .setMinSnapshotsToKeep("audit", 2)
        .commit();
    for (int i = 0; i < 2; i++) {
      table
          .outside()
          .updateStatistics()
          .setStatistics(
              new GenericStatisticsFile(
                  id(made.get(i)), folder + "/metadata/" + i + ".stats", 9, 4, List.of()))
          .commit();
    }

    Expiry expiry = table.store.planExpiry(mark());
    expiry.commit();

    assertThat(table.outside().snapshots())
        .extracting(snapshot -> Version.of(snapshot.snapshotId()))
        .containsExactly(made.get(0), made.get(2), made.get(3), made.get(4));
    assertThat(expiry.needs(table.location.resolve("metadata/0.stats"))).isTrue();
    assertThat(expiry.expiredFiles()).contains(table.location.resolve("metadata/1.stats"));
  }

  @Test
  void expiryLosesToARestoreOfWhatItWouldDelete() {
    Fixture table = new Fixture(folder, "id int");
    Version first = table.append("a");
    table.overwrite("b");
    Expiry expiry = table.store.planExpiry(mark());
    table.store.restore(table.store.current(), table.store.at(first));

    assertThat(expiry.commit()).isInstanceOf(CommitOutcome.LostRace.class);
  }

  @Test
  void tableThatSharesItsFilesIsNotExpired() {
    Fixture table = Fixture.withProperty(folder, "gc.enabled", "false");

    assertThatThrownBy(() -> table.store.planExpiry(Instant.now()))
        .hasMessageContaining("gc.enabled=false");
  }
}
