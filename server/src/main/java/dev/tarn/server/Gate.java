package dev.tarn.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.UnauthorizedResponse;
import java.net.InetAddress;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Decides which requests come in: by the name they use, the page they come from, and their token.
 */
final class Gate {
  private static final int MIN_TOKEN_LENGTH = 16;

  private final Set<String> hosts = new HashSet<>(Set.of("localhost", "127.0.0.1", "::1"));
  private final Optional<String> readToken;
  private final Optional<String> writeToken;

  Gate(ServerOptions options, InetAddress address) {
    readToken = options.readToken;
    writeToken = options.writeToken;
    if (isOpen() && !(address.isLoopbackAddress() && options.allowedHosts.isEmpty())) {
      throw usage(
          "a server that other machines can reach needs a token. Set TARN_WRITE_TOKEN, TARN_READ_TOKEN or both, or leave out --host and --allow-host.");
    } else if (Stream.concat(readToken.stream(), writeToken.stream())
        .anyMatch(token -> token.length() < MIN_TOKEN_LENGTH || !token.matches("[!-~]+"))) {
      throw usage(
          "a token needs "
              + MIN_TOKEN_LENGTH
              + " or more ASCII characters and no spaces. Make one with 'openssl rand -hex 32'.");
    } else if (!isOpen() && readToken.equals(writeToken)) {
      throw usage("the read-only token is the same as the read-write one. Make another.");
    }
    if (!address.isAnyLocalAddress()) {
      hosts.add(bare(options.host));
    }
    options.allowedHosts.forEach(name -> hosts.add(bare(name)));
  }

  /** Stops web pages, which can send requests to loopback and point their own names at it. */
  void checkSource(Context request) {
    String host = request.header("Host");
    String name = host == null ? "" : bare(host);
    if (!hosts.contains(name) && !name.equals(bare(request.req().getLocalAddr()))) {
      throw new ForbiddenResponse(
          "the Host header is not a name of this server. Use its address, or start it with --allow-host NAME.");
    }
    String origin = request.header("Origin");
    if (origin != null
        && !origin.equalsIgnoreCase("http://" + host)
        && !origin.equalsIgnoreCase("https://" + host)) {
      throw new ForbiddenResponse("requests from the pages of another origin are refused.");
    }
  }

  void checkToken(Context request, Need need) {
    if (isOpen()) {
      return;
    }
    byte[] given = presented(request);
    if (matches(given, writeToken)) {
      return;
    } else if (!matches(given, readToken)) {
      request.header("WWW-Authenticate", "Bearer");
      throw new UnauthorizedResponse(
          "the token is missing or wrong. Send the header 'Authorization: Bearer TOKEN'.");
    } else if (need == Need.WRITE) {
      throw new ForbiddenResponse("this token only reads. Use the read-write token.");
    }
  }

  enum Need {
    READ,
    WRITE
  }

  private boolean isOpen() {
    return readToken.isEmpty() && writeToken.isEmpty();
  }

  /**
   * A bearer token, or the password of Basic authentication, which is all that some clients have.
   */
  private static byte[] presented(Context request) {
    String[] parts = String.valueOf(request.header("Authorization")).split(" +", 2);
    if (parts.length == 2 && parts[0].equalsIgnoreCase("Bearer")) {
      return parts[1].getBytes(UTF_8);
    } else if (parts.length == 2 && parts[0].equalsIgnoreCase("Basic")) {
      try {
        String pair = new String(Base64.getDecoder().decode(parts[1]), UTF_8);
        return pair.substring(pair.indexOf(':') + 1).getBytes(UTF_8);
      } catch (IllegalArgumentException e) {
        return new byte[0];
      }
    }
    return new byte[0];
  }

  /** The time that it takes depends only on the length of what was given. */
  private static boolean matches(byte[] given, Optional<String> token) {
    return token.isPresent() && MessageDigest.isEqual(given, token.get().getBytes(UTF_8));
  }

  /** A host without its port or brackets. */
  private static String bare(String host) {
    return host.replaceFirst("^(?:\\[(.*)]|([^:]*))(?::\\d*)?$", "$1$2").toLowerCase(Locale.ROOT);
  }

  private static TarnException usage(String message) {
    return new TarnException(ErrorCode.INVALID_USAGE, message);
  }
}
