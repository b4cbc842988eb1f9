package dev.tarn.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Single WebHDFS requests: who is asking, the hop to a data node, and what an error means. */
final class WebHdfsClient {
  private static final int DEFAULT_PORT = 9870;
  private static final int DEFAULT_TLS_PORT = 9871;
  private static final int MAX_REDIRECTS = 5;
  private static final int MAX_ERROR_BYTES = 64 << 10;
  private static final Set<String> DENIALS =
      Set.of(
          "AccessControlException", "AuthorizationException", "SecurityException", "InvalidToken");
  private static final Set<String> PASSING =
      Set.of("StandbyException", "RetriableException", "SafeModeException");

  private final ObjectMapper json = new ObjectMapper();
  private final StoreOptions options;
  private final Set<String> trusted;

  /** What a request sends to the data node. */
  record Body(long length, Supplier<InputStream> content) {}

  /** The server does not know an operation. */
  static final class UnknownOperation extends IOException {
    private static final long serialVersionUID = 1L;

    UnknownOperation(StoreFault fault) {
      super(fault.getMessage(), fault);
    }
  }

  WebHdfsClient(StoreOptions options) {
    this.options = options;
    this.trusted = new HashSet<>(options.webHdfsHosts);
  }

  /** An operation that answers in JSON, or with nothing. */
  JsonNode call(String method, Location location, String query) throws IOException {
    ByteArrayOutputStream reply = new ByteArrayOutputStream();
    exchange(method, location, query, Optional.empty(), reply);
    try {
      return json.readTree(reply.toByteArray());
    } catch (IOException e) {
      throw notWebHdfs(location);
    }
  }

  static StoreFault notWebHdfs(Location location) {
    return new StoreFault(
        StoreFault.Kind.UNANSWERED,
        ErrorCode.STORAGE_FAILED,
        location.authority()
            + " does not answer as WebHDFS does. Give the name node's HTTP port, usually 9870.");
  }

  void exchange(
      String method, Location location, String query, Optional<Body> body, OutputStream reply)
      throws IOException {
    URI first = address(location, query);
    URI uri = first;
    for (int hop = 0; hop <= MAX_REDIRECTS; hop++) {
      boolean sameServer =
          first.getScheme().equals(uri.getScheme())
              && first.getRawAuthority().equals(uri.getRawAuthority());
      HttpURLConnection http;
      int status;
      try {
        http =
            connect(
                method, uri, sameServer && isTrusted(location), hop == 0 ? Optional.empty() : body);
        status = http.getResponseCode();
      } catch (IOException e) {
        throw Requests.broken(location, e);
      }
      if (status < 200) {
        throw notWebHdfs(location);
      } else if (status >= 400) {
        throw explain(location, status, http);
      }
      try (InputStream in = http.getInputStream()) {
        if (status >= 300) {
          uri =
              redirect(
                  location, uri, Objects.requireNonNullElse(http.getHeaderField("Location"), ":"));
        } else if (hop == 0 && body.isPresent()) {
          // Nothing was sent yet, so this success is of an empty file.
          throw notWebHdfs(location);
        } else {
          Requests.receive(in, http.getContentLengthLong(), reply, location);
          return;
        }
      }
    }
    throw Requests.failed(location, 307, "too many times");
  }

  private HttpURLConnection connect(String method, URI uri, boolean secrets, Optional<Body> body)
      throws IOException {
    HttpURLConnection http = (HttpURLConnection) uri.toURL().openConnection();
    http.setRequestMethod(method);
    http.setInstanceFollowRedirects(false);
    http.setConnectTimeout((int) Requests.CONNECT_TIMEOUT.toMillis());
    http.setReadTimeout((int) Requests.READ_TIMEOUT.toMillis());
    http.setRequestProperty("Accept", "*/*");
    http.setRequestProperty("X-XSRF-HEADER", "tarn");
    if (secrets) {
      options.webHdfsHeaders.forEach(http::setRequestProperty);
    }
    if (body.isPresent()) {
      http.setRequestProperty("Content-Type", "application/octet-stream");
      http.setDoOutput(true);
      http.setFixedLengthStreamingMode(body.get().length());
      try (OutputStream out = http.getOutputStream();
          InputStream content = body.get().content().get()) {
        content.transferTo(out);
      }
    }
    return http;
  }

  private static URI redirect(Location location, URI from, String target) throws StoreFault {
    try {
      URI next = from.resolve(target);
      if ("https".equals(next.getScheme()) || from.getScheme().equals(next.getScheme())) {
        return next;
      }
    } catch (IllegalArgumentException e) {
      // Its message quotes the address, which may hold a token.
    }
    throw Requests.failed(location, 307, "to an address that is malformed or not as secure");
  }

  private URI address(Location location, String query) {
    boolean tls = location.path().startsWith("swebhdfs");
    String host = location.authority();
    String identity =
        options.webHdfsToken.isPresent() && isTrusted(location)
            ? "delegation=" + encode(options.webHdfsToken.get())
            : "user.name=" + encode(options.webHdfsUser);
    return URI.create(
        (tls ? "https://" : "http://")
            + (host.matches(".*:\\d+")
                ? host
                : host + ":" + (tls ? DEFAULT_TLS_PORT : DEFAULT_PORT))
            + "/webhdfs/v1/"
            + encode(location.key()).replace("%2F", "/")
            + "?op="
            + query
            + "&"
            + identity);
  }

  /** A table's metadata can name any host, and must not be able to collect the secrets. */
  private synchronized boolean isTrusted(Location location) {
    if (trusted.isEmpty()) {
      trusted.add(location.authority());
    }
    return trusted.contains(location.authority());
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** WebHDFS answers 403 to any IOException, so the exception's name decides. */
  private IOException explain(Location location, int status, HttpURLConnection http) {
    JsonNode error = json.missingNode();
    try (InputStream body = http.getErrorStream()) {
      if (body != null) {
        error = json.readTree(body.readNBytes(MAX_ERROR_BYTES)).path("RemoteException");
      }
    } catch (IOException e) {
      // A gateway's own error page is not JSON.
    }
    String name = error.path("exception").asText();
    String reason =
        name.isEmpty() ? "" : name + ": " + withoutSecrets(error.path("message").asText());
    if (name.equals("FileNotFoundException")) {
      return new NoSuchFileException(location.path());
    } else if (name.equals("FileAlreadyExistsException")) {
      return new FileAlreadyExistsException(location.path());
    } else if (PASSING.stream().anyMatch(reason::contains)) {
      return Requests.failed(location, status, reason).as(StoreFault.Kind.PASSING);
    } else if (status == 401 || DENIALS.contains(name) || (status == 403 && name.isEmpty())) {
      return Requests.denied(
          location,
          ("HTTP " + status + " " + reason).strip(),
          "Check the folder's permissions and TARN_WEBHDFS_USER, _TOKEN, _HEADERS and _HOSTS.");
    } else if (status == 404) {
      return notWebHdfs(location).as(StoreFault.Kind.REFUSED);
    }
    StoreFault fault = Requests.failed(location, status, reason);
    return status == 400 ? new UnknownOperation(fault) : fault;
  }

  private String withoutSecrets(String message) {
    String text = message.lines().findFirst().orElse("");
    List<String> secrets = new ArrayList<>(options.webHdfsToken.stream().toList());
    options.webHdfsHeaders.values().stream()
        .map(value -> value.substring(value.lastIndexOf(' ') + 1))
        .filter(value -> !value.isEmpty())
        .forEach(secrets::add);
    for (String secret : secrets) {
      text = text.replace(secret, "***").replace(encode(secret), "***");
    }
    return text.replaceAll("delegation=[^&\\s]*", "delegation=***");
  }
}
