package dev.tarn.bench.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;

/**
 * A client that costs little, as it shares the cores with the server: it does not parse replies.
 */
record Client(String base) {
  /** A reply, whose body can be had only if the request succeeded. */
  static final class Reply {
    private final int status;
    private final byte[] body;

    Reply(int status, byte[] body) {
      this.status = status;
      this.body = body;
    }

    boolean isConflict() {
      return status == 409;
    }

    byte[] bytes() throws IOException {
      if (status != 200) {
        throw new IOException("the server answered " + status);
      }
      return body;
    }
  }

  Reply get(String path) throws IOException {
    return reply(open(path));
  }

  /** Single quotes in the body become double. */
  Reply post(String path, String body) throws IOException {
    HttpURLConnection request = open(path);
    request.setDoOutput(true);
    request.setRequestProperty("Content-Type", "application/json");
    request.getOutputStream().write(body.replace('\'', '"').getBytes(UTF_8));
    return reply(request);
  }

  private HttpURLConnection open(String path) throws IOException {
    HttpURLConnection request =
        (HttpURLConnection) URI.create(base + path).toURL().openConnection(java.net.Proxy.NO_PROXY);
    request.setReadTimeout(60_000);
    return request;
  }

  private static Reply reply(HttpURLConnection request) throws IOException {
    int status = request.getResponseCode();
    try (InputStream in = status < 400 ? request.getInputStream() : request.getErrorStream()) {
      return new Reply(status, in == null ? new byte[0] : in.readAllBytes());
    }
  }
}
