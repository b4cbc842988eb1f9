package dev.tarn.server.gravitino;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.server.Reply;
import dev.tarn.server.TestServer;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * One server for a class of tests, each of which gets a metalake with a catalog c and a schema s.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ApiFixture {
  private int count;
  TestServer server;
  String lake;
  String metalake;
  String catalog;
  String schema;

  @BeforeAll
  void start(@TempDir Path folder) {
    server = new TestServer(folder);
  }

  @AfterAll
  void stop() {
    server.close();
    assertThat(server.log()).isEmpty();
  }

  @BeforeEach
  void makeParents() {
    lake = "m" + ++count;
    metalake = "/api/metalakes/" + lake;
    catalog = metalake + "/catalogs/c";
    schema = catalog + "/schemas/s";
    ok(
        "POST",
        "/api/metalakes",
        "{'name':'" + lake + "','comment':'first','properties':{'a':'1'}}");
    ok(
        "POST",
        metalake + "/catalogs",
        "{'name':'c','type':'RELATIONAL','provider':'lakehouse-generic'}");
    ok("POST", catalog + "/schemas", "{'name':'s'}");
  }

  JsonNode ok(String method, String path, String body, String... headers) {
    Reply reply = server.send(method, path, body, headers);
    assertThat(reply.status()).as(reply.text()).isEqualTo(200);
    assertThat(reply.json().required("code").intValue()).isZero();
    return reply.json();
  }

  /** Checks the status, code and type, as in {@code 404 1003 NoSuchTable}; gives the message. */
  String fails(String expected, String method, String path, String body, String... headers) {
    Reply reply = server.send(method, path, body, headers);
    JsonNode error = reply.json();
    assertThat(reply.status() + " " + error.path("code") + " " + error.path("type").asText())
        .as("%s -> %s", body, reply.text())
        .isEqualTo(expected + "Exception");
    assertThat(error.required("stack")).isEmpty();
    return error.required("message").textValue();
  }

  static String updates(String... updates) {
    return "{'updates':[" + String.join(",", updates) + "]}";
  }

  static String set(String property, String value) {
    return "{'@type':'setProperty','property':'" + property + "','value':'" + value + "'}";
  }
}
