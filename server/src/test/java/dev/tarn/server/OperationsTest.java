package dev.tarn.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.catalog.sql.TestDatabase;
import dev.tarn.server.gravitino.GravitinoApi;
import dev.tarn.server.http.Warehouses;
import io.javalin.Javalin;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class OperationsTest {
  @Test
  void reportsHealthAndCountsRequestsByRoute(@TempDir Path folder) {
    try (TestServer server = new TestServer(folder)) {
      assertThat(server.get("/health").json()).isEqualTo(Reply.json("{'status':'up'}"));
      assertThat(server.get("/made-up").status()).isEqualTo(404);
      assertThat(server.get("/metrics").text())
          .contains(
              "tarn_http_request_duration_seconds_count{method=\"GET\",route=\"/health\",status=\"200\"} 1")
          .doesNotContain("made-up");
    }
  }

  @Test
  void theOpenApiDocumentHasExactlyTheRoutesOfTheApi(@TempDir Path folder) {
    try (TestServer server = new TestServer(folder)) {
      JsonNode document = server.get("/openapi.json").json();
      List<String> documented = new ArrayList<>();
      document
          .get("paths")
          .forEachEntry(
              (path, item) ->
                  item.fieldNames()
                      .forEachRemaining(method -> documented.add(method + " " + path)));
      documented.removeIf(route -> route.startsWith("parameters") || !route.contains(" /api/"));

      GravitinoApi api =
          new GravitinoApi(server.tarn(), server.tarn().catalog(), new Warehouses(List.of()));
      assertThat(
              Javalin.create(config -> api.mount(config.routes))
                  .unsafe
                  .internalRouter
                  .allHttpHandlers())
          .map(
              route ->
                  route.endpoint.method.name().toLowerCase(Locale.ROOT) + " " + route.endpoint.path)
          .containsExactlyInAnyOrderElementsOf(documented);
      assertThat(document.findValuesAsText("$ref"))
          .isNotEmpty()
          .allMatch(ref -> document.at(ref.substring(1)).isObject());
    }
  }

  @Test
  void aBrokenDatabaseIsReportedWithoutItsPassword(@TempDir Path folder) throws SQLException {
    String url = TestDatabase.POSTGRESQL.newUrl();
    String password = url.replaceFirst(".*password=([^&]*).*", "$1");
    try (TestServer server = new TestServer(folder, options -> options.database(url))) {
      TestDatabase.execute(url, "ALTER TABLE tarn_entry RENAME TO gone");
      assertThat(server.get("/health").status()).isEqualTo(503);
      Reply reply = server.get("/api/metalakes");
      assertThat(reply.status()).isBetween(500, 503);
      assertThat(server.log()).singleElement().asString().startsWith("GET /api/metalakes");
      assertThat(reply.text() + server.log()).doesNotContain(password, "\tat ");
    }
  }

  @Test
  @Timeout(120)
  void closingLetsARequestInProgressFinish(@TempDir Path folder) throws Exception {
    String url = TestDatabase.SQLITE.newUrl();
    TestServer server = new TestServer(folder, options -> options.database(url));
    Thread closer = new Thread(server::close);
    try (Connection rival = DriverManager.getConnection(url);
        Statement lock = rival.createStatement();
        Socket socket = new Socket(server.uri().getHost(), server.uri().getPort())) {
      lock.execute("BEGIN IMMEDIATE");
      BufferedReader reply =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      String body = "{\"name\":\"m\"}";
      String head =
          "POST /api/metalakes HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 12\r\n\r\n";
      socket.getOutputStream().write(head.getBytes(UTF_8));
      // Sent once the route reads the body, after which it waits for the lock.
      assertThat(reply.readLine()).contains(" 100 ");
      socket.getOutputStream().write(body.getBytes(UTF_8));
      closer.start();
      while (closer.isAlive() && closer.getState() != Thread.State.TIMED_WAITING) {
        Thread.sleep(5);
      }
      lock.execute("COMMIT");
      assertThat(reply.lines()).contains("HTTP/1.1 200 OK");
    }
    closer.join();
  }
}
