package dev.tarn.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.DropMode;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.remote.RemoteCatalog;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdmissionTest {
  private static final String READ = "read-0123456789abcdef";
  private static final String WRITE = "write-0123456789abcdef";

  @TempDir Path folder;

  /** Java's client would not send these. */
  private static String raw(TestServer server, String head) throws IOException {
    try (Socket socket = new Socket(server.uri().getHost(), server.uri().getPort())) {
      socket.getOutputStream().write((head + "\r\nConnection: close\r\n\r\n").getBytes(UTF_8));
      socket.shutdownOutput();
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  @Test
  void refusesForeignNamesPagesAndHugeBodies() throws IOException {
    try (TestServer server = new TestServer(folder)) {
      for (String path : List.of("/api/metalakes", "/iceberg/v1/config", "/metrics", "/health")) {
        for (String host :
            List.of("foreign.invalid", "localhost.foreign.invalid:80", "127.0.0.1.invalid")) {
          assertThat(raw(server, "GET " + path + " HTTP/1.1\r\nHost: " + host))
              .startsWith("HTTP/1.1 403");
        }
        for (String origin : List.of("http://foreign.invalid", "null", "http://127.0.0.1:1")) {
          assertThat(server.send("GET", path, "", "Origin", origin).status()).isEqualTo(403);
        }
      }
      assertThat(raw(server, "GET /api/version HTTP/1.1\r\nHost: LOCALHOST:1"))
          .startsWith("HTTP/1.1 200");
      assertThat(server.send("GET", "/api/version", "", "Origin", server.uri().toString()).status())
          .isEqualTo(200);
      assertThat(
              raw(
                  server,
                  "POST /api/metalakes HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000"))
          .startsWith("HTTP/1.1 413");
      for (String path : List.of("/api/metalakes/%zz", "/api/metalakes/%00", "/../x")) {
        assertThat(raw(server, "GET " + path + " HTTP/1.1\r\nHost: localhost"))
            .as(path)
            .startsWith("HTTP/1.1 400")
            .doesNotContain("jetty", "Jetty", "\tat ");
      }
    }
  }

  @Test
  void tokensOpenWhatTheyAreFor() throws IOException {
    try (TestServer server =
        new TestServer(
            folder,
            options -> options.readToken(READ).writeToken(WRITE).allowHost("lake.invalid"))) {
      String body = "{'name':'m'}";
      String basic = "Basic " + Base64.getEncoder().encodeToString(("me:" + READ).getBytes(UTF_8));
      for (String path :
          List.of(
              "/api/metalakes",
              "/iceberg/v1/config",
              "/metrics",
              "/openapi.json",
              "/health/../metrics")) {
        assertThat(server.get(path).status()).isEqualTo(401);
      }
      for (String wrong : List.of("Bearer", "Bearer " + READ + "x", "Basic ???", WRITE)) {
        Reply reply = server.send("GET", "/api/metalakes", "", "Authorization", wrong);
        assertThat(reply.json().get("code").intValue()).isEqualTo(1011);
        assertThat(reply.text()).doesNotContain("0123");
      }
      assertThat(raw(server, "GET /health HTTP/1.1\r\nHost: lake.invalid"))
          .startsWith("HTTP/1.1 200");
      assertThat(server.send("GET", "/api/metalakes", "", "Authorization", basic).status())
          .isEqualTo(200);
      assertThat(
              server
                  .send("POST", "/api/metalakes", body, "Authorization", "Bearer " + READ)
                  .status())
          .isEqualTo(403);
      assertThat(
              server
                  .send("POST", "/api/metalakes", body, "Authorization", "Bearer " + WRITE)
                  .status())
          .isEqualTo(200);

      Catalog reader = RemoteCatalog.connect(server.uri(), Optional.of(READ));
      assertThat(reader.find(Name.of("m"))).isPresent();
      assertThatThrownBy(() -> reader.drop(Name.of("m"), DropMode.CASCADE, Optional.empty()))
          .hasMessageContaining("only reads");
    }
  }

  @Test
  void willNotStartOpenToOthersOrWithWeakTokens() throws IOException {
    // Asked of the gate alone, so that nothing listens even if it lets this through.
    InetAddress everywhere = InetAddress.getByAddress(new byte[4]);
    assertThatThrownBy(() -> new Gate(new ServerOptions(), everywhere))
        .hasMessageContaining("needs a token");
    assertThatThrownBy(() -> new TestServer(folder, options -> options.allowHost("lake.invalid")))
        .hasMessageContaining("needs a token");
    assertThatThrownBy(() -> new TestServer(folder, options -> options.writeToken("short")))
        .hasMessageContaining("16 or more");
    assertThatThrownBy(
            () -> new TestServer(folder, options -> options.writeToken(READ).readToken(READ)))
        .hasMessageContaining("the same");
    try (TestServer first = new TestServer(folder)) {
      assertThatThrownBy(
              () -> new TestServer(folder, options -> options.port(first.uri().getPort())))
          .hasMessageContaining("is taken");
    }
  }
}
