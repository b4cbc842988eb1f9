package dev.tarn;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tarn.OptimizeOptions.Strategy;
import dev.tarn.core.ByteSize;
import dev.tarn.core.Format;
import dev.tarn.core.TarnException;
import dev.tarn.format.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Ways in which other table writers have lost or misread data; {@code docs/pitfalls.md} lists them.
 * Those that are not here are tagged where they are tested.
 */
class PitfallTest extends Lake {
  private static final OptimizeOptions SORT = new OptimizeOptions().strategy(Strategy.SORT);

  private String liveFiles() {
    return files().stream().map(Lake::reader).collect(joining(", ", "[", "]"));
  }

  private String deltaLog() throws IOException {
    StringBuilder log = new StringBuilder();
    try (Stream<Path> files = Files.list(Path.of(path(), "_delta_log"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".json")).sorted().toList()) {
        log.append(Files.readString(file));
      }
    }
    return log.toString();
  }

  private void unpackDelta(String name) throws IOException, InterruptedException {
    Path archive = Path.of(System.getProperty("tarn.shared", ""), "tables", "delta.tar.gz");
    assumeTrue(Files.exists(archive), "needs " + archive);
    String target = Files.createDirectories(Path.of(path())).toString();
    List<String> tar =
        List.of(
            "tar",
            "xzf",
            archive.toString(),
            "-C",
            target,
            "--strip-components=2",
            "delta/" + name);
    assertThat(new ProcessBuilder(tar).start().waitFor()).isZero();
  }

  private static void inZone(String zone, Runnable work) {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    try {
      work.run();
    } finally {
      TimeZone.setDefault(before);
    }
  }

  @Tag("pitfall-07")
  @ParameterizedTest
  @EnumSource(names = {"ICEBERG", "DELTA"})
  void pitfall07TimestampPartitionsStayPutAcrossZones(Format format) throws IOException {
    String row = "SELECT TIMESTAMPTZ '2024-01-01 23:30:00Z' AS p, p AS ts";
    inZone("Asia/Tokyo", () -> make(in(format).partitionKey("p"), row));
    inZone("America/Denver", () -> append(row));
    inZone("America/Denver", () -> assertThat(optimize().rewrittenFiles()).isEqualTo(2));
    assertRows(row + " FROM range(2)");
    if (format == Format.DELTA) {
      assertThat(deltaLog().lines().filter(line -> line.startsWith("{\"add\"")))
          .hasSize(3)
          .allMatch(line -> line.contains("\"p\":\"2024-01-01T23:30:00.000000Z\""));
    }
  }

  @Tag("pitfall-08")
  @Contract
  void pitfall08OnlyInstantsAreAdjustedToUtc(Format format) throws IOException {
    make(
        in(format),
        "SELECT TIMESTAMP '2024-01-01 12:00:00' AS ntz, TIMESTAMPTZ '2024-01-01 12:00:00Z' AS tz");
    assertThat(adjustedToUtc()).containsExactly("ntz 0", "tz 1");
    rewriteAll();
    assertThat(adjustedToUtc()).containsExactly("ntz 0", "tz 1");
    if (format == Format.DELTA) {
      assertThat(deltaLog()).containsPattern("readerFeatures\":\\[[^]]*timestampNtz");
    }
  }

  /** The flag of each column of microseconds. */
  private List<String> adjustedToUtc() {
    return duck(
        "SELECT DISTINCT name || ' ' || regexp_extract(logical_type, 'isAdjustedToUTC=(.)', 1) FROM parquet_schema("
            + liveFiles()
            + ") WHERE logical_type LIKE '%MICROS=MicroSeconds%' ORDER BY 1");
  }

  @Tag("pitfall-09")
  @ParameterizedTest
  @CsvSource({"kernel-timestamp-INT96, time, 1969", "table_with_edge_timestamps, BIG_DATE, 9999"})
  void pitfall09Int96BecomesTheSameMicroseconds(String name, String column, String year)
      throws Exception {
    unpackDelta(name);
    String instants = "SELECT epoch_us(\"" + column + "\") FROM read_parquet(%s) ORDER BY 1";
    List<String> stored = duck(instants.formatted(liveFiles()));
    List<String> rows = query("FROM t ORDER BY ALL");
    assertThat(rewriteAll().rewrittenFiles()).isPositive();
    assertThat(duck(instants.formatted(liveFiles()))).isEqualTo(stored);
    assertThat(query("FROM t ORDER BY ALL")).isEqualTo(rows).anyMatch(row -> row.contains(year));
    assertThat(adjustedToUtc()).contains(column + " 1");
  }

  @Tag("pitfall-11")
  @ParameterizedTest
  @CsvSource({"dv-with-columnmapping, 35", "table-with-columnmapping-mode-id, 6"})
  void pitfall11MappedColumnsKeepTheirPhysicalNamesAndIds(String name, int count) throws Exception {
    unpackDelta(name);
    List<String> rows = query("SELECT t::VARCHAR FROM t ORDER BY 1");
    assertThat(rewriteAll().rewrittenFiles()).isPositive();
    assertThat(query("SELECT t::VARCHAR FROM t ORDER BY 1")).hasSize(count).isEqualTo(rows);
    assertThat(
            duck(
                "SELECT name || ' ' || (field_id IS NOT NULL) FROM parquet_schema("
                    + liveFiles()
                    + ") WHERE repetition_type <> 'REPEATED' AND name NOT IN ('duckdb_schema', 'element', 'key', 'value')"))
        .isNotEmpty()
        .allMatch(field -> field.matches("col-\\S+ true"));
    assertThat(
            deltaLog().lines().filter(line -> line.matches(".\"add\".*\"path\":\"[^\"]*tarn-.*")))
        .isNotEmpty()
        .allMatch(line -> line.contains("minValues\\\":{\\\"col-"));
  }

  @Tag("pitfall-15")
  @Contract
  void pitfall15TwentyAppendsDoNotStarveAnOptimize(Format format) {
    make(in(format), csv("id", "0"));
    load(LoadOptions.Mode.APPEND, csv("id", "1"));
    OptimizeResult result =
        racing(
                () ->
                    IntStream.range(2, 22)
                        .forEach(id -> load(LoadOptions.Mode.APPEND, csv("id", "" + id))))
            .table(path())
            .optimize(new OptimizeOptions());
    assertThat(result.rewrittenFiles()).isEqualTo(2);
    assertThat(files()).hasSize(21);
    assertRows("FROM range(22)");
  }

  @Tag("pitfall-19")
  @Test
  void pitfall19OneZorderColumnComesOutSorted() {
    make(
        in(Format.ICEBERG),
        "SELECT repeat('p', 30) || unnest(['3', '1', '2']) AS s, unnest([nextafter(1::FLOAT, 2::FLOAT), 1, 0.5])::FLOAT AS f");
    OptimizeOptions zorder = new OptimizeOptions().strategy(Strategy.ZORDER).rewriteAll();
    table().optimize(zorder.columns("s"));
    assertThat(duck("SELECT s[31] FROM read_parquet(" + liveFiles() + ")"))
        .containsExactly("1", "2", "3");
    table().optimize(zorder.columns("f"));
    assertThat(duck("SELECT s[31] FROM read_parquet(" + liveFiles() + ")"))
        .containsExactly("2", "1", "3");
  }

  @Tag("pitfall-19")
  @Contract
  void pitfall19AGridOfCloseValuesPrunesOnBothColumns(Format format) {
    make(
        clustered(format, "s", "ts").targetFileSize(SMALL_FILES),
        """
        SELECT repeat('p', 30) || lpad((i % 64)::VARCHAR, 2, '0') AS s,
          TIMESTAMPTZ '2024-01-01 00:00:00Z' + to_milliseconds(i // 64 * 15) AS ts,
          (SELECT string_agg(md5(i || '-' || j), '') FROM range(7) q(j)) AS noise
        FROM range(4096) r(i) ORDER BY hash(i)""");
    assertThat(files()).hasSizeBetween(14, 18);
    for (String where :
        List.of("s = '" + "p".repeat(30) + "23'", "ts = '2024-01-01 00:00:00.345Z'")) {
      assertThat(table().explain(where).filesRead()).as(where).isBetween(3, 6);
      assertThat(query("SELECT count(*) FROM t WHERE " + where)).containsExactly("64");
    }
  }

  /** With {@code -Dtarn.long=true}, a gigabyte in 256 MB. */
  @Tag("pitfall-20")
  @ParameterizedTest
  @ValueSource(ints = {4, 400})
  void pitfall20AZorderShortOfMemoryFinishesOrChangesNothing(int columns) {
    boolean full = Boolean.getBoolean("tarn.long");
    String values =
        IntStream.range(0, columns)
            .mapToObj(i -> "(hash(i, " + i + ") >> 1)::BIGINT AS c" + i)
            .collect(joining(", "));
    long bytes = full ? 1L << 30 : 16L << 20;
    make(in(Format.ICEBERG), "SELECT " + values + " FROM range(" + bytes / 8 / columns + ") r(i)");
    String sum = "SELECT count(*), sum(hash(c0, c1, c" + (columns - 1) + ")) FROM t";
    List<String> before = query(sum);
    List<DataFile> files = files();
    Table cramped = tarn.withMemoryLimit(ByteSize.megabytes(full ? 256 : 64)).table(path());
    try {
      OptimizeOptions zorder = new OptimizeOptions().strategy(Strategy.ZORDER).columns("c0", "c1");
      assertThat(cramped.optimize(zorder.rewriteAll()).rewrittenFiles()).isEqualTo(files.size());
    } catch (TarnException e) {
      assertThat(columns).as("narrow rows spill: " + e.getMessage()).isEqualTo(400);
      assertThat(e).hasMessageContaining("--memory-limit");
      assertThat(files()).containsAnyElementsOf(files);
    }
    assertThat(query(sum)).isEqualTo(before);
  }

  @Tag("pitfall-21")
  @Test
  void pitfall21FullSizedFilesThatOverlapAreSortedOnce() {
    ByteSize target = ByteSize.parse("256KB");
    make(
        in(Format.DELTA).partitionKey("p").targetFileSize(target),
        "SELECT i % 2 AS p, (hash(i::VARCHAR) >> 1)::BIGINT AS k FROM range(400000) r(i)");
    int loaded = files().size();
    Table table = tarn.withThreads(4).table(path());
    assertThat(table.optimize(SORT.columns("k")).rewrittenFiles()).isEqualTo(loaded);
    assertThat(files())
        .hasSizeGreaterThan(7)
        .allSatisfy(file -> assertThat(file.bytes() / (double) target.bytes()).isBetween(0.7, 1.3));
    for (List<DataFile> partition :
        files().stream().collect(groupingBy(DataFile::partition)).values()) {
      String names = partition.stream().map(Lake::reader).collect(joining(", "));
      assertThat(
              duck(
                  "SELECT min(k) > lag(max(k), 1, -1) OVER (ORDER BY min(k)) FROM read_parquet(["
                      + names
                      + "], filename = true) GROUP BY filename"))
          .containsOnly("true");
    }
    assertThat(table.optimize(SORT.columns("k")).rewrittenFiles()).isZero();
  }

  /** One partition column gives the bare key, and two the named one. */
  @Tag("pitfall-22")
  @ParameterizedTest
  @CsvSource({"p, 5", "p q, id:5"})
  void pitfall22AnUpsertSpellsALoneComplexKeyAsItIsStored(String partitions, String key)
      throws IOException {
    make(
        in(Format.HUDI).key("id").partitionKey(partitions.split(" ")),
        csv("id,p,q,v", "5,a,b,old"));
    Files.writeString(
        Path.of(path(), ".hoodie/hoodie.properties"),
        "\nhoodie.table.keygenerator.type=COMPLEX\nhoodie.table.initial.version=8\n",
        StandardOpenOption.APPEND);
    load(LoadOptions.Mode.UPSERT, csv("id,p,q,v", "5,a,b,new"));
    rewriteAll();
    assertThat(duck("SELECT _hoodie_record_key || ' ' || v FROM read_parquet(" + liveFiles() + ")"))
        .containsExactly(key + " new");
  }
}
