package dev.tarn.server;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Tarn;
import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.sql.Replay;
import dev.tarn.catalog.sql.SqlCatalog;
import dev.tarn.catalog.sql.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two server processes on one PostgreSQL and 32 clients; one server is killed halfway. The system
 * property {@code tarn.long} makes it longer.
 */
class StressTest {
  private static final int CLIENTS = 32;
  private static final int ROUNDS = Boolean.getBoolean("tarn.long") ? 600 : 24;
  private static final String METALAKE = "/api/metalakes/m";
  private static final String CATALOG = METALAKE + "/catalogs/c";
  private static final String SCHEMA = CATALOG + "/schemas/s";
  private static final String TABLE = SCHEMA + "/tables/t";
  private static final List<String> SHARED = List.of(METALAKE, CATALOG, SCHEMA, TABLE);

  /** What became of an attempt to add a mark to an entry's list. */
  private enum Fate {
    LANDED,
    REFUSED,
    UNKNOWN
  }

  private record Mark(String entry, String text) {}

  private final Map<Mark, Fate> marks = new ConcurrentHashMap<>();
  private final Map<Integer, LongAdder> statuses = new ConcurrentHashMap<>();
  private final CountDownLatch halfway = new CountDownLatch(CLIENTS * ROUNDS / 2);
  private final AtomicBoolean killed = new AtomicBoolean();
  private final List<Process> processes = new ArrayList<>();
  private URI survivor;
  private URI victim;

  /** A server that prints its address, and ends with the test's JVM. */
  static final class Child {
    private Child() {}

    public static void main(String[] arguments) throws IOException {
      Path folder = Path.of(arguments[0]);
      ServerOptions options =
          new ServerOptions()
              .port(0)
              .database(arguments[1])
              .warehouse(folder.resolve("lake").toString())
              .log(System.err::println);
      try (TarnServer server = TarnServer.start(Tarn.open().withHome(folder), options)) {
        System.out.println(server.uri());
        System.in.readAllBytes();
      }
    }
  }

  @AfterEach
  void endServers() throws InterruptedException {
    for (Process process : processes) {
      process.destroyForcibly().waitFor();
    }
  }

  @Test
  @Timeout(600)
  void losesNoUpdateAndLeavesNoOrphan(@TempDir Path folder) throws Exception {
    String url = TestDatabase.POSTGRESQL.newUrl();
    launch(folder, url);
    launch(folder, url);
    survivor = URI.create(processes.get(0).inputReader().readLine());
    victim = URI.create(processes.get(1).inputReader().readLine());
    assertThat(send(survivor, "POST", "/api/metalakes", "{'name':'m'}").status()).isEqualTo(200);
    makeCatalog(victim, "c");
    makeSchema(survivor, "c", "s");
    assertThat(makeTable(victim, SCHEMA, "t").status()).isEqualTo(200);

    ExecutorService pool = Executors.newFixedThreadPool(CLIENTS);
    List<Future<?>> clients = new ArrayList<>();
    for (int client = 0; client < CLIENTS; client++) {
      int seed = client;
      clients.add(pool.submit(() -> work(seed)));
    }
    pool.shutdown();
    while (!halfway.await(100, TimeUnit.MILLISECONDS) && !pool.isTerminated()) {
      assertThat(processes).allMatch(Process::isAlive);
    }
    killed.set(true);
    processes.get(1).destroyForcibly();
    for (Future<?> client : clients) {
      client.get();
    }

    SHARED.forEach(this::checkMarks);
    try (Catalog catalog = SqlCatalog.open(url, unused -> {})) {
      Replay.check(catalog, url);
      System.out.println(
          "Replies by status "
              + new TreeMap<>(statuses)
              + ", events "
              + catalog.changes(0, Integer.MAX_VALUE).size()
              + ", updates "
              + marks.values().stream().collect(groupingBy(fate -> fate, counting())));
    }
    assertThat(marks.values()).contains(Fate.LANDED, Fate.REFUSED);
  }

  private void launch(Path folder, String url) throws IOException {
    processes.add(
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName(),
                folder.toString(),
                url)
            .redirectError(folder.resolve("server" + processes.size() + ".log").toFile())
            .start());
  }

  private void work(int client) {
    Random random = new Random(client * 7919L);
    for (int round = 0; round < ROUNDS; round++) {
      URI server = random.nextBoolean() && !killed.get() ? victim : survivor;
      try {
        if (random.nextBoolean()) {
          addMark(
              server, new Mark(SHARED.get(random.nextInt(SHARED.size())), client + "." + round));
        } else {
          churn(server, random);
        }
      } catch (UncheckedIOException e) {
        assertThat(server.equals(victim) && killed.get()).as("%s", e).isTrue();
      }
      halfway.countDown();
    }
  }

  /** Reads a list and writes it back longer, which loses a mark unless If-Match holds. */
  private void addMark(URI server, Mark mark) {
    Reply read = send(server, "GET", mark.entry(), "");
    String update =
        "{'updates':[{'@type':'setProperty','property':'marks','value':'"
            + marksIn(read)
            + " "
            + mark.text()
            + "'}]}";
    marks.put(mark, Fate.UNKNOWN);
    int status = send(server, "PUT", mark.entry(), update, "If-Match", read.etag()).status();
    assertThat(status).isIn(200, 409);
    marks.put(mark, status == 200 ? Fate.LANDED : Fate.REFUSED);
  }

  /** Makes, renames and drops a few names at three levels, so that children race their parents. */
  private void churn(URI server, Random random) {
    String catalog = "k" + random.nextInt(2);
    String schema = "s" + random.nextInt(2);
    String table = "t" + random.nextInt(2);
    String path = METALAKE + "/catalogs/" + catalog + "/schemas/" + schema;
    switch (random.nextInt(10)) {
      case 0 -> send(server, "DELETE", METALAKE + "/catalogs/" + catalog + "?force=true", "");
      case 1 -> send(server, "DELETE", path + "?cascade=" + random.nextBoolean(), "");
      case 2 -> send(server, "DELETE", path + "/tables/" + table, "");
      case 3, 4 ->
          send(
              server,
              "PUT",
              path + "/tables/" + table,
              "{'updates':[{'@type':'rename','newName':'t"
                  + random.nextInt(3)
                  + "','newSchemaName':'s"
                  + random.nextInt(2)
                  + "'}]}");
      default -> {
        makeCatalog(server, catalog);
        makeSchema(server, catalog, schema);
        makeTable(server, path, table);
      }
    }
  }

  private void checkMarks(String entry) {
    List<String> stored =
        Arrays.stream(marksIn(send(survivor, "GET", entry, "")).split(" "))
            .filter(text -> !text.isEmpty())
            .toList();
    assertThat(stored).as(entry).isNotEmpty().doesNotHaveDuplicates();
    marks.forEach(
        (mark, fate) -> {
          if (mark.entry().equals(entry) && fate != Fate.UNKNOWN) {
            assertThat(stored.contains(mark.text()))
                .as("%s, %s", mark, fate)
                .isEqualTo(fate == Fate.LANDED);
          }
        });
  }

  private static String marksIn(Reply entry) {
    return entry.json().findPath("marks").asText();
  }

  private void makeCatalog(URI server, String name) {
    send(
        server,
        "POST",
        METALAKE + "/catalogs",
        "{'name':'" + name + "','type':'relational','provider':'lakehouse-iceberg'}");
  }

  private void makeSchema(URI server, String catalog, String name) {
    send(server, "POST", METALAKE + "/catalogs/" + catalog + "/schemas", "{'name':'" + name + "'}");
  }

  private Reply makeTable(URI server, String schema, String name) {
    return send(
        server,
        "POST",
        schema + "/tables",
        "{'name':'" + name + "','columns':[{'name':'id','type':'long'}]}");
  }

  private Reply send(URI server, String method, String path, String body, String... headers) {
    Reply reply = Reply.to(server, method, path, body, headers);
    statuses.computeIfAbsent(reply.status(), unused -> new LongAdder()).increment();
    assertThat(reply.status()).as("%s %s: %s", method, path, reply.text()).isIn(200, 404, 409);
    return reply;
  }
}
