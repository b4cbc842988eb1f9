package dev.tarn.server.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.Alteration;
import dev.tarn.TableOptions;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.TableRef;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.server.Reply;
import dev.tarn.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Iceberg's suite leaves out: bounds, paging, transactions and the rest of the catalog. */
class IcebergApiTest {
  private static final Schema COLUMNS =
      new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
  private static final String SCHEMA_JSON =
      "{'type':'struct','fields':[{'id':1,'name':'id','type':'long','required':false}]}";
  private static final String DB = "/iceberg/v1/namespaces/db";
  private static final TableIdentifier A = TableIdentifier.of("db", "a");
  private static final TableIdentifier B = TableIdentifier.of("db", "b");

  @TempDir Path folder;
  private TestServer server;
  private RESTCatalog client;

  @BeforeEach
  void start() {
    server = new TestServer(folder);
    client = Clients.connect(server, "tarn", Map.of());
    client.createNamespace(A.namespace());
  }

  @AfterEach
  void stop() throws IOException {
    client.close();
    server.close();
  }

  @Test
  void refusesEveryWayToNameAPlaceOutsideTheWarehouses() throws IOException {
    Table table = client.createTable(A, COLUMNS);
    String before = pointer(A);
    Path outside = Files.createDirectory(folder.resolve("outside"));
    Path link = Files.createSymbolicLink(server.warehouse().resolve("link"), outside);
    for (String place :
        List.of(
            outside + "/t", link + "/t", table.location() + "/metadata/../../../../outside/t")) {
      List<Reply> replies = new ArrayList<>();
      for (String field :
          List.of(
              "'location':'%s'",
              "'location':'%s','stage-create':true", "'properties':{'write.data.path':'%s'}")) {
        replies.add(
            server.send(
                "POST",
                DB + "/tables",
                "{'name':'b','schema':" + SCHEMA_JSON + "," + field.formatted(place) + "}"));
      }
      for (String update :
          List.of(
              "'set-location','location':'%s'",
              "'set-properties','updates':{'write.metadata.path':'%s'}",
              "'set-properties','updates':{'write.object-storage.path':'%s'}",
              "'add-snapshot','snapshot':{'snapshot-id':1,'sequence-number':1,'timestamp-ms':1,'manifest-list':'%s'}",
              "'set-partition-statistics','partition-statistics':{'snapshot-id':1,'statistics-path':'%s','file-size-in-bytes':1}")) {
        replies.add(
            server.send(
                "POST",
                DB + "/tables/a",
                "{'requirements':[],'updates':[{'action':" + update.formatted(place) + "}]}"));
      }
      replies.add(
          server.send(
              "POST",
              DB + "/tables/b",
              """
          {'requirements':[{'type':'assert-create'}],'updates':[{'action':'add-schema','schema':%s},{'action':'set-current-schema','schema-id':-1},
           {'action':'add-spec','spec':{'spec-id':0,'fields':[]}},{'action':'set-default-spec','spec-id':-1},
           {'action':'add-sort-order','sort-order':{'order-id':0,'fields':[]}},{'action':'set-default-sort-order','sort-order-id':-1},
           {'action':'set-location','location':'%s'}]}"""
                  .formatted(SCHEMA_JSON, place)));
      Path forged =
          Files.writeString(
              server.warehouse().resolve("00000-forged.metadata.json"),
              Files.readString(Path.of(before)).replace(table.location(), place));
      for (String file : List.of(place + ".metadata.json", forged.toString())) {
        replies.add(
            server.send(
                "POST", DB + "/register", "{'name':'b','metadata-location':'" + file + "'}"));
      }
      replies.add(
          server.send("POST", DB + "/properties", "{'updates':{'location':'" + place + "'}}"));
      assertThat(replies)
          .allSatisfy(reply -> assertThat(reply.status()).as(reply.text()).isEqualTo(403));
    }
    assertThat(outside).isEmptyDirectory();
    assertThat(pointer(A)).isEqualTo(before);
    assertThat(client.listTables(A.namespace())).containsExactly(A);
  }

  @Test
  void answersBadRequestsWithAReasonAndChangesNothing() throws IOException {
    client.createTable(A, COLUMNS);
    String before = pointer(A);
    Path secret = Files.writeString(server.warehouse().resolve("notes.metadata.json"), "hunter2");
    List<Reply> replies = new ArrayList<>();
    for (String body :
        List.of(
            "",
            "[]",
            "{'updates':7}",
            "{'updates':[null]}",
            "{'updates':[{'action':'fly'}]}",
            "{'updates':[{'action':'set-current-schema','schema-id':9}]}",
            "{'updates':[{'action':'set-snapshot-ref','ref-name':'main','type':'branch','snapshot-id':5}]}",
            "{'updates':[{'action':'set-properties','updates':{'write.metadata.compression-codec':'zip'}}]}",
            "{'updates':[{'action':'upgrade-format-version','format-version':1}]}")) {
      replies.add(server.send("POST", DB + "/tables/a", body));
    }
    replies.add(
        server.send(
            "POST", DB + "/tables/b", "{'requirements':[{'type':'assert-create'}],'updates':[]}"));
    replies.add(server.send("POST", DB + "/tables", "{'name':'b'}"));
    replies.add(
        server.send("POST", DB + "/register", "{'name':'b','metadata-location':'" + secret + "'}"));
    replies.add(server.send("POST", DB + "/properties", "{'updates':{'k':null}}"));
    replies.add(server.send("POST", "/iceberg/v1/namespaces", "{'namespace':['db','inner']}"));
    replies.add(server.send("POST", "/iceberg/v1/transactions/commit", "{'table-changes':[]}"));
    replies.add(server.get(DB + "/tables?pageToken=*"));
    replies.add(server.get(DB + "/tables?pageToken=&pageSize=0"));
    assertThat(replies)
        .allSatisfy(
            reply -> {
              assertThat(reply.json().at("/error/code").asInt())
                  .as(reply.text())
                  .isEqualTo(reply.status())
                  .isEqualTo(400);
              assertThat(reply.text()).doesNotContain("hunter2", "\"stack\"");
            });
    assertThat(pointer(A)).isEqualTo(before);
    assertThat(metadataFiles(A)).hasSize(1);
  }

  @Test
  void commitsToAllTablesOfATransactionOrToNone() throws IOException {
    Table a = client.createTable(A, COLUMNS);
    Table b = client.createTable(B, COLUMNS);
    List<TableCommit> stale = List.of(addColumn(A, a, "x"), addColumn(B, b, "x"));
    b.updateSchema().addColumn("first", Types.IntegerType.get()).commit();

    assertThatThrownBy(() -> client.commitTransaction(stale))
        .isInstanceOf(CommitFailedException.class);
    assertThat(client.loadTable(A).schema().columns()).hasSize(1);
    assertThat(metadataFiles(A)).hasSize(1);

    client.commitTransaction(addColumn(A, a, "x"), addColumn(B, b, "x"));
    assertThat(client.loadTable(A).schema().findField("x")).isNotNull();
    assertThat(client.loadTable(B).schema().columns())
        .extracting(Types.NestedField::name)
        .containsExactly("id", "first", "x");
  }

  private static TableCommit addColumn(TableIdentifier name, Table table, String column) {
    TableMetadata base = ((HasTableOperations) table).operations().current();
    BaseTransaction change = (BaseTransaction) table.newTransaction();
    change.updateSchema().addColumn(column, Types.IntegerType.get()).commit();
    return TableCommit.create(name, base, change.currentMetadata());
  }

  @Test
  void twoServersOnOneDatabaseLoseNoCommit() {
    client.createTable(A, COLUMNS);
    try (TestServer other = new TestServer(folder)) {
      List<String> landed =
          IntStream.range(0, 4)
              .mapToObj(
                  writer ->
                      CompletableFuture.supplyAsync(
                          () ->
                              IntStream.range(0, 15)
                                  .mapToObj(n -> "k" + writer + "-" + n)
                                  .filter(
                                      key ->
                                          (writer % 2 == 0 ? server : other)
                                                  .send(
                                                      "POST",
                                                      DB + "/tables/a",
                                                      "{'updates':[{'action':'set-properties','updates':{'"
                                                          + key
                                                          + "':'v'}}]}")
                                                  .status()
                                              == 200)
                                  .toList(),
                          work -> new Thread(work).start()))
              .toList()
              .stream()
              .flatMap(keys -> keys.join().stream())
              .toList();

      assertThat(landed).hasSizeGreaterThan(30);
      assertThat(client.loadTable(A).properties().keySet())
          .filteredOn(key -> key.startsWith("k"))
          .containsExactlyInAnyOrderElementsOf(landed);
      assertThat(other.get(DB + "/tables/a").text()).isEqualTo(server.get(DB + "/tables/a").text());
      assertThat(server.log()).isEmpty();
      assertThat(other.log()).isEmpty();
    }
  }

  @Test
  void purgesOnlyTheFoldersThatItChose() {
    Table staged = client.buildTable(B, COLUMNS).createTransaction().table();
    assertThat(client.tableExists(B)).isFalse();
    org.apache.iceberg.Transaction creation = client.buildTable(B, COLUMNS).createTransaction();
    creation.commitTransaction();
    client.createTable(A, COLUMNS);
    for (TableIdentifier made : List.of(A, B)) {
      Path location = Path.of(client.loadTable(made).location());
      client.dropTable(made, true);
      assertThat(location).doesNotExist();
    }

    client
        .buildTable(A, COLUMNS)
        .withLocation(staged.location())
        .createTransaction()
        .commitTransaction();
    assertThatThrownBy(() -> client.dropTable(A, true)).isInstanceOf(BadRequestException.class);
    Path file = Path.of(pointer(A));
    assertThat(client.dropTable(A, false)).isTrue();
    assertThat(file).exists();
  }

  @Test
  void pagesThroughIcebergTablesAndLeavesOtherFormatsAlone() throws IOException {
    for (String name : List.of("a", "c", "e")) {
      client.createTable(TableIdentifier.of("db", name), COLUMNS);
      client.createNamespace(Namespace.of(name));
    }
    Location delta = Location.of(server.warehouse().resolve("delta"));
    server
        .tarn()
        .catalog()
        .create(name(B), Content.of(new TableRef(Format.DELTA, delta, true, Optional.empty())));

    try (RESTCatalog paging = Clients.connect(server, "paging", Map.of("rest-page-size", "2"))) {
      assertThat(paging.listTables(A.namespace()))
          .extracting(TableIdentifier::name)
          .containsExactly("a", "c", "e");
      assertThat(paging.listNamespaces())
          .extracting(Namespace::toString)
          .containsExactly("a", "c", "db", "e");
    }
    assertThat(server.get(DB + "/tables?pageToken=&pageSize=2").json().get("identifiers"))
        .hasSize(2);
    assertThat(server.get(DB + "/tables?pageSize=2").json().get("identifiers")).hasSize(3);
    assertThat(client.dropTable(B, true)).isFalse();
    assertThatThrownBy(() -> client.createTable(B, COLUMNS))
        .isInstanceOf(AlreadyExistsException.class);
    assertThatThrownBy(() -> client.registerTable(B, pointer(A), true))
        .isInstanceOf(AlreadyExistsException.class);
    assertThat(server.tarn().catalog().load(name(B)).table().format()).isEqualTo(Format.DELTA);
  }

  @ParameterizedTest
  @ValueSource(strings = {"namespaces", "a b+c", "ü.%2F/~61~"})
  void keepsOddNamesAtEveryLevel(String odd) throws IOException {
    Name owner = Name.of("lake", odd);
    server.tarn().catalog().ensure(owner);
    TableIdentifier table = TableIdentifier.of(odd, odd);
    try (RESTCatalog chosen =
        Clients.connect(server, "chosen", Map.of("warehouse", "lake." + odd))) {
      for (RESTCatalog each : List.of(chosen, client)) {
        each.createNamespace(table.namespace());
        assertThat(each.createTable(table, COLUMNS).uuid()).isEqualTo(each.loadTable(table).uuid());
        assertThat(each.listTables(table.namespace())).containsExactly(table);
      }
    }
    assertThat(server.tarn().catalog().find(owner.child(odd).child(odd))).isPresent();
    assertThat(server.get("/iceberg/v1/config?warehouse=missing").status()).isEqualTo(404);
  }

  @Test
  void tagsRepliesAndLeavesOutOldSnapshotsOnRequest() {
    Table table = client.createTable(A, COLUMNS);
    String tag = server.get(DB + "/tables/a").etag();
    assertThat(server.send("GET", DB + "/tables/a", "", "If-None-Match", tag).status())
        .isEqualTo(304);
    table.newAppend().commit();
    table.newAppend().commit();
    assertThat(
            server
                .send("GET", DB + "/tables/a", "", "If-None-Match", tag)
                .json()
                .at("/metadata/snapshots"))
        .hasSize(2);
    assertThat(server.get(DB + "/tables/a?snapshots=refs").json().at("/metadata/snapshots"))
        .hasSize(1);
  }

  @Test
  void anotherServerReadsWhatWasServedFromMemory() {
    Table table =
        client
            .buildTable(A, COLUMNS)
            .withProperty("write.metadata.compression-codec", "gzip")
            .create();
    table.newAppend().commit();
    assertThat(pointer(A)).contains("/metadata/00001-").endsWith(".gz.metadata.json");
    try (TestServer other = new TestServer(folder)) {
      assertThat(other.get(DB + "/tables/a").json()).isEqualTo(server.get(DB + "/tables/a").json());
    }
  }

  @Test
  void takesOverATableThatWasMadeByPath() {
    Path path = server.warehouse().resolve("by-path");
    server
        .tarn()
        .create(path.toString(), dev.tarn.schema.Schema.parse("id bigint"), new TableOptions());
    client
        .registerTable(A, path.resolve("metadata/v1.metadata.json").toString())
        .newAppend()
        .commit();
    assertThat(pointer(A)).startsWith(path + "/metadata/00003-");
    assertThat(server.tarn().table("db.a").timeline()).hasSize(1);
  }

  @Test
  void onlyReadsATableThatKeepsItsOwnLog() {
    Path path = server.warehouse().resolve("by-path");
    server
        .tarn()
        .create(path.toString(), dev.tarn.schema.Schema.parse("id bigint"), new TableOptions());
    server.tarn().register(name(A), path.toString(), Content.EMPTY);
    Table table = client.loadTable(A);

    server.tarn().table(path.toString()).alter(new Alteration().property("k", "by path"));
    assertThat(client.loadTable(A).properties()).containsEntry("k", "by path");
    assertThatThrownBy(() -> table.updateProperties().set("k", "by name").commit())
        .hasMessageContaining("--adopt");
  }

  @Test
  void letsTheReadOnlyTokenLoadButNotCommit() throws IOException {
    client.createTable(A, COLUMNS);
    String token = "a-token-that-only-reads";
    try (TestServer guarded = new TestServer(folder, options -> options.readToken(token));
        RESTCatalog reader = Clients.connect(guarded, "reader", Map.of("token", token))) {
      Table table = reader.loadTable(A);
      assertThatThrownBy(() -> table.updateProperties().set("k", "v").commit())
          .isInstanceOf(org.apache.iceberg.exceptions.ForbiddenException.class);
      assertThat(guarded.get(DB + "/tables/a").json().at("/error/code").asInt()).isEqualTo(401);
    }
  }

  private static Name name(TableIdentifier table) {
    return Names.table(Name.DEFAULT_CATALOG, table);
  }

  private String pointer(TableIdentifier table) {
    return server.tarn().catalog().load(name(table)).table().metadata().orElseThrow();
  }

  private List<Path> metadataFiles(TableIdentifier table) throws IOException {
    try (Stream<Path> files = Files.list(Path.of(pointer(table)).getParent())) {
      return files.toList();
    }
  }
}
