package dev.tarn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.requests.UpdateTableRequestParser;
import org.apache.iceberg.rest.responses.LoadTableResponseParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The user's own catalog is Iceberg's JDBC one, reached directly or behind its REST handlers. */
class IcebergCatalogTest extends Lake {
  private static final TableIdentifier ID = TableIdentifier.of("sales", "eu", "orders");
  private static final String NAME = "prod.sales.eu.orders";
  private static final String TOKEN = "s3cret-token";

  private final JdbcCatalog catalog = new JdbcCatalog();
  private final AtomicReference<Integer> nextCommitReply = new AtomicReference<>(200);
  private volatile boolean applyCommits = true;
  private Map<String, String> jdbc = Map.of();
  private HttpServer server;

  @BeforeEach
  void startCatalog() throws IOException {
    jdbc =
        Map.of(
            "type",
            "jdbc",
            "uri",
            "jdbc:sqlite:" + folder.resolve("c.db"),
            "warehouse",
            folder + "/w");
    catalog.setConf(tarn.storage().hadoop());
    catalog.initialize("prod", jdbc);
    catalog.createNamespace(Namespace.of("sales", "eu"));
    createTable();
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  private void createTable() {
    catalog.createTable(
        ID,
        new org.apache.iceberg.Schema(Types.NestedField.optional(1, "id", Types.LongType.get())));
  }

  @AfterEach
  void stopCatalog() {
    server.stop(0);
    catalog.close();
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    String authorization = exchange.getRequestHeaders().getFirst("Authorization");
    String request = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    TableIdentifier id =
        TableIdentifier.of(ID.namespace(), path.substring(path.lastIndexOf('/') + 1));
    int status = 200;
    String body =
        "{\"defaults\":{},\"overrides\":{\"io-impl\":\"org.apache.iceberg.aws.s3.S3FileIO\"}}";
    try {
      if (!("Bearer " + TOKEN).equals(authorization)) {
        status = 401;
      } else if (!path.endsWith("/config")) {
        if (!request.isEmpty()) {
          if (applyCommits) {
            CatalogHandlers.updateTable(catalog, id, UpdateTableRequestParser.fromJson(request));
          }
          status = nextCommitReply.getAndSet(200);
        }
        body =
            LoadTableResponseParser.toJson(
                CatalogHandlers.loadTable(
                    catalog, id, org.apache.iceberg.rest.RESTCatalogProperties.SnapshotMode.ALL));
      }
    } catch (NoSuchTableException e) {
      status = 404;
    } catch (CommitFailedException e) {
      status = 409;
    }
    if (status != 200) {
      body =
          "{\"error\":{\"message\":\"not with %s\",\"type\":\"Refused\",\"code\":%d}}"
              .formatted(authorization, status);
    }
    exchange.sendResponseHeaders(status, 0);
    try (exchange) {
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
  }

  private Tarn overRest(String token) {
    return tarn.withIcebergCatalog(
        "prod", Map.of("uri", "http://127.0.0.1:" + server.getAddress().getPort(), "token", token));
  }

  private static void add(Tarn through, int id) {
    through.load(NAME, csv("id", "" + id), new LoadOptions());
  }

  private static List<String> ids(Tarn through, String name) {
    return lines(through.table(name).query("SELECT id FROM t ORDER BY id"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rest", "jdbc"})
  void everyChangeGoesThroughTheCatalogAndNoneByPath(String type) {
    Tarn through = type.equals("rest") ? overRest(TOKEN) : tarn.withIcebergCatalog("prod", jdbc);
    add(through, 1);
    add(through, 2);
    Table table = through.table(NAME);
    table.optimize(new OptimizeOptions().rewriteAll());
    table.alter(new Alteration().addColumn("note string"));
    assertThat(table.vacuum(Duration.ZERO).files())
        .filteredOn(file -> file.name().endsWith(".parquet"))
        .hasSize(2);

    org.apache.iceberg.Table outside = catalog.loadTable(ID);
    assertThat(outside.snapshots())
        .singleElement()
        .satisfies(
            only ->
                assertThat(only.summary())
                    .containsEntry("total-records", "2")
                    .containsEntry("total-data-files", "1"));
    assertThat(outside.schema().findField("note")).isNotNull();
    assertThat(ids(through, NAME)).containsExactly("1", "2");
    assertThat(through.exists("prod.sales.eu.other")).isFalse();
    assertThatThrownBy(() -> through.load("prod.sales.eu.other", csv("id", "1"), new LoadOptions()))
        .hasMessageContaining("has no table");
    assertThatThrownBy(() -> tarn.table(outside.location()).optimize(new OptimizeOptions()))
        .hasMessageContaining("a catalog");
  }

  @Tag("pitfall-16")
  @Test
  void commitThatLandedIsNeitherUndoneNorRepeatedWhateverTheReply() {
    Tarn through = overRest(TOKEN);
    for (int status : List.of(409, 500, 503)) {
      nextCommitReply.set(status);
      add(through, status);
    }
    assertThat(ids(through, NAME)).containsExactly("409", "500", "503");

    applyCommits = false;
    nextCommitReply.set(503);
    assertThatThrownBy(() -> add(through, 1))
        .isInstanceOfSatisfying(
            TarnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.COMMIT_UNKNOWN));
    assertThat(tarn.storage().list(through.table(NAME).location().resolve("data"))).hasSize(4);
  }

  @Test
  void errorsNameTheCauseAndHideSecrets() {
    assertThatThrownBy(() -> overRest("wrong-token").table(NAME))
        .hasMessageContaining("refused access")
        .hasMessageNotContaining("wrong-token")
        .hasNoCause();
    assertThatThrownBy(() -> tarn.withIcebergCatalog("prod", Map.of("type", "hive")).table(NAME))
        .hasMessageContaining("TARN_CLASSPATH");
    assertThatThrownBy(() -> tarn.withIcebergCatalog("prod", Map.of()).table(NAME))
        .hasMessageContaining("has no uri");
  }

  @Test
  void vacuumSparesAnotherTableInTheSameFolder() throws IOException {
    Tarn through = tarn.withIcebergCatalog("prod", jdbc);
    add(through, 1);
    catalog.renameTable(ID, TableIdentifier.of(ID.namespace(), "old"));
    createTable();
    add(through, 2);
    for (var file : tarn.storage().walk(through.table(NAME).location())) {
      Files.setLastModifiedTime(file.location().toPath(), FileTime.fromMillis(0));
    }

    through.table(NAME).vacuum(Duration.ZERO);

    assertThat(ids(through, "prod.sales.eu.old")).containsExactly("1");
  }

  @Test
  void propertiesAreReadFromTheHomeFolder() throws IOException {
    tarn.load(folder + "/lake/db/t", csv("id", "7"), new LoadOptions());
    Path settings = Files.createDirectories(folder.resolve("home/iceberg"));
    Files.writeString(
        settings.resolve("files.properties"), "type=hadoop\nwarehouse=" + folder + "/lake");

    assertThat(ids(tarn.withHome(folder.resolve("home")), "files.db.t")).containsExactly("7");
  }
}
