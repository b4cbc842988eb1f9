package dev.tarn.server.iceberg;

import dev.tarn.catalog.Name;
import dev.tarn.server.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.catalog.CatalogTests;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Iceberg's own suite for catalogs, over REST. Each test has a catalog of its own. */
class ConformanceTest extends CatalogTests<RESTCatalog> {
  private static final Map<String, String> EXPECTED_BY_THE_SUITE =
      Map.of(
          "table-default.default-key1", "catalog-default-key1",
          "table-default.default-key2", "catalog-default-key2",
          "table-default.override-key3", "catalog-default-key3",
          "table-override.override-key3", "catalog-override-key3",
          "table-override.override-key4", "catalog-override-key4");

  private static TestServer server;

  private final String warehouse = "c" + UUID.randomUUID();
  private final List<RESTCatalog> clients = new ArrayList<>();

  @BeforeAll
  static void startServer(@TempDir Path folder) {
    server = new TestServer(folder);
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @BeforeEach
  void makeCatalog() {
    server.tarn().catalog().ensure(Name.DEFAULT_CATALOG.parent().child(warehouse));
    initCatalog("tarn", EXPECTED_BY_THE_SUITE);
  }

  @AfterEach
  void closeClients() throws IOException {
    for (RESTCatalog client : clients) {
      client.close();
    }
  }

  @Override
  protected RESTCatalog catalog() {
    return clients.get(0);
  }

  @Override
  protected RESTCatalog initCatalog(String name, Map<String, String> more) {
    Map<String, String> settings = new HashMap<>(more);
    settings.put("warehouse", warehouse);
    RESTCatalog client = Clients.connect(server, name, settings);
    clients.add(client);
    return client;
  }

  @Override
  protected String baseTableLocation(TableIdentifier table) {
    return "file:" + server.warehouse() + "/" + warehouse + "/" + table;
  }

  @Override
  protected boolean requiresNamespaceCreate() {
    return true;
  }

  @Override
  protected boolean supportsServerSideRetry() {
    return true;
  }

  @Override
  protected boolean supportsVariant() {
    return true;
  }
}
