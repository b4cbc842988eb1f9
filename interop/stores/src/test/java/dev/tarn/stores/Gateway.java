package dev.tarn.stores;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.tarn.core.Location;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** An HTTP server on loopback that notes its requests, to stand in for a host or in front of it. */
final class Gateway implements AutoCloseable {
  /** Each request's query and Authorization header. */
  final List<String> requests = Collections.synchronizedList(new ArrayList<>());

  private final HttpServer server;

  Gateway(HttpHandler handler) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        call -> {
          try (call) {
            requests.add(
                call.getRequestURI().getQuery()
                    + " "
                    + call.getRequestHeaders().get("Authorization"));
            handler.handle(call);
          }
        });
    server.start();
  }

  String authority() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  Location at(String path) {
    return new Location("webhdfs://" + authority() + "/" + path);
  }

  static void reply(HttpExchange call, int status, String body) throws IOException {
    byte[] bytes = StoreContract.bytes(body);
    call.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
    call.getResponseBody().write(bytes);
  }

  /** Passes a request on to a name node, and its reply back unless that is to be lost. */
  static void forward(HttpExchange call, String authority, boolean lose) throws IOException {
    HttpURLConnection http =
        (HttpURLConnection)
            URI.create("http://" + authority + call.getRequestURI()).toURL().openConnection();
    http.setRequestMethod(call.getRequestMethod());
    http.setInstanceFollowRedirects(false);
    int status = http.getResponseCode();
    byte[] body = (status < 400 ? http.getInputStream() : http.getErrorStream()).readAllBytes();
    if (status == 307) {
      call.getResponseHeaders().set("Location", http.getHeaderField("Location"));
    }
    reply(
        call,
        lose ? 502 : status,
        lose ? "" : new String(body, java.nio.charset.StandardCharsets.UTF_8));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
