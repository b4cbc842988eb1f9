package dev.tarn.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.LoadOptions;
import dev.tarn.OptimizeOptions;
import dev.tarn.Rows;
import dev.tarn.StagedLoad;
import dev.tarn.Table;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.VacuumResult;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.core.Listener;
import dev.tarn.core.Location;
import dev.tarn.schema.Schema;
import dev.tarn.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Every kind of work on tables in a remote store. */
abstract class TableContract extends OtherWritersContract {
  private static final List<String> CITIES = List.of("Oslo", "São Paulo", "a+b=c%");

  final Tarn tarn = Tarn.open().withThreads(2);

  private static String line(int id, int fare) {
    return id + "," + CITIES.get(id % CITIES.size()) + "," + fare;
  }

  private static byte[] csv(int from, int to, int fare) {
    return bytes(
        IntStream.range(from, to)
            .mapToObj(id -> line(id, fare))
            .collect(Collectors.joining("\n", "id,city,fare\n", "\n")));
  }

  static List<Input> rides(int from, int to, int fare) {
    return List.of(Input.stream("rides.csv", new ByteArrayInputStream(csv(from, to, fare))));
  }

  static List<String> query(Table table, String sql) {
    try (Rows rows = table.query(sql)) {
      return rows.toList().stream()
          .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining(",")))
          .toList();
    }
  }

  static LoadOptions as(Format format) {
    return new LoadOptions().table(new TableOptions().format(format));
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void aTableGoesThroughItsWholeLife(Format format) throws IOException {
    Location place = at("my lake/" + format.id());
    Table table =
        tarn.create(
            place.path(),
            Schema.parse("id bigint not null, city string, fare bigint"),
            new TableOptions().format(format).partitionKey("city").key("id"));
    storage.put(at("in/" + format.id() + "/a.csv"), csv(0, 60, 1));
    table.load(List.of(Input.path(at("in/" + format.id()).path())), new LoadOptions());
    table.load(rides(50, 90, 2), new LoadOptions().mode(LoadOptions.Mode.UPSERT));
    table.load(rides(0, 10, 0), new LoadOptions().mode(LoadOptions.Mode.DELETE));
    List<String> expected =
        IntStream.range(10, 90).mapToObj(id -> line(id, id < 50 ? 1 : 2)).toList();
    assertThat(query(table, "SELECT id, city, fare FROM t ORDER BY id")).isEqualTo(expected);

    OptimizeOptions zorder =
        new OptimizeOptions().strategy(OptimizeOptions.Strategy.ZORDER).columns("id", "fare");
    assertThat(table.optimize(zorder.rewriteAll()).addedFiles()).isEqualTo(CITIES.size());
    storage.put(place.resolve("tarn-orphan.parquet"), bytes("left by a crash"));
    VacuumResult dead = table.vacuum(Duration.ZERO);
    assertThat(dead.files())
        .contains(place.resolve("tarn-orphan.parquet"))
        .noneMatch(storage::exists);
    assertThat(dead.files()).filteredOn(file -> file.path().contains("Oslo")).isNotEmpty();

    Table reopened = Tarn.open().table(place.path());
    assertThat(reopened.format()).isEqualTo(format);
    assertThat(reopened.timeline()).isNotEmpty();
    assertThat(reopened.describe().files()).isEqualTo(CITIES.size());
    assertThat(query(reopened, "SELECT id, city, fare FROM t ORDER BY id")).isEqualTo(expected);
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void vacuumSparesARunningWriter(Format format) {
    String path = at("busy/" + format.id()).path();
    tarn.load(path, rides(0, 10, 1), as(format));
    AtomicBoolean raced = new AtomicBoolean();
    Listener rival =
        new Listener() {
          @Override
          public void progress(String step, double fraction) {
            if (step.equals("Committing") && !raced.getAndSet(true)) {
              tarn.load(path, rides(20, 30, 1), new LoadOptions());
              tarn.table(path).vacuum(Duration.ZERO);
            }
          }
        };
    tarn.withListener(rival).load(path, rides(10, 20, 1), new LoadOptions());
    assertThat(raced).isTrue();
    assertThat(query(tarn.table(path), "SELECT count(*), sum(id) FROM t"))
        .containsExactly("30,435");
  }

  @Test
  void remoteInputFollowsTheRulesOfLocalInput() throws IOException {
    storage.put(at("drop/day=1/a.csv"), csv(0, 3, 1));
    storage.put(at("drop/day=2/b.csv"), csv(3, 5, 1));
    storage.put(at("drop/day=2/_SUCCESS"), new byte[0]);
    storage.put(at("drop/notes.txt"), bytes("id,city,fare\n1,2,3,4\n"));
    String path = scratch.resolve("local").toString();
    tarn.load(path, List.of(Input.path(at("drop/*/*.csv").path())), new LoadOptions());
    assertThat(query(tarn.table(path), "SELECT day, count(*) FROM t GROUP BY 1 ORDER BY 1"))
        .containsExactly("1,3", "2,2");
    storage.put(at("old/_delta_log/0.json"), bytes("{}"));
    storage.put(at("old/p=1/a.csv"), csv(0, 3, 1));
    for (String bad : List.of("drop/notes.txt", "drop/none", "old")) {
      assertFails(
          ErrorCode.INVALID_INPUT,
          () -> tarn.load(path + "2", List.of(Input.path(at(bad).path())), new LoadOptions()),
          at(bad).path());
    }
    assertFails(
        ErrorCode.INVALID_INPUT,
        () -> tarn.load(path, List.of(Input.path(at("old/p=1/*.csv").path())), new LoadOptions()),
        "is a table");
  }

  @Test
  void aMissingTableIsNamed() {
    assertFails(ErrorCode.TABLE_NOT_FOUND, () -> tarn.table(at("none").path()), at("none").path());
  }

  /** Files that stay in place, files that the commit copies, and rows that it merges. */
  @ParameterizedTest
  @CsvSource({"DELTA, APPEND", "HUDI, APPEND", "ICEBERG, UPSERT"})
  void stagedPartsWaitInTheStore(Format format, StagedLoad.Keys keys, @TempDir Path local)
      throws IOException {
    tarn.load(local.toString(), rides(0, 30, 1), as(Format.DELTA));
    Location rows =
        storage.entries(Location.of(local)).stream()
            .map(Storage.Entry::location)
            .filter(file -> file.name().endsWith(".parquet"))
            .findFirst()
            .orElseThrow();
    String path = at("staged/" + format.id()).path();
    TableOptions table = new TableOptions().format(format).partitionKey("city");
    StagedLoad load =
        StagedLoad.open(
            tarn,
            path,
            Schema.parse("id bigint, city string, fare bigint"),
            new StagedLoad.Options(
                keys == StagedLoad.Keys.UPSERT ? table.key("id") : table,
                keys,
                StagedLoad.Replaces.NOTHING,
                false));
    String part;
    try (StagedLoad.Draft draft = load.newDraft()) {
      Files.copy(rows.toPath(), draft.file());
      part = draft.stage();
    }
    tarn.table(path).vacuum(Duration.ZERO);

    load.commit(List.of(part), new StagedLoad.Step("s", 0, 1));

    assertThat(query(tarn.table(path), "SELECT id, city, fare FROM t ORDER BY id"))
        .isEqualTo(IntStream.range(0, 30).mapToObj(id -> line(id, 1)).toList());
    assertThat(storage.list(Location.parse(path).resolve(".tarn/staged"))).isEmpty();
  }
}
