package dev.tarn.bench.catalog;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The requests that both servers get. Every figure is successes a second. */
final class Workload {
  static final String SCHEMA =
      IntStream.rangeClosed(1, 20)
          .mapToObj(
              id -> "{'id':%d,'name':'column_%d','type':'long','required':false}".formatted(id, id))
          .collect(joining(",", "{'type':'struct','fields':[", "]}"));

  private static final int CLIENTS = 8;
  private static final int SNAPSHOTS = 100;
  private static final String TABLES = "/v1/namespaces/db/tables";
  private static final String MANY = "/v1/namespaces/many/tables";
  private static final ObjectMapper JSON = new ObjectMapper();

  private interface Request {
    boolean succeeds(int client) throws IOException;
  }

  private final Client server;
  private final Duration length;
  private final Map<String, Double> rates = new LinkedHashMap<>();

  Workload(Client server, Duration length) {
    this.server = server;
    this.length = length;
  }

  /** In the order of their first measurement; a later round replaces an earlier one. */
  Map<String, Double> rates() {
    return rates;
  }

  void prepare() throws IOException {
    server.post("/v1/namespaces", "{'namespace':['db']}").bytes();
    create("fresh", 0);
    for (int i = 0; i < CLIENTS; i++) {
      create("t" + i, SNAPSHOTS);
    }
  }

  private void create(String table, int snapshots) throws IOException {
    String folder =
        JSON.readTree(
                server.post(TABLES, "{'name':'" + table + "','schema':" + SCHEMA + "}").bytes())
            .at("/metadata/location")
            .asText();
    for (int id = 1; id <= snapshots; id++) {
      server
          .post(
              TABLES + "/" + table,
              """
          {'requirements':[],'updates':[{'action':'add-snapshot','snapshot':{'snapshot-id':%d,'sequence-number':%1$d,'timestamp-ms':%d,
           'manifest-list':'%s/metadata/snap-%1$d-%s.avro','schema-id':0,'summary':{'operation':'append','added-data-files':'1',
           'added-records':'1000','added-files-size':'50000','changed-partition-count':'1','total-records':'%1$d000','total-files-size':'%1$d0000',
           'total-data-files':'%1$d','total-delete-files':'0','total-position-deletes':'0','total-equality-deletes':'0'}}},
           {'action':'set-snapshot-ref','ref-name':'main','type':'branch','snapshot-id':%1$d}]}"""
                  .formatted(id, System.currentTimeMillis(), folder, UUID.randomUUID()))
          .bytes();
    }
  }

  void round() throws IOException, InterruptedException {
    commits("Commits, 1 writer, no snapshots", 1, client -> "fresh");
    commits("Commits, 1 writer", 1, client -> "t0");
    commits("Commits, 8 writers, 1 table", CLIENTS, client -> "t0");
    commits("Commits, 8 writers, 8 tables", CLIENTS, client -> "t" + client);
    measure("Loads, 1 reader", 1, client -> server.get(TABLES + "/t0").bytes().length > 0);
    measure(
        "Loads, 8 readers",
        CLIENTS,
        client -> server.get(TABLES + "/t" + client).bytes().length > 0);
  }

  /** Each writer counts in a property of its own, which must end at its count of successes. */
  private void commits(String title, int writers, IntFunction<String> table)
      throws IOException, InterruptedException {
    AtomicLongArray landed = new AtomicLongArray(writers);
    List<String> uuids = new ArrayList<>();
    for (int writer = 0; writer < writers; writer++) {
      uuids.add(metadata(table.apply(writer)).get("table-uuid").asText());
    }
    measure(
        title,
        writers,
        writer -> {
          Client.Reply reply =
              server.post(
                  TABLES + "/" + table.apply(writer),
                  "{'requirements':[{'type':'assert-table-uuid','uuid':'"
                      + uuids.get(writer)
                      + "'}],'updates':[{'action':'set-properties','updates':{'writer-"
                      + writer
                      + "':'"
                      + (landed.get(writer) + 1)
                      + "'}}]}");
          return !reply.isConflict()
              && reply.bytes().length > 0
              && landed.incrementAndGet(writer) > 0;
        });
    for (int writer = 0; writer < writers; writer++) {
      if (landed.get(writer) > 0
          && metadata(table.apply(writer)).at("/properties/writer-" + writer).asLong()
              != landed.get(writer)) {
        throw new IOException(title + ": a commit was lost");
      }
    }
  }

  private JsonNode metadata(String table) throws IOException {
    return JSON.readTree(server.get(TABLES + "/" + table).bytes()).get("metadata");
  }

  void many(int tables) throws IOException, InterruptedException {
    if (JSON.readTree(server.get(MANY).bytes()).get("identifiers").size() != tables) {
      throw new IOException("the listing is incomplete");
    }
    String among = " of " + tables + " tables";
    measure("Listings of all" + among, 1, client -> server.get(MANY).bytes().length > 0);
    measure(
        "Listings of the first 100" + among,
        1,
        client -> server.get(MANY + "?pageToken=&pageSize=100").bytes().length > 0);
    Random random = new Random(1);
    measure(
        "Loads of any one" + among,
        1,
        client -> server.get(MANY + "/t" + random.nextInt(tables)).bytes().length > 0);
  }

  private void measure(String title, int clients, Request request)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    long end = start + length.toNanos();
    List<Callable<Long>> loops =
        IntStream.range(0, clients)
            .<Callable<Long>>mapToObj(
                client ->
                    () -> {
                      long successes = 0;
                      while (System.nanoTime() < end) {
                        // A writer that is still backing off at the end must not stretch the time
                        // for all.
                        if (request.succeeds(client) && (clients == 1 || System.nanoTime() < end)) {
                          successes++;
                        }
                      }
                      return successes;
                    })
            .toList();
    ExecutorService threads = Executors.newFixedThreadPool(clients);
    try {
      long successes = 0;
      for (Future<Long> loop : threads.invokeAll(loops)) {
        successes += loop.get();
      }
      rates.put(title, successes * 1e9 / ((clients == 1 ? System.nanoTime() : end) - start));
    } catch (ExecutionException e) {
      throw new IOException(title + " failed", e);
    } finally {
      threads.shutdownNow();
    }
  }
}
