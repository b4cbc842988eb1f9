package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogCommandTest {
  @TempDir Path folder;

  /**
   * Runs a line, whose words are between spaces and in which ~ is the folder. Gives all its output.
   */
  private String tarn(int status, String line) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    List<String> words = new ArrayList<>(List.of(line.replace("~", folder.toString()).split(" ")));
    words.add(1, "--catalog=jdbc:sqlite:" + folder.resolve("names.db"));
    Terminal terminal =
        new Terminal(
            new ByteArrayInputStream("id,ts\n1,2026-01-01T00:00:00Z\n".getBytes(UTF_8)),
            out,
            out,
            false);
    int actual = Main.run(terminal, words.toArray(String[]::new));
    assertThat(actual).as(out.toString(UTF_8)).isEqualTo(status);
    return out.toString(UTF_8);
  }

  private JsonNode json(String line) throws IOException {
    return new ObjectMapper().readTree(tarn(0, line + " --json"));
  }

  @Test
  void theDefaultCatalogTakesALocationBeforeItsFirstUse() throws IOException {
    tarn(0, "catalog alter catalog default --location ~/lake");
    tarn(0, "load sales.orders -");
    assertThat(json("catalog show sales.orders").path("location").asText())
        .startsWith(folder.resolve("lake").toString());
  }

  @Test
  void aTableIsLoadedRenamedDroppedRegisteredAndPurgedByName() throws IOException {
    assertThat(json("catalog")).isEmpty();
    tarn(0, "catalog create sales --location ~/lake");
    tarn(0, "load sales.orders -");
    tarn(0, "asof - sales.orders --on id --time ts --to-table sales.joined --format delta");
    assertThat(json("catalog list").findValuesAsText("name"))
        .containsExactly("sales", "sales.joined", "sales.orders");
    assertThat(tarn(0, "catalog list sales")).contains("delta table", "iceberg table");
    assertThat(tarn(0, "asof sales.orders sales.orders --on id --time ts --output csv"))
        .contains("\n1,2026");
    tarn(0, "catalog rename sales.orders old");
    assertThat(tarn(2, "describe sales.orders")).contains("TABLE_NOT_FOUND", "./sales.orders");

    String location = json("catalog show sales.old").path("location").asText();
    assertThat(tarn(0, "catalog drop sales.old")).contains(location);
    tarn(2, "catalog drop sales.old");
    assertThat(json("catalog drop sales.old --if-exists").path("dropped").asBoolean(true))
        .isFalse();
    tarn(2, "catalog register other.t ~/nothing");
    tarn(0, "catalog register sales.back " + location);
    assertThat(tarn(2, "catalog purge sales.back")).contains("did not make");
    assertThat(json("query sales.back").findValuesAsText("id")).containsExactly("1");
    tarn(0, "catalog purge sales.joined");
    assertThat(folder.resolve("lake").toFile().listFiles())
        .containsExactly(Path.of(location).toFile());
    assertThat(json("catalog list schemas").findValuesAsText("name")).containsExactly("sales");
  }

  @Test
  void entriesAreChangedByRevisionAndTheLogFollows() throws IOException {
    String revision =
        json("catalog create catalog prod --property token=hunter2").path("revision").asText();
    tarn(0, "catalog create schema prod.sales");
    tarn(2, "catalog create schema typo.sales");
    tarn(0, "catalog alter catalog prod --comment live --if-match " + revision);
    tarn(3, "catalog alter catalog prod --comment lost --if-match " + revision);
    assertThat(tarn(0, "catalog show catalog prod"))
        .contains("live", "token")
        .doesNotContain("hunter2");
    assertThat(tarn(2, "catalog drop catalog prod")).contains("IN_USE");
    tarn(0, "catalog alter catalog prod --disable");
    assertThat(tarn(2, "load prod.sales.t -")).contains("CATALOG_NOT_IN_USE");
    assertThat(tarn(2, "catalog drop catalog prod")).contains("NOT_EMPTY");
    tarn(0, "catalog drop catalog prod --force");
    assertThat(json("catalog changes --after 2").findValuesAsText("action"))
        .containsExactly("create", "alter", "alter", "drop", "drop");
    assertThat(tarn(0, "catalog changes --follow --limit 2 --json").lines()).hasSize(2);
  }
}
