package dev.tarn.server.http;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import io.javalin.http.HttpResponseException;
import java.util.Arrays;
import java.util.Optional;

/**
 * What went wrong with a request.
 *
 * @param status what HTTP calls it; 500 for an exception that the server does not know
 * @param message fit to send to the client
 * @param cause for an API that knows more kinds of exception; never sent
 */
public record Failure(int status, String message, Throwable cause) {
  public static Failure of(Throwable cause) {
    if (cause instanceof HttpResponseException refusal) {
      return new Failure(refusal.getStatus(), String.valueOf(refusal.getMessage()), cause);
    } else if (cause instanceof TarnException known && known.code() != ErrorCode.INTERNAL) {
      return new Failure(status(known.code()), String.valueOf(known.getMessage()), cause);
    }
    return new Failure(500, "the server failed unexpectedly. Its log says where.", cause);
  }

  /** Tarn's name for the error, if it is one of Tarn's. */
  public Optional<ErrorCode> code() {
    return cause instanceof TarnException known ? Optional.of(known.code()) : Optional.empty();
  }

  /** Names the root cause and its place, but not a library's words, which may quote a secret. */
  public String forLog() {
    Throwable root = cause;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return message
        + " ["
        + root.getClass().getName()
        + Arrays.stream(root.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("dev.tarn."))
            .findFirst()
            .map(frame -> " at " + frame)
            .orElse("")
        + "]";
  }

  private static int status(ErrorCode code) {
    return switch (code) {
      case METALAKE_NOT_FOUND, CATALOG_NOT_FOUND, SCHEMA_NOT_FOUND, TABLE_NOT_FOUND -> 404;
      case METALAKE_EXISTS, CATALOG_EXISTS, SCHEMA_EXISTS, TABLE_EXISTS -> 409;
      case METALAKE_NOT_IN_USE, CATALOG_NOT_IN_USE, IN_USE, NOT_EMPTY -> 409;
      case CURSOR_EXPIRED -> 410;
      case CATALOG_UNAVAILABLE -> 503;
      default ->
          switch (code.ending()) {
            case REFUSED -> 400;
            case CONFLICT -> 409;
            case FAILED, UNKNOWN -> 500;
          };
    };
  }
}
