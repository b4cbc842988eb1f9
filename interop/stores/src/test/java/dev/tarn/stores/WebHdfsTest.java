package dev.tarn.stores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import dev.tarn.LoadOptions;
import dev.tarn.Table;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.servers.LoopbackServer;
import dev.tarn.storage.Storage;
import dev.tarn.storage.StoreOptions;
import dev.tarn.storage.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebHdfsTest extends TableContract {
  private static final String TOKEN = "secret-token";
  private static final String HEADER = "Bearer secret-header";

  private final List<Gateway> gateways = new ArrayList<>();
  private LoopbackServer server;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    server = LoopbackServer.hdfs(folder);
  }

  @AfterAll
  void stop() {
    gateways.forEach(Gateway::close);
    server.close();
  }

  @Override
  Location at(String path) {
    return new Location("webhdfs://" + server.authority() + "/" + path);
  }

  @Override
  void fill(Location folder, List<String> names) throws IOException {
    for (String name : names) {
      storage.makeFolder(folder.resolve(name));
    }
  }

  @Override
  Route losingOneReply(StoreOptions options) throws IOException {
    AtomicBoolean lost = new AtomicBoolean();
    Gateway gateway =
        gateway(
            call ->
                Gateway.forward(
                    call,
                    server.authority(),
                    call.getRequestURI().getQuery().contains("RENAME") && !lost.getAndSet(true)));
    return new Route(new Storage(Stores.standard(options)), gateway.at(""));
  }

  private Gateway gateway(HttpHandler handler) throws IOException {
    Gateway gateway = new Gateway(handler);
    gateways.add(gateway);
    return gateway;
  }

  private static StoreOptions withSecrets() {
    return StoreOptions.from(
        Map.of("TARN_WEBHDFS_TOKEN", TOKEN, "TARN_WEBHDFS_HEADERS", "Authorization: " + HEADER));
  }

  @Test
  void secretsGoOnlyToTheNameNode() throws IOException {
    Gateway dataNode = gateway(call -> Gateway.reply(call, 200, "rows"));
    Gateway nameNode =
        gateway(
            call -> {
              call.getResponseHeaders()
                  .set("Location", "http://" + dataNode.authority() + "/?op=OPEN");
              Gateway.reply(call, 307, "");
            });
    List<String> log = new ArrayList<>();
    Storage secured = new Storage(Stores.standard(withSecrets().webHdfsUser("ada").log(log::add)));
    assertThat(secured.read(nameNode.at("f"))).isEqualTo(bytes("rows"));
    secured.read(dataNode.at("f"));
    assertThat(nameNode.requests)
        .containsExactly("op=OPEN&delegation=" + TOKEN + " [" + HEADER + "]");
    assertThat(dataNode.requests).containsExactly("op=OPEN null", "op=OPEN&user.name=ada null");
    assertThat(log).containsExactly("GET " + nameNode.at("f"), "GET " + dataNode.at("f"));
  }

  @Test
  void anErrorThatQuotesTheSecretsDoesNotShowThem() throws IOException {
    String error =
        "{\"RemoteException\":{\"exception\":\"InvalidToken\",\"message\":\"bad %s %s\"}}";
    Gateway host = gateway(call -> Gateway.reply(call, 403, error.formatted(TOKEN, HEADER)));
    assertFails(
        ErrorCode.ACCESS_DENIED,
        () -> new Storage(Stores.standard(withSecrets())).list(host.at("t")),
        "bad *** Bearer ***");
    assertThat(host.requests).hasSize(1);
  }

  @Test
  void passingFaultsAreRetriedWithinTheBound() throws IOException {
    storage.put(at("flaky/a"), bytes("a"));
    AtomicInteger faults = new AtomicInteger(2);
    Gateway host =
        gateway(
            call -> {
              if (faults.getAndDecrement() > 0) {
                Gateway.reply(call, 503, "");
              } else if (call.getRequestURI().getQuery().contains("BATCH")) {
                Gateway.reply(call, 400, "as a server too old for pages");
              } else {
                Gateway.forward(call, server.authority(), false);
              }
            });
    Storage once = new Storage(Stores.standard(new StoreOptions().retries(0)));
    assertFails(ErrorCode.STORAGE_FAILED, () -> once.list(host.at("flaky")), "503");
    assertThat(host.requests).hasSize(1);
    assertThat(storage.list(host.at("flaky"))).containsExactly("a");
  }

  @Test
  void aReplyThatEndsEarlyIsNotTakenForTheFile() throws IOException {
    Gateway host =
        gateway(
            call -> {
              call.sendResponseHeaders(200, 100);
              call.getResponseBody().write(bytes("half"));
              call.getResponseBody().flush();
            });
    Storage once = new Storage(Stores.standard(new StoreOptions().retries(0)));
    assertThatThrownBy(() -> once.read(host.at("f"))).hasMessageContaining("broke off");
  }

  @Test
  void aRefusalAndADeadHostDiffer() throws IOException {
    Tarn stranger =
        tarn.withStore(Stores.standard(new StoreOptions().webHdfsUser("stranger").retries(0)));
    assertFails(
        ErrorCode.ACCESS_DENIED,
        () -> stranger.load(at("theirs").path(), rides(0, 3, 1), new LoadOptions()),
        "user=stranger");
    Gateway gone = new Gateway(call -> {});
    String path = gone.at("t").path();
    gone.close();
    assertFails(ErrorCode.STORE_UNREACHABLE, () -> stranger.table(path), "cannot reach");
  }

  @Test
  void hudisOwnServicesWorkThoughTheyDoNotKnowTheScheme() {
    Location place = at("services");
    TableOptions options =
        new TableOptions()
            .format(Format.HUDI)
            .property("hoodie.keep.min.commits", "11")
            .property("hoodie.keep.max.commits", "12");
    for (int id = 0; id < 17; id++) {
      tarn.load(place.path(), rides(id, id + 1, 1), new LoadOptions().table(options));
    }
    Table table = tarn.table(place.path());
    assertThat(storage.list(place.resolve(".hoodie/timeline/history")))
        .anyMatch(name -> name.endsWith(".parquet"));
    assertThat(table.timelineWithArchive()).hasSize(17);
    assertThat(query(table, "SELECT count(*), sum(id) FROM t")).containsExactly("17,136");
  }
}
