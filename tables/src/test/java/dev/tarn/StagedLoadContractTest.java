package dev.tarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.LoadResult.Status;
import dev.tarn.StagedLoad.Keys;
import dev.tarn.StagedLoad.Replaces;
import dev.tarn.StagedLoad.Step;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Sql;
import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import dev.tarn.storage.ForwardingStore;
import dev.tarn.storage.Store;
import dev.tarn.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class StagedLoadContractTest extends Lake {
  private static final Schema COLUMNS = Schema.parse("id bigint, v bigint");
  private static final Step FIRST = new Step("s", 0, 1);
  private static final Step SECOND = new Step("s", 1, 2);

  @Tag("pitfall-18")
  @Contract
  void aCommitWhoseReplyIsLostIsNotRepeated(Format format) {
    List<String> parts = List.of(stage(open(in(format)), ids(0, 3)));

    assertThatThrownBy(
            () ->
                open(tarn.withStore(new DiesAtCommit()), in(format), Replaces.NOTHING)
                    .commit(parts, FIRST))
        .isInstanceOf(TarnException.class);
    assertRows(ids(0, 3));
    // Neither its files nor its version are left to tell that it landed.
    append(ids(3, 4));
    rewriteAll();
    table().vacuum(Duration.ZERO);
    table().alter(new Alteration().addColumn("extra int"));

    assertThat(open(in(format)).commit(parts, FIRST).status()).isEqualTo(Status.REPEATED);
    assertThat(query("SELECT count(*) FROM t")).containsExactly("4");
    assertThat(staged()).isEmpty();
  }

  @Contract
  void ofTwoAttemptsAtOnceOneCommits(Format format) {
    StagedLoad load = open(in(format));
    List<String> parts = List.of(stage(load, ids(0, 3)), stage(load, ids(3, 5)));
    // The rival does not get as far as releasing the parts.
    Runnable rival =
        () ->
            assertThatThrownBy(
                () ->
                    open(tarn.withStore(new DiesAtCommit()), in(format), Replaces.NOTHING)
                        .commit(parts, FIRST));

    assertThat(open(racing(rival), in(format), Replaces.NOTHING).commit(parts, FIRST).status())
        .isEqualTo(Status.REPEATED);
    assertRows(ids(0, 5));
  }

  @Contract
  void streamsShareATableAndEachKeepsItsPosition(Format format) {
    StagedLoad load = open(in(format));
    List<String> first = List.of(stage(load, ids(0, 1)));
    load.commit(first, FIRST);
    List<String> other = List.of(stage(load, ids(1, 2)));
    open(racing(() -> load.commit(other, new Step("other", 0, 1))), in(format), Replaces.NOTHING)
        .commit(List.of(stage(load, ids(2, 3))), SECOND);

    assertThat(load.commit(first, FIRST).status()).isEqualTo(Status.REPEATED);
    List<String> forked = List.of(stage(load, ids(9, 10)));
    for (Step step : List.of(new Step("s", 1, 3), FIRST)) {
      assertThatThrownBy(() -> load.commit(forked, step))
          .hasMessageContaining("could double or lose rows");
    }
    assertRows(ids(0, 3));
    assertThat(table().definition().properties().keySet())
        .noneMatch(name -> name.contains("stream"));
  }

  @Contract
  void aBatchIsCommittedOnceThoughItsRowsAreStagedAgain(Format format) {
    StagedLoad load = open(in(format));
    load.commit(List.of(stage(load, ids(0, 3))), "job");

    assertThat(load.commit(List.of(stage(load, ids(0, 3))), "job").status())
        .isEqualTo(Status.REPEATED);
    assertRows(ids(0, 3));
  }

  @Contract
  void vacuumSparesPartsUntilTheyAreAbandoned(Format format) throws IOException {
    StagedLoad load = open(in(format));
    String abandoned = stage(load, ids(0, 1));
    try (Stream<Path> files = Files.walk(Path.of(path()))) {
      for (Path file : files.filter(each -> each.toString().contains(abandoned)).toList()) {
        Files.setLastModifiedTime(
            file, FileTime.from(Instant.now().minus(Parts.LIFETIME.plusDays(1))));
      }
    }
    String waiting = stage(load, ids(1, 3));

    assertThat(table().vacuum(Duration.ZERO).files())
        .filteredOn(file -> file.name().contains(abandoned))
        .hasSize(2);

    assertThatThrownBy(() -> load.commit(List.of(abandoned, waiting), FIRST))
        .hasMessageContaining("are gone");
    load.commit(List.of(waiting), FIRST);
    assertRows(ids(1, 3));
  }

  @Contract
  void aPartWhoseFileAnotherEngineRemovedIsNotCommitted(Format format) {
    StagedLoad load = open(in(format));
    String part = stage(load, ids(0, 1));
    tarn.storage().walk(Location.parse(path())).stream()
        .filter(file -> file.location().name().startsWith("tarn-" + part))
        .forEach(file -> tarn.storage().delete(file.location()));

    assertThatThrownBy(() -> load.commit(List.of(part), FIRST)).hasMessageContaining("are gone");
    assertThat(files()).isEmpty();
  }

  @Contract
  void filesOutlastANewColumn(Format format) {
    StagedLoad load = open(in(format).partitionKey("v"));
    String before = stage(load, ids(0, 2));
    table().alter(new Alteration().addColumn("extra int"));

    load.commit(List.of(before, stage(open(in(format)), ids(2, 3))), FIRST);

    assertThat(query("FROM t WHERE extra IS NULL ORDER BY id"))
        .containsExactly("0|0|null", "1|1|null", "2|0|null");
  }

  @Contract
  void aLoadFollowsALayoutThatChangesBesideIt(Format format) {
    StagedLoad load = open(clustered(format, "id"));
    String before = stage(load, ids(0, 2));
    table()
        .alter(
            format == Format.DELTA
                ? new Alteration().clusteredBy("v")
                : new Alteration().zorderBy("v"));

    load.commit(List.of(before, stage(open(clustered(format, "id")), ids(2, 3))), FIRST);

    assertRows(ids(0, 3));
  }

  @Test
  void aMergeOnReadTableTakesFilesAndChanges() {
    StagedLoad load = open(in(Format.HUDI).property("hoodie.table.type", "MERGE_ON_READ"));
    load.commit(List.of(stage(load, ids(0, 3))), FIRST);
    StagedLoad keyed = open(new TableOptions().key("id"));

    keyed.commit(List.of(stage(keyed, changes("(0, 7, false), (1, 0, true)"))), SECOND);

    assertThat(query("FROM t ORDER BY id")).containsExactly("0|7", "2|0");
  }

  @Test
  void hudisDerivedColumnsAreMadeAnewWhateverIsSent() {
    tarn.create(
        path(),
        Schema.parse("id bigint, ts timestamptz"),
        in(Format.HUDI).partitionedBy("year(ts)").eventTime("ts").key("id"));
    StagedLoad load = open(in(Format.HUDI));
    String row = "SELECT %d AS id, TIMESTAMPTZ '2024-05-01 00:00:00Z' AS ts";

    load.commit(
        List.of(stage(load, row.formatted(1)), stage(load, row.formatted(2) + ", 7 AS year")),
        FIRST);

    assertThat(query("SELECT id, year FROM t ORDER BY id")).containsExactly("1|2024", "2|2024");
  }

  @Contract
  void changesApplyInTheirOrder(Format format) {
    StagedLoad load = open(in(format).key("id").eventTime("v"));
    load.commit(
        List.of(
            stage(
                load,
                changes(
                    "(1, 5, false), (2, 5, false), (3, 5, false), (4, 5, false), (5, 5, false)"))),
        FIRST);
    List<String> parts =
        List.of(
            stage(
                load,
                changes(
                    "(1, 4, false), (2, 0, true), (3, 9, false), (3, 0, true), (6, 1, false), (4, 7, false)")),
            stage(
                load,
                changes(
                    "(3, 2, false), (3, 1, false), (6, 1, true), (4, 6, false), (7, 0, true), (8, 1, false)")));

    open(racing(this::rewriteAll), in(format), Replaces.NOTHING).commit(parts, SECOND);

    assertThat(query("FROM t ORDER BY id")).containsExactly("1|5", "3|2", "4|7", "5|5", "8|1");
    assertThat(staged()).isEmpty();
  }

  @Contract
  void aKeyedOverwriteKeepsOneRowAKeyAndTheOtherPartitions(Format format) {
    make(in(format).key("id").partitionKey("v"), ids(0, 4));
    StagedLoad load = open(tarn, in(format), Replaces.PARTITIONS);

    load.commit(List.of(stage(load, changes("(7, 1, false), (7, 1, false)"))), "job");

    assertThat(query("FROM t ORDER BY id")).containsExactly("0|0", "2|0", "7|1");
  }

  @Test
  void partitionsOfAnEarlierLayoutTakeAppendsButNoOverwrite() {
    StagedLoad load = open(in(Format.ICEBERG));
    String before = stage(load, ids(0, 4));
    table().alter(new Alteration().addPartition("v"));
    load.commit(List.of(before), FIRST);
    StagedLoad overwrite = open(tarn, in(Format.ICEBERG), Replaces.PARTITIONS);

    assertThatThrownBy(() -> overwrite.commit(List.of(stage(overwrite, ids(5, 6))), "job"))
        .hasMessageContaining("earlier partitioning");
    assertRows(ids(0, 4));
  }

  @Test
  void theFirstVersionOfARecordStaysReadable() {
    tarn.create(path(), Schema.parse("a int"), new TableOptions());
    String column = "00000001" + "0000000161" + "0000000161" + "00000001" + "00000003696e74" + "01";
    String file = "00000001" + "0000000166" + "0000000000000003" + "0000000000000064";
    String stats =
        "00000001"
            + "0000000161"
            + "690000000000000007"
            + "6e"
            + "0000000000000001"
            + "ffffffffffffffff";
    byte[] stored =
        HexFormat.of().parseHex("0100" + column + "000000025b5d" + "00000000" + file + stats);

    assertThat(PartRecord.read(stored, handle(), handle().store().current()).files())
        .containsExactly(
            new DataFile(
                Location.parse(path()).resolve("f"),
                3,
                100,
                Partition.NONE,
                Map.of(ColumnPath.of("a"), new ColumnStats(new Value.Int(7), null, 1L, null)),
                DataFile.Pending.NONE));
  }

  private StagedLoad open(TableOptions options) {
    return open(tarn, options, Replaces.NOTHING);
  }

  private StagedLoad open(Tarn through, TableOptions options, Replaces replaces) {
    return StagedLoad.open(
        through,
        path(),
        COLUMNS,
        new StagedLoad.Options(options, Keys.UPSERT_IF_KEYED, replaces, false));
  }

  private String stage(StagedLoad load, String rows) {
    try (StagedLoad.Draft draft = load.newDraft()) {
      duck("COPY (" + rows + ") TO " + Sql.text(draft.file().toString()));
      return draft.stage();
    }
  }

  private static String ids(int from, int to) {
    return "SELECT range AS id, range % 2 AS v FROM range(" + from + ", " + to + ")";
  }

  private static String changes(String values) {
    return "FROM (VALUES " + values + ") c(id, v, " + StagedLoad.DELETED.name() + ")";
  }

  private List<String> staged() {
    return tarn.storage().list(Location.parse(path()).resolve(".tarn/staged"));
  }

  /** Publishes a commit's file, and from then on answers nothing. */
  private static final class DiesAtCommit extends ForwardingStore {
    private final Store disk = Stores.standard();
    private boolean dead;

    @Override
    protected Store delegate(Location location) {
      if (dead) {
        throw new IllegalStateException("connection lost");
      }
      return disk;
    }

    @Override
    public boolean putIfAbsent(Location file, byte[] content) throws IOException {
      boolean put = super.putIfAbsent(file, content);
      if (file.name().matches("v\\d+\\.metadata\\.json|\\d{20}\\.json|[\\d_]+\\.commit")) {
        dead = true;
        throw new IOException("connection lost");
      }
      return put;
    }
  }
}
