package dev.tarn.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.TableOptions;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DesignsTest {
  private static final String READ = "read-0123456789abcdef";
  private static final String DESIGN =
      """
      source: {name: raw, columns: [id BIGINT], changelog: insert_only, replays: cannot_occur, from: {type: datagen}}
      runtime: {checkpoint_interval: 60s}
      targets: [{name: t, %s, format: delta, connector: tarn, lifecycle: new, writes: append, writers: single, columns: [id BIGINT]}]
      """;

  @TempDir Path folder;

  private static Reply check(TestServer server, String place) {
    return server.send(
        "POST", "/designs/check", DESIGN.formatted(place), "Authorization", "Bearer " + READ);
  }

  @Test
  void aReaderGetsTheVerdictOfTheCommand() {
    try (TestServer server = new TestServer(folder, options -> options.readToken(READ))) {
      assertThat(server.send("POST", "/designs/check", DESIGN.formatted("location: t")).status())
          .isEqualTo(401);
      JsonNode valid = check(server, "location: t").json();
      assertThat(valid.get("status").asText()).isEqualTo("CONFIG_VALIDATED");
      assertThat(valid.get("sql").asText())
          .contains("'path' = '" + server.warehouse().resolve("t") + "'");
      assertThat(check(server, "table: sales.t").json().get("sql").asText())
          .contains("'catalog' = '" + server.uri() + "'");

      server
          .tarn()
          .create(
              server.warehouse().resolve("t").toString(),
              Schema.parse("id bigint"),
              new TableOptions());
      JsonNode blocked = check(server, "location: t").json();
      assertThat(blocked.at("/findings/0/code").asText()).isEqualTo("NEW_TABLE_EXISTS");
      assertThat(blocked.at("/findings/0/line").asInt()).isEqualTo(3);
      assertThat(blocked.get("sql").isNull()).isTrue();

      Reply unreadable = check(server, "location: [");
      assertThat(unreadable.status()).isEqualTo(400);
      assertThat(unreadable.json().get("message").asText()).contains("line 3");
      assertThat(
              server
                  .send("GET", "/designs/schema.json", "", "Authorization", "Bearer " + READ)
                  .json()
                  .has("properties"))
          .isTrue();
    }
  }

  @Test
  void placesOutsideTheWarehouseAllGetOneAnswer() throws IOException {
    try (TestServer server = new TestServer(folder)) {
      Path outside = folder.resolve("outside");
      server.tarn().create(outside.toString(), Schema.parse("hidden bigint"), new TableOptions());
      server.tarn().catalog().ensure(Name.DEFAULT_CATALOG.child("sales"));
      server
          .tarn()
          .register(Name.parse("sales.outside", Level.TABLE), outside.toString(), Content.EMPTY);
      Files.createSymbolicLink(
          Files.createDirectories(server.warehouse()).resolve("link"), outside);

      Reply missing = check(server, "location: " + folder.resolve("missing"));
      assertThat(missing.status()).isEqualTo(403);
      for (String place :
          List.of(
              "location: " + outside,
              "location: 'file://" + outside + "'",
              "location: ../outside",
              "location: link",
              "table: sales.outside")) {
        assertThat(check(server, place).text()).as(place).isEqualTo(missing.text());
      }
    }
  }
}
