package dev.tarn.server.iceberg;

import dev.tarn.server.TestServer;
import dev.tarn.storage.Storage;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.rest.RESTCatalog;

/** Iceberg's own client, pointed at a test's server. */
final class Clients {
  /** Its Hadoop settings work only while it is reachable. */
  private static final Storage STORAGE = new Storage();

  private Clients() {}

  static RESTCatalog connect(TestServer server, String name, Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.put("uri", server.uri() + "/iceberg");
    all.put("rest.client.max-retries", "1");
    RESTCatalog client = new RESTCatalog();
    client.setConf(STORAGE.hadoop());
    client.initialize(name, all);
    return client;
  }
}
