package dev.tarn.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tarn.LoadOptions;
import dev.tarn.OptimizeOptions;
import dev.tarn.OptimizeResult;
import dev.tarn.Rows;
import dev.tarn.Table;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.ByteSize;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.core.Location;
import dev.tarn.flink.run.FlinkCluster;
import dev.tarn.flink.spread.FlinkWorkers;
import dev.tarn.flinkpeer.SessionCluster;
import dev.tarn.servers.LoopbackServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Tarn's jar on a session cluster of separate processes, beside Hadoop and Iceberg's connector. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ClusterTest {
  private static final Path BUNDLE =
      Peer.INTEROP.resolveSibling("flink/bundle/target/tarn-flink-bundle.jar");
  private static final Pattern DRAFT = Pattern.compile("\\.tarn-\\p{XDigit}+-(\\d+)\\.tmp");
  private static final Pattern SPREAD_JOB =
      Pattern.compile("\"jid\":\"(\\p{XDigit}+)\",\"name\":\"Tarn: ");
  private static final int BATCH = 1_000;

  private final Tarn tarn = Tarn.open().withThreads(2);
  private Path folder;
  private LoopbackServer s3;
  private SessionCluster cluster;

  @BeforeAll
  void start(@TempDir Path temporary) throws IOException {
    assumeTrue(
        Files.exists(BUNDLE) || System.getenv("CI") != null, "run mvn package in flink/bundle");
    folder = temporary.toRealPath();
    s3 = LoopbackServer.s3(folder.resolve("objects"));
    s3.awsSettings().forEach(System::setProperty);
    cluster =
        new SessionCluster(
            folder.resolve("cluster"),
            List.of(BUNDLE),
            Map.of(
                "AWS_ENDPOINT_URL_S3", "http://" + s3.authority(),
                "AWS_ACCESS_KEY_ID", LoopbackServer.ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY", LoopbackServer.SECRET_KEY));
  }

  @AfterAll
  void stop() throws IOException {
    if (s3 != null) {
      s3.awsSettings().keySet().forEach(System::clearProperty);
      s3.close();
    }
    if (cluster != null) {
      cluster.close();
      Files.writeString(Peer.INTEROP.resolve("tests/target/cluster.log"), logs());
    }
  }

  @Test
  void aStreamIntoEveryFormatSurvivesAKilledTaskManagerAndAnOptimizeBesideIt() throws Exception {
    Path incoming = Files.createDirectories(folder.resolve("incoming"));
    List<String> statements = new ArrayList<>();
    statements.add(
        "CREATE TABLE incoming (id BIGINT, a INT, b STRING) WITH ('connector' = 'filesystem', 'format' = 'tarn', 'tarn.syntax' = 'csv', 'path' = '%s', 'source.monitor-interval' = '100ms')"
            .formatted(incoming));
    StringBuilder inserts = new StringBuilder("EXECUTE STATEMENT SET BEGIN ");
    List<String> tables = new ArrayList<>();
    for (Format format : Format.values()) {
      tables.add(folder.resolve("stream_" + format.id()).toString());
      statements.add(sink("stream_" + format.id(), format));
      inserts.append("INSERT INTO stream_" + format.id() + " SELECT * FROM incoming; ");
    }
    statements.add(inserts + "END");
    feed(incoming, 0);
    String job = cluster.sql(statements).get(0);
    awaitRows(tables, BATCH);
    feed(incoming, 1);
    awaitRows(tables, 2 * BATCH);

    for (int i = 0; i < tables.size(); i++) {
      feed(incoming, 2 + i);
      assertThat(tarn.table(tables.get(i)).optimize(zorder("1MB")).commits()).isPositive();
    }
    assertThat(failures(job)).isZero();
    feed(incoming, 5);
    replace(cluster.taskManagers().get(0));
    feed(incoming, 6);
    await(() -> failures(job) > 0);
    feed(incoming, 7);
    awaitRows(tables, 8 * BATCH);
    cluster.cancel(job);

    tables.forEach(table -> assertRows(tarn.table(table), 8 * BATCH));
    if (Boolean.getBoolean("tarn.long")) {
      for (Format format : Format.values()) {
        assertSparkReads(format, folder.resolve("stream_" + format.id()), 8 * BATCH);
      }
    }
  }

  /** On Hudi, whose readers would also see a file that no commit counts. */
  @Test
  void anOptimizeSurvivesTheDeathOfATaskManagerThatHasPublishedFiles() throws Exception {
    Path path = folder.resolve("killed");
    int rows = 100_000;
    tarn.load(
        path.toString(),
        rows(rows),
        new LoadOptions().table(new TableOptions().format(Format.HUDI)));
    long before = dataFiles(path);
    CompletableFuture<OptimizeResult> optimize;
    try (FlinkWorkers workers = FlinkWorkers.on(FlinkCluster.at(cluster.address()))) {
      Table table = tarn.withWorkers(workers).table(path.toString());
      optimize = CompletableFuture.supplyAsync(() -> table.optimize(zorder("24KB")));
      Optional<Process> writer = Optional.empty();
      while (writer.isEmpty() && !optimize.isDone()) {
        writer = dataFiles(path) > before + 4 ? writerOfADraft(path) : Optional.empty();
      }
      replace(writer.orElseThrow(() -> new AssertionError("it ended first: " + optimize.join())));
      assertThat(optimize.join().commits()).isEqualTo(1);
    }

    assertThat(jobs().mapToInt(this::failures).max().orElseThrow()).isPositive();
    assertThat(dataFiles(path)).isEqualTo(before + optimize.join().addedFiles());
    assertRows(tarn.table(path.toString()), rows);
    if (Boolean.getBoolean("tarn.long")) {
      assertSparkReads(Format.HUDI, path, rows);
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "tarn.long", matches = "true")
  void workersReachS3WithTheirOwnCredentials() throws IOException {
    loadAndOptimize(
        "s3://" + LoopbackServer.BUCKET + "/spread", FlinkCluster.at(cluster.address()));

    assertThat(logs() + jobs().map(job -> cluster.get("/jobs/" + job + "/config")).toList())
        .doesNotContain(LoopbackServer.SECRET_KEY);
  }

  @Test
  @EnabledIfSystemProperty(named = "tarn.long", matches = "true")
  void workersReachWebHdfs() throws IOException {
    try (LoopbackServer hdfs = LoopbackServer.hdfs(folder.resolve("hdfs"))) {
      loadAndOptimize("webhdfs://" + hdfs.authority() + "/t", FlinkCluster.at(cluster.address()));
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "tarn.long", matches = "true")
  void theCatalogAndTheSourceWorkFromLibBesideIcebergsOwnConnector() throws Exception {
    List<String> printed =
        cluster.sql(
            List.of(
                "SET execution.runtime-mode=batch",
                "SET table.dml-sync=true",
                "CREATE CATALOG lake WITH ('type' = 'tarn', 'warehouse' = '%s')"
                    .formatted(folder.resolve("named")),
                "CREATE DATABASE lake.shop",
                "CREATE TABLE lake.shop.orders (id BIGINT) WITH ('table-format' = 'hudi')",
                "INSERT INTO lake.shop.orders VALUES (1), (2), (4)",
                "CREATE TABLE stock (id BIGINT) WITH ('connector' = 'iceberg', 'catalog-name' = 'stock', 'catalog-type' = 'hadoop', 'warehouse' = '%s')"
                    .formatted(folder.resolve("stock")),
                "INSERT INTO stock SELECT id FROM lake.shop.orders WHERE id > 1",
                "CREATE TABLE again (id BIGINT) WITH ('connector' = 'tarn', 'path' = '%s')"
                    .formatted(folder.resolve("stock/default_database/stock")),
                "SELECT sum(id) FROM again"));

    assertThat(printed).endsWith("+I[6]");
  }

  @Test
  @EnabledIfSystemProperty(named = "tarn.long", matches = "true")
  void jobsThatBringTheJarAlongShareOneClassLoaderAndOneNativeLibrary() throws IOException {
    try (SessionCluster bare = new SessionCluster(folder.resolve("bare"), List.of(), Map.of())) {
      FlinkCluster address = FlinkCluster.at(bare.address());
      assertThatThrownBy(() -> loadAndOptimize(folder.resolve("refused").toString(), address))
          .hasMessageContaining("tarn-flink-bundle.jar");
      loadAndOptimize(folder.resolve("shipped").toString(), address.withJars(List.of(BUNDLE)));

      for (Process manager : bare.taskManagers()) {
        assertThat(
                Files.readAllLines(Path.of("/proc/" + manager.pid() + "/maps")).stream()
                    .filter(line -> line.contains("libduckdb"))
                    .map(line -> line.substring(line.indexOf('/')))
                    .distinct())
            .hasSize(1);
      }
    }
  }

  private void loadAndOptimize(String path, FlinkCluster on) {
    int rows = 20_000;
    try (FlinkWorkers workers = FlinkWorkers.on(on)) {
      Tarn spread = tarn.withWorkers(workers);
      spread.load(path, rows(rows), new LoadOptions());
      assertThat(spread.table(path).optimize(zorder("12KB")).addedFiles()).isGreaterThan(2);
    }
    assertRows(tarn.table(path), rows);
    assertThat(tarn.storage().walk(Location.parse(path)))
        .noneMatch(file -> file.location().path().contains("spill"));
  }

  private String sink(String name, Format format) {
    return "CREATE TABLE %s (id BIGINT, a INT, b STRING) WITH ('connector' = 'tarn', 'path' = '%s', 'table-format' = '%s')"
        .formatted(name, folder.resolve(name), format.id());
  }

  private static OptimizeOptions zorder(String fileSize) {
    return new OptimizeOptions()
        .columns("a", "b")
        .targetFileSize(ByteSize.parse(fileSize))
        .rewriteAll();
  }

  private static String csv(long from, long to) {
    return LongStream.range(from, to)
        .mapToObj(id -> id + "," + id * 7919 % 1009 + ",k" + id * 104_729 % 65_537 + "\n")
        .collect(joining());
  }

  private static List<Input> rows(int count) {
    byte[] text = ("id,a,b\n" + csv(0, count)).getBytes(UTF_8);
    return List.of(Input.stream("rows.csv", new ByteArrayInputStream(text)));
  }

  private void feed(Path incoming, int batch) throws IOException {
    for (int half = 0; half < 2; half++) {
      long from = batch * BATCH + half * BATCH / 2;
      Path file = Files.writeString(folder.resolve(from + ".csv"), csv(from, from + BATCH / 2));
      Files.move(file, incoming.resolve(file.getFileName()));
    }
  }

  private static String tally(String table) {
    return "SELECT count(*), count(DISTINCT id), max(id) + 1, count(if(a = id * 7919 % 1009 AND b = concat('k', id * 104729 % 65537), 1, NULL)) FROM "
        + table;
  }

  private static void assertRows(Table table, long count) {
    try (Rows rows = table.query(tally("t"))) {
      assertThat(rows.toList()).containsExactly(List.of(count, count, count, count));
    }
  }

  private void assertSparkReads(Format format, Path table, long count) throws Exception {
    try (Spark spark = new Spark(format, folder, "cluster")) {
      spark.run(
          "CREATE TEMPORARY VIEW t USING %s OPTIONS (path '%s')".formatted(format.id(), table));
      assertThat(spark.run(tally("t")).rows()).containsExactly(List.of(count, count, count, count));
    }
  }

  private void awaitRows(List<String> tables, long count) {
    tables.forEach(
        table -> await(() -> tarn.exists(table) && tarn.table(table).describe().rows() >= count));
  }

  private static void await(BooleanSupplier condition) {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(3));
    while (!condition.getAsBoolean()) {
      assertThat(Instant.now()).as("the wait; see target/cluster.log").isBefore(deadline);
      LockSupport.parkNanos(Duration.ofMillis(300).toNanos());
    }
  }

  /** With SIGKILL. */
  private void replace(Process taskManager) throws IOException {
    taskManager.destroyForcibly().onExit().join();
    cluster.startTaskManager();
    cluster.awaitSlots();
  }

  private static Stream<String> names(Path table) {
    return Stream.of(table.toFile().list());
  }

  private static long dataFiles(Path table) {
    return names(table).filter(name -> name.endsWith(".parquet")).count();
  }

  private Optional<Process> writerOfADraft(Path table) {
    return names(table)
        .map(DRAFT::matcher)
        .filter(Matcher::matches)
        .flatMap(
            draft ->
                cluster.taskManagers().stream()
                    .filter(manager -> manager.pid() == Long.parseLong(draft.group(1))))
        .findFirst();
  }

  /** Those of loads and optimizes. */
  private Stream<String> jobs() {
    return SPREAD_JOB.matcher(cluster.get("/jobs/overview")).results().map(job -> job.group(1));
  }

  private int failures(String job) {
    return cluster.get("/jobs/" + job + "/exceptions").split("\"exceptionName\"", -1).length - 1;
  }

  private String logs() throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.list(folder.resolve("cluster"))) {
      for (Path log : files.filter(file -> file.toString().endsWith(".log")).sorted().toList()) {
        text.append(log.getFileName()).append(":\n").append(Files.readString(log));
      }
    }
    return text.toString();
  }
}
