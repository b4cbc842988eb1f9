package dev.tarn.flink.frame;

import static java.util.stream.Collectors.joining;
import static org.apache.flink.table.api.Expressions.$;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.LoadOptions;
import dev.tarn.TableOptions;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.flink.run.JobResult;
import dev.tarn.flink.run.Scripts;
import dev.tarn.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DataFramesTest extends Scripts {
  private final DataFrames frames = DataFrames.batch(SESSION);
  private DataFrame trips;

  @BeforeEach
  void readTrips() throws IOException {
    Files.writeString(
        folder.resolve("trips.csv"),
        """
        id;city;value;at
        1;Oslo;10;2024-01-01 10:00:00.000001
        2;Oslo;20;2024-01-01 10:59:59.999999
        3;Rome;5;2024-01-01 11:00:00
        4;"Kyiv; old town";7;2024-01-01 11:30:00
        """);
    trips = frames.readCsv(path("trips.csv"));
  }

  @AfterEach
  void close() {
    frames.close();
  }

  private static List<String> rows(DataFrame frame) {
    return frame.collect().stream()
        .map(row -> row.toString().replaceAll("^\\+I\\[|]$", ""))
        .toList();
  }

  @Test
  void stepsGiveTheRowsThatTheySay() {
    DataFrame lands =
        frames.fromRows(
            "city STRING, land STRING", List.of(Row.of("Oslo", "NO"), Row.of("Lima", "PE")));
    DataFrame sums =
        trips
            .filter("id < 4 -- not the last")
            .withColumn("value", "`value` * 2")
            .withColumn("one", $("id").minus($("id")).plus(1))
            .renameColumn("value", "fare")
            .join(lands, JoinType.FULL, "city")
            .groupBy("city", "land")
            .agg("sum(fare) AS total", "sum(`one`) AS n");
    assertThat(rows(sums.sort("total DESC NULLS LAST").limit(3)))
        .containsExactly("Oslo, NO, 60, 2", "Rome, null, 10, 1", "Lima, PE, null, null");

    DataFrame cities = trips.select("city");
    frames.fromTable(cities.toTable().distinct()).createView("cities");
    Map<String, DataFrame> steps = new TreeMap<>();
    steps.put("anti", cities.join(lands, JoinType.ANTI, "city"));
    steps.put(
        "exists",
        frames.sql(
            "SELECT * FROM cities c WHERE EXISTS (SELECT 1 FROM cities d WHERE d.city > c.city AND d.city < 'P')"));
    steps.put("both", cities.intersect(lands.dropColumns("land")));
    steps.put("sql", frames.sql("SELECT * FROM cities WHERE city LIKE 'O%'"));
    steps.put(
        "top", trips.topN(1, List.of("city"), "id DESC").filter($("id").isEqual(2)).select("city"));
    assertThat(
            rows(
                steps.entrySet().stream()
                    .map(
                        step ->
                            step.getValue()
                                .withColumn("step", "CAST('" + step.getKey() + "' AS STRING)"))
                    .reduce(DataFrame::unionAll)
                    .orElseThrow()))
        .containsExactlyInAnyOrder(
            "Rome, anti",
            "Kyiv; old town, anti",
            "Kyiv; old town, exists",
            "Oslo, both",
            "Oslo, sql",
            "Oslo, top");
  }

  @Test
  void windowsAgreeInBatchAndStreaming() {
    Duration hour = Duration.ofHours(1);
    Function<DataFrame, DataFrame> sums =
        frame ->
            frame
                .groupBy("window_start", "window_end")
                .agg("sum(`value`)")
                .dropColumns("window_end");
    List<String> expected = List.of("2024-01-01T10:00, 30", "2024-01-01T11:00, 12");
    assertThat(rows(sums.apply(trips.distinct().tumble("at", hour))))
        .containsExactlyInAnyOrderElementsOf(expected);
    try (DataFrames streams = DataFrames.streaming(SESSION, Duration.ofSeconds(1))) {
      DataFrame timed =
          streams.readCsv(
              path("trips.csv"),
              new ReadSpec()
                  .computedColumn("t", "CAST(`at` AS TIMESTAMP(3))")
                  .watermark("t", Duration.ofSeconds(5)));
      assertThat(rows(sums.apply(timed.tumble("t", hour))))
          .containsExactlyInAnyOrderElementsOf(expected);
      assertThat(sums.apply(timed.hop("t", hour, hour.multipliedBy(2))).explain())
          .contains("HOP(", "size=[2 h]");
      assertThat(sums.apply(timed.cumulate("t", hour, Duration.ofDays(1))).explain())
          .contains("CUMULATE(");
      assertThat(timed.session("t", hour, "city").explain()).contains("SESSION(", "city");
      assertRefused(
          () -> timed.writeJson(path("out"), new WriteSpec().overwrite()),
          ErrorCode.INVALID_USAGE,
          "cannot overwrite");
    }
  }

  @Test
  void aNullPartitionOfPlainFilesIsReadBackAsNull() {
    frames
        .sql("SELECT 1 AS id, CAST(NULL AS STRING) AS city")
        .writeJson(path("j"), new WriteSpec().partitionBy("city"));

    assertThat(frames.readJson(path("j")).collect()).hasToString("[+I[1, null]]");
  }

  @Test
  void aStatementSetStagesExplainsAndThenReadsItsSourceOnce() {
    WriteSpec byCity = new WriteSpec().partitionBy("city").overwrite();
    assertThat(trips.writeParquet(path("p"), byCity).sinks().get(0).rows()).hasValue(4);
    frames.useTarnCatalog(Map.of("home", folder.toString()));
    frames.executeSql("CREATE TABLE named (city STRING, id BIGINT)");

    StatementSet set = frames.createStatementSet();
    trips.filter("id = 1").writeParquet(path("p"), byCity, set);
    trips.filter("id > 1").writeJson(path("j"), set);
    trips
        .filter("id > 2")
        .writeTable(path("t"), new TableSpec().format(Format.DELTA).clusteredBy("id"), set);
    trips.select("id", "city").writeCatalogTable("named", set);
    trips.writeGeneric("blackhole", new WriteSpec(), set);
    for (int i = 0; i < 2; i++) {
      assertThat(set.explain().split("== Optimized Execution Plan ==")[1])
          .containsOnlyOnce("TableSourceScan");
    }
    assertThat(folder.resolve("j")).doesNotExist();
    assertThat(folder.resolve("t")).doesNotExist();

    JobResult job = set.execute();
    assertThat(job.sinks().stream().map(sink -> sink.rows().orElse(-1)))
        .containsExactly(1L, 3L, 2L, 4L, 4L);
    assertThat(job.sinks().get(2).version()).isPresent().isEqualTo(tarn.table(path("t")).version());
    assertThat(set.targets()).isEmpty();
    assertThat(
            rows(
                Stream.of(
                        frames.readParquet(path("p")),
                        frames.readJson(path("j")),
                        frames.readTable(path("t")),
                        frames.readCatalogTable("named"))
                    .map(frame -> frame.agg("sum(id)", "count(DISTINCT city)"))
                    .reduce(DataFrame::unionAll)
                    .orElseThrow()))
        .containsExactlyInAnyOrder("8, 3", "9, 3", "7, 2", "10, 3");
  }

  @Test
  void aFrameReadsTheTableAsItIsWhenItsJobIsPlanned() {
    tarn.load(path("t"), text("id\n1\n"), new LoadOptions());
    String some = IntStream.range(0, 300).mapToObj(i -> "" + (i * 2 + 1)).collect(joining(", "));
    DataFrame odd = frames.readTable(path("t")).filter("id IN (" + some + ")");
    tarn.load(path("t"), text("id\n2\n3\n"), new LoadOptions());
    assertThat(odd.count()).isEqualTo(2);
  }

  @Test
  void filesInSeveralSplitsKeepTheirFolderColumns() throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve("in/day=1")).resolve("a.json"), "{\"a\":1}\n");
    Files.writeString(
        Files.createDirectories(folder.resolve("in/day=2")).resolve("b.json"),
        "{\"a\":2,\"b\":{\"c\":true}}\n");
    assertThat(
            rows(
                frames
                    .readJson(path("in"), new ReadSpec().option("scan.split-size", "1KB"))
                    .select("a", "b.c", "day")))
        .containsExactlyInAnyOrder("1, null, 1", "2, true, 2");
  }

  @Test
  void aWatchedFolderGivesNewFilesUntilAnInterrupt() throws IOException {
    Path watched = Files.createDirectory(folder.resolve("watched"));
    Files.writeString(watched.resolve("a.json"), "{\"id\":1}\n");
    Files.writeString(folder.resolve("b.json"), "{\"id\":2}\n");
    List<Object> seen = new ArrayList<>();
    try (DataFrames streams = DataFrames.streaming(SESSION, Duration.ofMillis(100))) {
      DataFrame ids =
          streams.readJson(
              watched.toString(),
              new ReadSpec().schema("id INT").monitorInterval(Duration.ofMillis(50)));
      Consumer<Row> visitor =
          row -> {
            seen.add(row.getField("id"));
            if (!folder.resolve("b.json").toFile().renameTo(watched.resolve("b.json").toFile())) {
              Thread.currentThread().interrupt();
            }
          };
      assertRefused(() -> ids.forEach(visitor), ErrorCode.JOB_FAILED, "was cancelled");
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(seen).containsExactly(1, 2);
  }

  @Test
  void faultsAreRefusedBeforeAnythingRuns() {
    StatementSet set = frames.createStatementSet();
    assertRefused(set::execute, ErrorCode.INVALID_USAGE, "empty");
    assertRefused(
        () -> trips.writeCatalogTable("missing", set),
        ErrorCode.TABLE_NOT_FOUND,
        "no table missing");
    try (DataFrames others = DataFrames.batch(SESSION)) {
      assertRefused(
          () -> trips.writeJson(path("j"), others.createStatementSet()),
          ErrorCode.INVALID_USAGE,
          "another environment");
      assertRefused(
          () -> others.fromTable(trips.toTable()), ErrorCode.INVALID_USAGE, "another environment");
    }
    assertRefused(() -> trips.select("fare"), ErrorCode.INVALID_QUERY, "Column 'fare' not found");
    assertRefused(
        () -> trips.join(trips, "id"), ErrorCode.INVALID_USAGE, "both frames have a column city");
    assertRefused(() -> frames.readParquet(path("none")), ErrorCode.INVALID_INPUT, "no such file");
    assertRefused(
        () -> trips.writeJson(path("j"), new WriteSpec().option("format", "csv")),
        ErrorCode.INVALID_USAGE,
        "'format'");
    tarn.create(path("t"), Schema.parse("id int"), new TableOptions());
    for (String target : List.of(path("t"), "file:" + path("t"), path("t/data"), path(""))) {
      assertRefused(
          () -> trips.writeParquet(target, new WriteSpec().overwrite()),
          ErrorCode.INVALID_USAGE,
          "is a table");
    }
    assertThat(set.targets()).isEmpty();

    trips.writeJson(path("j"), new WriteSpec().option("colour", "red"), set);
    assertRefused(set::execute, ErrorCode.INVALID_QUERY, "Unsupported options: colour");
    assertThat(set.targets()).containsExactly(path("j"));
  }
}
