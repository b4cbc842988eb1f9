package dev.tarn.catalog.remote;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;

/** Makes calls to a server, once each, and tells a refusal from an outcome that is not known. */
final class Connection {
  private static final Duration CONNECTING = Duration.ofSeconds(10);
  private static final Duration ANSWERING = Duration.ofMinutes(2);
  private static final JsonMapper MAPPER = new JsonMapper();

  private final String server;
  private final Optional<String> token;
  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(CONNECTING)
          .build();

  Connection(URI server, Optional<String> token) {
    if (!Pattern.matches("(?i)https?", String.valueOf(server.getScheme()))
        || server.getHost() == null
        || server.getPort() > 65_535
        || server.getRawUserInfo() != null
        || server.getRawQuery() != null
        || server.getRawFragment() != null) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "a server's address is like http://localhost:8090, with no user and no query. A token goes in TARN_TOKEN.");
    } else if (token.isPresent() && !token.get().matches("[!-~]+")) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE, "a token holds only ASCII and no spaces. Check TARN_TOKEN.");
    }
    this.server = server.toString().replaceFirst("/+$", "");
    this.token = token;
  }

  <T> T call(Call call, ObjectNode arguments, Function<Members, T> reader) {
    HttpResponse<byte[]> reply = send(call, arguments);
    TarnException refusal;
    try {
      Members body = new Members(MAPPER.readTree(reply.body()));
      if (reply.statusCode() == 200) {
        return reader.apply(body);
      }
      refusal =
          new TarnException(
              body.choice("error", ErrorCode.class),
              body.text("message")
                  + (reply.statusCode() == 401 ? " Tarn takes it from TARN_TOKEN." : ""));
    } catch (IOException | RuntimeException e) {
      String what = "answered with status " + reply.statusCode() + ", but not as 'tarn serve' does";
      // A proxy in between may have given up on a call that still went through.
      throw reply.statusCode() >= 300 && reply.statusCode() < 500
          ? unavailable(what, e)
          : lost(call, what, e);
    }
    throw refusal;
  }

  private HttpResponse<byte[]> send(Call call, ObjectNode arguments) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(server + call.path()))
            .timeout(ANSWERING)
            .header("Content-Type", "application/json");
    token.ifPresent(text -> request.header("Authorization", "Bearer " + text));
    try {
      request.POST(HttpRequest.BodyPublishers.ofByteArray(MAPPER.writeValueAsBytes(arguments)));
      return client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    } catch (ConnectException | HttpConnectTimeoutException e) {
      throw unavailable("cannot be reached", e);
    } catch (SSLHandshakeException e) {
      throw unavailable("has no certificate that Java trusts", e);
    } catch (IOException e) {
      throw lost(call, "did not answer", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw lost(call, "had not answered when the call was interrupted", e);
    }
  }

  private TarnException lost(Call call, String what, Exception cause) {
    return call.onlyReads()
        ? unavailable(what, cause)
        : new TarnException(
            ErrorCode.COMMIT_UNKNOWN,
            "the catalog at "
                + server
                + " "
                + what
                + ", so the change may or may not have been made. Look with 'tarn catalog' before you try again.",
            cause);
  }

  private TarnException unavailable(String what, Exception cause) {
    return new TarnException(
        ErrorCode.CATALOG_UNAVAILABLE,
        "the catalog at "
            + server
            + " "
            + what
            + ". Check the address, and that 'tarn serve' runs there.",
        cause);
  }
}
