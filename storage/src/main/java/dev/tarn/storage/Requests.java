package dev.tarn.storage;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;

/** What requests to all remote stores share: the log, the retries and the reading of faults. */
final class Requests {
  static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  static final Duration READ_TIMEOUT = Duration.ofSeconds(60);

  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final int MAX_DOUBLINGS = 6;
  private static final int BUFFER = 256 << 10;

  private final StoreOptions options;

  /** One attempt. It throws a {@link StoreFault} for what might be worth another. */
  interface Attempt<T> {
    T run() throws IOException;
  }

  Requests(StoreOptions options) {
    this.options = options;
  }

  <T> T send(String method, Location location, Attempt<T> attempt) throws IOException {
    boolean unanswered = false;
    for (int retry = 0; ; retry++) {
      options.log.accept(method + " " + location);
      try {
        return attempt.run();
      } catch (StoreFault fault) {
        unanswered |= fault.kind() == StoreFault.Kind.UNANSWERED;
        if (fault.kind() == StoreFault.Kind.REFUSED || retry == options.retries || !pause(retry)) {
          throw unanswered ? fault.as(StoreFault.Kind.UNANSWERED) : fault;
        }
      }
    }
  }

  private static boolean pause(int retry) {
    long millis = FIRST_PAUSE_MILLIS << Math.min(retry, MAX_DOUBLINGS);
    try {
      Thread.sleep(ThreadLocalRandom.current().nextLong(millis / 2, millis));
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Copies a reply's body, and tells a fault of the network from one of the local disk. */
  static void receive(InputStream body, long length, OutputStream out, Location location)
      throws IOException {
    byte[] buffer = new byte[(int) (length < 0 ? BUFFER : Math.min(BUFFER, length + 1))];
    long received = 0;
    int count;
    do {
      try {
        count = body.readNBytes(buffer, 0, buffer.length);
      } catch (IOException e) {
        throw broken(location, e);
      }
      out.write(buffer, 0, count);
      received += count;
    } while (count == buffer.length);
    if (length >= 0 && received != length) {
      throw broken(location, new java.io.EOFException());
    }
  }

  /** A request that got no whole reply. Only classes are named: messages may quote a token. */
  static StoreFault broken(Location location, Throwable failure) {
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      root = cause;
      if (cause instanceof ConnectException
          || cause instanceof UnknownHostException
          || cause instanceof NoRouteToHostException
          || failsToSecure(cause)
          || (cause instanceof SocketTimeoutException
              && String.valueOf(cause.getMessage()).matches("(?i).*connect timed out"))) {
        return new StoreFault(
            StoreFault.Kind.PASSING,
            ErrorCode.STORE_UNREACHABLE,
            "cannot reach the server of "
                + location
                + ": "
                + (cause instanceof UnknownHostException
                    ? "its name is unknown"
                    : failsToSecure(cause)
                        ? "the secure connection failed"
                        : "it refused the connection or did not answer")
                + ". Check the host or endpoint, its certificate and the network.");
      }
    }
    return new StoreFault(
        StoreFault.Kind.UNANSWERED,
        ErrorCode.STORAGE_FAILED,
        "the connection broke off during a request for "
            + location
            + " ("
            + root.getClass().getSimpleName()
            + "). Try again.");
  }

  /** Also when an https address leads to a server of plain HTTP. */
  private static boolean failsToSecure(Throwable cause) {
    return cause instanceof SSLHandshakeException
        || (cause instanceof SSLException
            && String.valueOf(cause.getMessage()).contains("unrecognized SSL message"));
  }

  /** An error reply, judged by its status alone. */
  static StoreFault failed(Location location, int status, String reason) {
    StoreFault.Kind kind = StoreFault.Kind.REFUSED;
    if (status == 408 || status == 409 || status == 429) {
      kind = StoreFault.Kind.PASSING;
    } else if (status >= 500 && status != 501) {
      kind = StoreFault.Kind.UNANSWERED;
    }
    return new StoreFault(
        kind,
        ErrorCode.STORAGE_FAILED,
        "the store failed a request for "
            + location
            + " (HTTP "
            + (status + " " + reason).strip()
            + "). Check the store, and try again.");
  }

  static StoreFault denied(Location location, String reason, String advice) {
    return new StoreFault(
        StoreFault.Kind.REFUSED,
        ErrorCode.ACCESS_DENIED,
        "access to " + location + " was refused (" + reason + "). " + advice);
  }
}
