package dev.tarn;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.MaintenanceRun.Outcome;
import dev.tarn.MaintenanceRun.TableResult;
import dev.tarn.core.ByteSize;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.core.Location;
import dev.tarn.core.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MaintainTest extends Lake {
  private Tarn home() {
    return tarn.withHome(folder.resolve("home"));
  }

  private MaintainOptions lake() {
    return new MaintainOptions().folder(folder.resolve("lake").toString());
  }

  private Table loads(String table, TableOptions options, int count, int rows) {
    String name = table.contains(".") ? table : folder.resolve("lake").resolve(table).toString();
    List<Input> input =
        parquet(
            "SELECT n, n % 4 AS part, hash(n) // 2 AS noise FROM range(" + rows + ") numbers(n)");
    for (int i = 0; i < count; i++) {
      home().load(name, input, new LoadOptions().table(options));
    }
    return home().table(name);
  }

  private static Map<String, Outcome> outcomes(MaintenanceRun run) {
    return run.tables().stream()
        .collect(
            toMap(table -> Path.of(table.table()).getFileName().toString(), TableResult::outcome));
  }

  @Test
  void aBrokenTableStopsNoOtherAndOnlyThoseThatAskAreVacuumed() throws IOException {
    Table kept = loads("deep/kept", in(Format.ICEBERG), 3, 10);
    Table swept =
        loads(
            "swept",
            clustered(Format.DELTA, "n", "noise").property("maintenance.vacuum", "0"),
            3,
            10);
    Table hudi = loads("hudi", in(Format.HUDI), 2, 10);
    loads("off", in(Format.DELTA).property("maintenance.optimize", "false"), 2, 10);
    Table broken = loads("broken", in(Format.DELTA), 2, 10);
    Files.writeString(
        broken.handle().store().current().files().get(0).location().toPath(), "not Parquet");
    Version first = kept.timeline().get(0).id();

    assertThat(outcomes(home().maintain(lake().dryRun()))).containsEntry("kept", Outcome.PLANNED);
    assertThat(kept.describe().files()).isEqualTo(3);
    MaintenanceRun run = home().maintain(lake());

    assertThat(outcomes(run))
        .containsAllEntriesOf(
            Map.of(
                "kept",
                Outcome.OPTIMIZED,
                "swept",
                Outcome.OPTIMIZED,
                "off",
                Outcome.SKIPPED,
                "broken",
                Outcome.FAILED));
    assertThat(Stream.of(kept, swept, hudi).map(table -> table.describe().files())).containsOnly(1);
    assertThat(lines(swept.query("SELECT count(*), sum(n) FROM t"))).containsExactly("30|135");
    assertThat(run.tables())
        .filteredOn(table -> table.vacuumedFiles() > 0)
        .extracting(TableResult::table)
        .containsExactly(swept.location().path());
    assertThat(lines(kept.query("SELECT count(*) FROM t", first))).containsExactly("10");
    assertThat(home().maintenanceRuns(10)).containsExactly(run);
    assertThat(outcomes(home().maintain(lake())))
        .containsEntry("kept", Outcome.HEALTHY)
        .containsEntry("swept", Outcome.HEALTHY);
    assertThatThrownBy(() -> kept.alter(new Alteration().property("maintenance.vacuum", "true")))
        .hasMessageContaining("such as 7d");
  }

  @Test
  void theBudgetGoesWhereAByteGainsMostAndPartOfATableWillDo() {
    long crumbs = loads("sales.crumbs", in(Format.DELTA), 4, 10).describe().bytes();
    Table slabs = loads("sales.slabs", in(Format.DELTA).partitionKey("part"), 2, 20_000);
    long budget = crumbs + slabs.describe().bytes() * 6 / 10;

    assertThat(outcomes(home().maintain(new MaintainOptions().maxTime(Duration.ZERO))).values())
        .containsOnly(Outcome.DEFERRED);
    assertThat(
            outcomes(
                home()
                    .maintain(
                        new MaintainOptions()
                            .maxBytes(new ByteSize(slabs.describe().bytes() / 4 + crumbs / 2))
                            .dryRun())))
        .isEqualTo(Map.of("sales.crumbs", Outcome.PLANNED, "sales.slabs", Outcome.DEFERRED));
    MaintenanceRun run =
        home().maintain(new MaintainOptions().schema("sales").maxBytes(new ByteSize(budget)));

    assertThat(run.rewrittenBytes()).isLessThanOrEqualTo(budget);
    assertThat(run.tables()).extracting(TableResult::rewrittenFiles).containsExactly(4, 4);
    assertThat(run.tables().get(1).message()).contains("later run");
    assertThat(home().maintain(new MaintainOptions()).tables())
        .extracting(TableResult::rewrittenFiles)
        .containsExactly(4, 0);
    assertThat(lines(slabs.query("SELECT count(*) FROM t"))).containsExactly("40000");
  }

  @Test
  void aBrokenTableLeavesItsBytesToTheOthersAndThenGoesLast() throws IOException {
    Table broken = loads("broken", in(Format.DELTA), 3, 10);
    long bytes = loads("good", in(Format.DELTA), 2, 10).describe().bytes();
    MaintainOptions budget = lake().maxBytes(new ByteSize(broken.describe().bytes() + bytes / 2));
    Files.writeString(
        broken.handle().store().current().files().get(0).location().toPath(), "not Parquet");

    assertThat(outcomes(home().maintain(budget)))
        .isEqualTo(Map.of("broken", Outcome.FAILED, "good", Outcome.OPTIMIZED));

    loads("good", in(Format.DELTA), 1, 10);
    assertThat(outcomes(home().maintain(budget.dryRun())))
        .isEqualTo(Map.of("broken", Outcome.DEFERRED, "good", Outcome.PLANNED));
  }

  @Test
  void aTableThatOptsOutDuringARunIsLeftAlone() {
    loads("first", in(Format.DELTA), 3, 10);
    Table second = loads("second", in(Format.DELTA), 2, 10);

    MaintenanceRun run =
        racing(() -> second.alter(new Alteration().property("maintenance.optimize", "false")))
            .withHome(folder.resolve("home"))
            .maintain(lake());

    assertThat(outcomes(run))
        .isEqualTo(Map.of("first", Outcome.OPTIMIZED, "second", Outcome.SKIPPED));
  }

  @Test
  void thePaceIsLearnedFromEachCommitOfATable() throws InterruptedException {
    Budget budget = new Budget(new MaintainOptions().maxTime(Duration.ofHours(1)), () -> false);

    assertThat(budget.begin(1)).isTrue();
    Thread.sleep(2);
    assertThat(budget.begin(1L << 30)).isFalse();
    assertThat(budget.begin(1)).isTrue();
  }

  @Test
  void aSecondMaintainerLeavesATableThatTheFirstIsOn() {
    Table table = loads("t", in(Format.ICEBERG), 2, 10);
    List<MaintenanceRun> rivals = new ArrayList<>();

    MaintenanceRun first =
        racing(() -> rivals.add(home().maintain(lake())))
            .withHome(folder.resolve("other"))
            .maintain(lake());

    assertThat(outcomes(rivals.get(0))).containsEntry("t", Outcome.BUSY);
    assertThat(outcomes(first)).containsEntry("t", Outcome.OPTIMIZED);
    assertThat(table.timeline()).hasSize(3);
  }

  @Test
  void recordsAreBoundedAndThoseThatCannotBeReadAreLeftOut() throws IOException {
    Files.createDirectories(folder.resolve("lake"));
    Path records = Files.createDirectories(folder.resolve("home/maintenance"));
    for (int i = 0; i < 250; i++) {
      Files.writeString(
          records.resolve("%013d-000000.json".formatted(i)),
          i % 2 == 0 ? "{" : "{\"format_version\": 2}");
    }

    MaintenanceRun run = home().maintain(lake());

    assertThat(home().maintenanceRuns(5)).containsExactly(run);
    assertThat(tarn.storage().list(Location.of(records))).hasSize(200);
  }
}
