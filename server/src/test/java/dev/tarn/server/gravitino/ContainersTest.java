package dev.tarn.server.gravitino;

import static dev.tarn.server.Reply.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;

class ContainersTest extends ApiFixture {
  private static final String INVALID = "400 1001 IllegalArgument";

  @Test
  void loadsListsAndAlters() {
    JsonNode altered =
        ok(
                "PUT",
                metalake,
                updates(
                    set("b", "2"),
                    set("s3-secret-access-key", "hunter2"),
                    "{'@type':'removeProperty','property':'a'}",
                    "{'@type':'updateComment','newComment':'second'}"))
            .get("metalake");
    assertThat(altered.get("properties"))
        .isEqualTo(json("{'b':'2','in-use':'true','s3-secret-access-key':'(hidden)'}"));
    assertThat(altered.get("comment").textValue()).isEqualTo("second");
    assertThat(altered.get("audit").fieldNames())
        .toIterable()
        .containsExactly("creator", "createTime", "lastModifier", "lastModifiedTime");
    assertThat(ok("GET", "/api/metalakes", "").get("metalakes")).contains(altered);

    JsonNode renamed =
        ok("PUT", catalog, updates("{'@type':'rename','newName':'d'}")).get("catalog");
    assertThat(renamed.get("type").textValue()).isEqualTo("relational");
    assertThat(ok("GET", metalake + "/catalogs?details=true", "").get("catalogs"))
        .containsExactly(renamed);
    ok("POST", metalake + "/catalogs/d/schemas", "{'name':'a/b=c'}");
    ok("GET", metalake + "/catalogs/d/schemas/a%2Fb%3Dc", "");
    assertThat(ok("GET", metalake + "/catalogs/d/schemas", "").get("identifiers").get(1))
        .isEqualTo(json("{'name':'s','namespace':['" + lake + "','d']}"));
  }

  @Test
  void errorsNameTheLevel() {
    fails("404 1003 NoSuchMetalake", "GET", "/api/metalakes/none/catalogs/c/schemas/s", "");
    fails("404 1003 NoSuchCatalog", "POST", catalog + "2/schemas", "{'name':'s'}");
    fails("404 1003 NoSuchSchema", "GET", schema + "2/tables", "");
    fails("404 1003 NoSuchTable", "PUT", schema + "/tables/t", updates());
    fails("404 1003 NotFound", "GET", metalake + "/tags", "");
    fails("409 1004 MetalakeAlreadyExists", "POST", "/api/metalakes", "{'name':'" + lake + "'}");
    fails("409 1004 SchemaAlreadyExists", "POST", catalog + "/schemas", "{'name':'s'}");
    fails(
        "409 1004 CatalogAlreadyExists",
        "POST",
        metalake + "/catalogs/testConnection",
        "{'name':'c','type':'relational','provider':'p'}");
    fails(
        "405 1006 UnsupportedOperation",
        "POST",
        metalake + "/catalogs",
        "{'name':'f','type':'fileset'}");
    fails("405 1006 UnsupportedOperation", "PATCH", schema, "{'inUse':false}");
    fails("406 1000 REST", "GET", metalake, "", "Accept", "application/vnd.gravitino.v3+json");
    fails("403 1008 Forbidden", "PUT", schema, updates(set("location", "/elsewhere")));
    ok("PUT", catalog, updates(set("warehouse", server.warehouse().toString())));
  }

  @Test
  void inUseAndEmptinessGuardDrops() {
    fails("409 1010 CatalogInUse", "DELETE", catalog, "");
    ok("PATCH", catalog, "{'inUse':false}");
    assertThat(ok("GET", catalog, "").at("/catalog/properties/in-use").textValue())
        .isEqualTo("false");
    fails("409 1009 CatalogNotInUse", "GET", schema, "");
    fails("409 1005 NonEmptyCatalog", "DELETE", catalog, "");
    fails("409 1010 MetalakeInUse", "DELETE", metalake + "?force=False", "");
    ok("PATCH", metalake, "{'inUse':false}");
    fails("409 1009 MetalakeNotInUse", "PUT", metalake, updates(set("a", "2")));
    fails("409 1009 MetalakeNotInUse", "DELETE", catalog + "?force=true", "");
    fails("409 1005 NonEmptyMetalake", "DELETE", metalake, "");
    assertThat(ok("DELETE", metalake + "?force=True", "").get("dropped").booleanValue()).isTrue();
    assertThat(ok("DELETE", metalake, "").get("dropped").booleanValue()).isFalse();
  }

  @Test
  void aStaleTagChangesNothingAtAnyLevel() {
    for (String entry : List.of(schema, catalog, metalake)) {
      String first = server.get(entry).etag();
      String second = server.send("PUT", entry, updates(set("n", "1")), "If-Match", first).etag();
      fails("409 1012 OptimisticLock", "PUT", entry, updates(set("n", "2")), "If-Match", first);
      fails("409 1012 OptimisticLock", "DELETE", entry + "?force=true", "", "If-Match", first);
      fails(INVALID, "PUT", entry, updates(set("n", "2")), "If-Match", "W/" + second);
      assertThat(server.get(entry).etag()).isEqualTo(second).isNotEqualTo(first);
      ok("DELETE", entry + "?force=true", "", "If-Match", second);
    }
  }

  @Test
  void followsTheChangeLogByCursor() {
    long cursor = ok("GET", "/api/changes", "").get("cursor").longValue();
    ok("PUT", catalog, updates("{'@type':'rename','newName':'d'}"));
    ok("DELETE", metalake + "/catalogs/d/schemas/s", "");
    JsonNode first = ok("GET", "/api/changes?limit=1&after=" + cursor, "");
    assertThat(first.get("changes"))
        .singleElement()
        .satisfies(
            change -> assertThat(change.get("formerName")).isEqualTo(json("['" + lake + "','c']")));
    JsonNode second = ok("GET", "/api/changes?after=" + first.get("cursor"), "");
    assertThat(second.findValuesAsText("action")).containsExactly("drop");
    assertThat(ok("GET", "/api/changes?after=" + second.get("cursor"), ""))
        .isEqualTo(json("{'code':0,'cursor':" + (cursor + 2) + ",'changes':[]}"));
    fails(INVALID, "GET", "/api/changes?after=-1", "");
    fails(INVALID, "GET", "/api/changes?limit=0", "");
  }

  @Test
  void refusesBadBodiesWithoutQuotingThem() {
    for (String body :
        List.of(
            "",
            "[]",
            "{'name':7}",
            "{'name':'a b'}",
            "{'name':'system'}",
            "{'name':'a','name':'b'}",
            "{'name':'a'} hunter2",
            "{'name':hunter2}",
            "{'name':'a','properties':{'k':['hunter2']}}",
            "{'name':'a','comment':'\\u0000'}",
            "{'name':'a','properties':{'in-use':'false'}}",
            "{'name':'a','x':" + "[".repeat(200) + "]".repeat(200) + "}")) {
      assertThat(fails(INVALID, "POST", "/api/metalakes", body)).doesNotContain("hunter2");
    }
    fails(INVALID, "PUT", schema, updates(set("k", "v"), "{'@type':'rename','newName':'x'}"));
    assertThat(ok("GET", schema, "").at("/schema/properties")).isEmpty();
  }
}
