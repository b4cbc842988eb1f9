package dev.tarn.server.gravitino;

import static dev.tarn.server.Reply.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.Alteration;
import dev.tarn.Table;
import dev.tarn.TableOptions;
import dev.tarn.core.Format;
import dev.tarn.schema.Schema;
import dev.tarn.server.Reply;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TablesTest extends ApiFixture {
  private static final String INVALID = "400 1001 IllegalArgument";
  private static final String UNSUPPORTED = "405 1006 UnsupportedOperation";
  private static final String COLUMNS =
      """
      [{'name':'id','type':'long','nullable':false,'comment':'the key'},
       {'name':'at','type':'timestamp_tz','nullable':false},
       {'name':'n','type':'integer','nullable':true},
       {'name':'parts','nullable':true,'type':{'type':'list','containsNull':true,'elementType':
         {'type':'struct','fields':[{'name':'price','type':'decimal(10,2)','nullable':true,'comment':'net'}]}}},
       {'name':'tags','nullable':true,'type':
         {'type':'map','keyType':'string','valueType':'date','valueContainsNull':true}}]""";
  private static final String ICEBERG_LAYOUT =
      """
      'partitioning':[{'strategy':'day','fieldName':['at']},{'strategy':'bucket','numBuckets':4,'fieldNames':[['id']]}],
      'sortOrders':[{'sortTerm':{'type':'field','fieldName':['n']},'direction':'desc','nullOrdering':'nulls_first'}],
      'indexes':[{'indexType':'PRIMARY_KEY','name':'PRIMARY','fieldNames':[['id']]}]""";

  private static String body(String more) {
    return "{'name':'t','comment':'mine','columns':" + COLUMNS + "," + more + "}";
  }

  private JsonNode create(String more) {
    return ok("POST", schema + "/tables", body(more)).get("table");
  }

  private JsonNode create(Format format) {
    return create("'properties':{'format':'" + format.id() + "','owner':'ops'}");
  }

  private String table() {
    return schema + "/tables/t";
  }

  private Table opened() {
    return server.tarn().table(lake + ".c.s.t");
  }

  @Test
  void layoutsComeBackAsTheyWereGivenAndAreTheTablesOwn() {
    JsonNode made = create(ICEBERG_LAYOUT);
    json(body(ICEBERG_LAYOUT))
        .forEachEntry((key, given) -> assertThat(made.get(key)).isEqualTo(given));
    assertThat(opened().definition().layout())
        .hasToString("--partitioned-by 'day(at),bucket(4,id)' --sort-order 'n desc nulls first'");
    ok("DELETE", table(), "");

    String hudi =
        """
        'partitioning':[{'strategy':'year','fieldName':['at']},
          {'strategy':'function','funcName':'week','funcArgs':[{'type':'field','fieldName':['at']}]}],
        'distribution':{'strategy':'hash','number':8,'funcArgs':[{'type':'field','fieldName':['id']}]},
        'indexes':[{'indexType':'PRIMARY_KEY','name':'PRIMARY','fieldNames':[['id']]}]""";
    JsonNode bucketed = create(hudi + ",'properties':{'format':'hudi','tarn.event-time':'at'}");
    json("{" + hudi + "}")
        .forEachEntry((key, given) -> assertThat(bucketed.get(key)).isEqualTo(given));
    ok("DELETE", table(), "");

    create("'properties':{'format':'delta','tarn.clustered-by':'id,n'}");
    assertThat(opened().definition().layout()).hasToString("--clustered-by id,n");
    ok("PUT", table(), updates("{'@type':'removeProperty','property':'tarn.clustered-by'}"));
    assertThat(opened().definition().layout()).hasToString("none");
  }

  @Test
  void layoutFaultsHaveTheLibrarysWords(@TempDir Path folder) {
    TableOptions options =
        new TableOptions().format(Format.DELTA).partitionedBy("day(at)").zorderBy("id");
    Throwable direct =
        catchThrowable(
            () ->
                server
                    .tarn()
                    .create(
                        folder.toString(),
                        Schema.parse("id bigint not null, at timestamptz not null"),
                        options));
    assertThat(
            fails(
                INVALID,
                "POST",
                schema + "/tables",
                body(
                    "'partitioning':[{'strategy':'day','fieldName':['at']}],'properties':{'format':'delta','tarn.zorder-by':'id'}")))
        .isEqualTo(direct.getMessage());
    assertThat(ok("GET", schema + "/tables", "").get("identifiers")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void altersTheTableAndItsEntryAndSeesOthersChanges(Format format) {
    create(format);
    String first = server.get(table()).etag();
    JsonNode altered =
        ok(
                "PUT",
                table(),
                updates(
                    set("tier", "gold"),
                    "{'@type':'removeProperty','property':'owner'}",
                    "{'@type':'addColumn','fieldName':['note'],'type':'string','comment':'free'}",
                    "{'@type':'updateComment','newComment':'ours'}"),
                "If-Match",
                first)
            .get("table");
    assertThat(altered.at("/columns/5"))
        .isEqualTo(json("{'name':'note','type':'string','nullable':true,'comment':'free'}"));
    assertThat(altered.get("comment").textValue()).isEqualTo("ours");
    assertThat(opened().definition().properties())
        .containsEntry("tier", "gold")
        .doesNotContainKey("owner");

    String second = server.get(table()).etag();
    opened().alter(new Alteration().addColumn("outside int"));
    for (String stale : List.of(first, second)) {
      fails(
          "409 1012 OptimisticLock",
          "PUT",
          table(),
          updates(set("tier", "tin")),
          "If-Match",
          stale);
      fails("409 1012 OptimisticLock", "DELETE", table(), "", "If-Match", stale);
    }
    ok("POST", catalog + "/schemas", "{'name':'other'}");
    JsonNode moved =
        ok("PUT", table(), updates("{'@type':'rename','newName':'u','newSchemaName':'other'}"));
    assertThat(moved.at("/table/columns/6/name").textValue()).isEqualTo("outside");
    assertThat(ok("GET", catalog + "/schemas/other/tables/u", "")).isEqualTo(moved);
  }

  @Test
  void changesIcebergColumnsInOrderOrNotAtAll() {
    create(Format.ICEBERG);
    JsonNode altered =
        ok(
            "PUT",
            table(),
            updates(
                "{'@type':'renameColumn','oldFieldName':['id'],'newFieldName':'key'}",
                "{'@type':'updateColumnNullability','fieldName':['key'],'nullable':true}",
                "{'@type':'updateColumnType','fieldName':['n'],'newType':'long'}",
                "{'@type':'updateColumnPosition','fieldName':['n'],'newPosition':'first'}",
                "{'@type':'deleteColumn','fieldName':['tags']}",
                "{'@type':'deleteColumn','fieldName':['absent'],'ifExists':true}",
                "{'@type':'addColumn','fieldName':['parts','element','unit'],'type':'string','position':'first'}",
                "{'@type':'addColumn','fieldName':['day'],'type':'date','position':{'after':'key'}}",
                "{'@type':'updateColumnComment','fieldName':['day'],'newComment':'local'}"));
    assertThat(opened().definition().schema())
        .hasToString(
            "n bigint, key bigint, day date, at timestamptz not null, parts list<struct<unit string, price decimal(10,2)>>");
    assertThat(altered.at("/table/columns").findValuesAsText("comment"))
        .containsExactly("the key", "local", "net");

    String rename = "{'@type':'rename','newName':'u'}";
    fails(
        INVALID,
        "PUT",
        table(),
        updates(rename, "{'@type':'updateColumnType','fieldName':['n'],'newType':'string'}"));
    fails(
        INVALID,
        "PUT",
        table(),
        updates(rename, "{'@type':'addColumn','fieldName':['x'],'type':'date','nullable':false}"));
    fails(
        UNSUPPORTED,
        "PUT",
        table(),
        updates(set("a", "b"), "{'@type':'deleteTableIndex','name':'x'}"));
    fails(
        "404 1003 NoSuchSchema",
        "PUT",
        table(),
        updates(set("a", "b"), "{'@type':'rename','newName':'u','newSchemaName':'none'}"));
    fails("403 1008 Forbidden", "PUT", table(), updates(set("write.metadata.path", "/elsewhere")));
    assertThat(ok("GET", table(), "")).isEqualTo(altered);
  }

  @Test
  void onlyAPurgeOfATableThatTheCatalogMadeDeletesFiles() {
    Path folder = Path.of(create(Format.DELTA).at("/properties/location").textValue());
    fails(UNSUPPORTED, "PUT", table(), updates("{'@type':'deleteColumn','fieldName':['n']}"));
    fails("409 1005 NonEmptySchema", "DELETE", schema, "");
    ok("DELETE", schema + "?cascade=true", "");
    ok("POST", catalog + "/schemas", "{'name':'s'}");

    String existing = "'properties':{'external':'true','location':'" + folder + "'}";
    fails(
        INVALID,
        "POST",
        schema + "/tables",
        "{'name':'t','columns':[{'name':'x','type':'long'}]," + existing + "}");
    assertThat(create(existing).at("/properties/format").textValue()).isEqualTo("delta");
    fails(UNSUPPORTED, "DELETE", table() + "?purge=true", "");
    ok("DELETE", table(), "");
    fails(
        INVALID,
        "POST",
        schema + "/tables",
        body("'properties':{'location':'" + folder + "/inner'}"));
    fails(
        "403 1008 Forbidden",
        "POST",
        schema + "/tables",
        body("'properties':{'location':'" + server.warehouse() + "/../t'}"));

    Path managed = Path.of(create(Format.ICEBERG).at("/properties/location").textValue());
    assertThat(managed).startsWith(server.warehouse());
    assertThat(ok("DELETE", table() + "?purge=true", "").get("dropped").booleanValue()).isTrue();
    assertThat(managed).doesNotExist();
    assertThat(folder.resolve("_delta_log")).isNotEmptyDirectory();
  }

  @Test
  void noDamageToARequestIsTheServersFault() {
    List<JsonNode> junk =
        json("[null,-1,1e99,'','`',true,[],[[]],[null],{},['a','b']]").valueStream().toList();
    Random random = new Random(5);
    for (int round = 0; round < 150; round++) {
      JsonNode request = json(body(ICEBERG_LAYOUT));
      List<String> keys =
          List.of(
              "name",
              "type",
              "strategy",
              "fieldName",
              "fieldNames",
              "numBuckets",
              "sortTerm",
              "direction",
              "fields",
              "elementType",
              "keyType",
              "nullable",
              "indexType",
              "columns",
              "partitioning");
      String key = keys.get(random.nextInt(keys.size()));
      List<JsonNode> holders = request.findParents(key);
      ((ObjectNode) holders.get(random.nextInt(holders.size())))
          .set(key, junk.get(random.nextInt(junk.size())));
      Reply reply = server.send("POST", schema + "/tables", request.toString());
      assertThat(reply.status()).as("%s -> %s", request, reply.text()).isIn(200, 400, 405);
      assertThat(ok("DELETE", table(), "").get("dropped").booleanValue())
          .isEqualTo(reply.status() == 200);
    }
  }

  @Test
  void makesIcebergsOwnTypes() {
    String columns =
        "[{'name':'u','type':'uuid'},{'name':'t','type':'time'},{'name':'f','type':'fixed(3)'}]";
    JsonNode made = ok("POST", schema + "/tables", "{'name':'t','columns':" + columns + "}");
    assertThat(made.at("/table/columns").findValuesAsText("type"))
        .containsExactly("uuid", "time", "fixed(3)");
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void ofRacersWithOneTagExactlyOneWins(Format format) {
    create(format);
    String tag = server.get(table()).etag();
    List<CompletableFuture<Integer>> racers =
        IntStream.range(0, 6)
            .mapToObj(
                racer ->
                    CompletableFuture.supplyAsync(
                        () ->
                            server
                                .send(
                                    "PUT",
                                    table(),
                                    updates(set("winner", "" + racer)),
                                    "If-Match",
                                    tag)
                                .status(),
                        task -> new Thread(task).start()))
            .toList();
    List<Integer> statuses = racers.stream().map(CompletableFuture::join).toList();
    assertThat(statuses).containsOnly(200, 409).containsOnlyOnce(200);
    assertThat(opened().definition().properties())
        .containsEntry("winner", "" + statuses.indexOf(200));
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void aRequestWhoseEntryPartIsRefusedLeavesTheTableAlone(Format format) {
    create(format);
    Reply before = server.get(table());
    String comment = "{'@type':'updateComment','newComment':'" + "x".repeat(70_000) + "'}";
    fails(INVALID, "PUT", table(), updates(set("half", "done"), comment));
    assertThat(server.get(table()).json()).isEqualTo(before.json());
  }
}
