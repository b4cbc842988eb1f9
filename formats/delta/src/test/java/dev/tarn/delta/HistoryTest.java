package dev.tarn.delta;

import static dev.tarn.delta.TestTable.STORAGE;
import static dev.tarn.delta.TestTable.assertFails;
import static dev.tarn.delta.TestTable.columns;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Version;
import dev.tarn.format.Change;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Expiry;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.format.Transaction;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Schema;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
  private TestTable table;
  private final List<DataFile> files = new ArrayList<>();

  /** Version n holds only file n. */
  @BeforeEach
  void overwriteThreeTimes(@TempDir Path folder) {
    table = TestTable.create(folder, columns("a int"));
    files.add(table.append());
    for (int i = 0; i < 3; i++) {
      files.add(table.replaceAll(Operation.OVERWRITE, Ordering.NONE));
    }
  }

  private Optional<CommitOutcome> restore(long version) {
    return table.store.restore(table.store.current(), table.store.at(Version.of(version)));
  }

  private Expiry keepingFrom(int version) {
    return table.store.planExpiry(table.store.timeline().get(version + 1).time());
  }

  @Test
  void restoreBringsFilesBackUnderThePresentDefinition() {
    TableDefinition wider = table.alter(old -> old.withSchema(Schema.parse("a int, `b c` int")));

    assertThat(restore(1)).contains(new CommitOutcome.Landed(Optional.of(Version.of(5))));
    assertThat(table.reread().definition()).isEqualTo(wider);
    assertThat(table.reread().files()).containsExactly(files.get(1));
    assertThat(table.filesByKernel()).containsExactly(files.get(1).location());
  }

  @Test
  void restoreRefusesMissingFilesAndLeavesAReplacedSchemaToACopy() {
    STORAGE.delete(files.get(0).location());
    assertFails(ErrorCode.VERSION_NOT_FOUND, "vacuumed", () -> restore(0));

    TestTable.foreign(
        table.location.toPath(),
        "'minReaderVersion':1,'minWriterVersion':2",
        TestTable.field("a", "string", ""),
        "",
        "");
    assertThat(restore(1)).isEmpty();
  }

  @Test
  void expiryForgetsOnlyWhatStoppedBeingCurrent() {
    Expiry expiry = keepingFrom(2);

    assertThat(expiry.expiredFiles())
        .containsExactlyInAnyOrder(
            files.get(0).location(),
            files.get(1).location(),
            table.log.commit(0),
            table.log.commit(1));
    assertThat(expiry.needs(files.get(2).location())).isTrue();
    assertThat(expiry.needs(table.log.commit(2))).isTrue();
    assertThat(expiry.needs(table.location.resolve("stray.parquet"))).isFalse();
    assertThat(expiry.commit()).isInstanceOf(CommitOutcome.Landed.class);
    assertThat(table.store.at(Version.of(2)).files()).containsExactly(files.get(2));
    for (String gone : List.of("1", "4", "-1", "x")) {
      assertFails(
          ErrorCode.VERSION_NOT_FOUND, "keeps 2 to 3", () -> table.store.at(new Version(gone)));
    }
  }

  @Test
  void expiryKeepsARestoredFile() {
    restore(0);

    assertThat(table.store.planExpiry(Instant.MAX).expiredFiles())
        .contains(files.get(3).location())
        .doesNotContain(files.get(0).location());
    assertThat(table.store.planExpiry(Instant.EPOCH).expiredFiles()).isEmpty();
  }

  @Test
  void expiryLosesToALaterCommit() {
    Expiry expiry = keepingFrom(2);
    restore(0);

    assertThat(expiry.commit()).isInstanceOf(CommitOutcome.LostRace.class);
    assertThat(table.store.timeline()).hasSize(5);
  }

  @Test
  void slowWriterCannotTakeTheNameOfAnExpiredCommit() {
    Snapshot stale = table.store.at(Version.of(0));
    Transaction transaction = table.store.begin(stale, Operation.APPEND, List.of());
    Change change = TestTable.adding(TestTable.file(transaction, Partition.NONE, Map.of()));
    keepingFrom(2).commit();

    assertThat(transaction.commit(stale, change)).isInstanceOf(CommitOutcome.LostRace.class);
    assertThat(STORAGE.exists(table.log.commit(1))).isFalse();
  }
}
