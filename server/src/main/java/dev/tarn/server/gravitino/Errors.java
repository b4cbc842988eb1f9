package dev.tarn.server.gravitino;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.remote.Encoding;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.server.http.Bodies;
import dev.tarn.server.http.Failure;
import io.javalin.http.Context;
import java.util.EnumSet;
import java.util.Optional;

/** Gives failures Gravitino's codes, and the type names by which its clients pick an exception. */
final class Errors {
  private record Kind(int status, int code, String type) {}

  private static final Kind INTERNAL = new Kind(500, 1002, "RuntimeException");
  private static final Kind UNSUPPORTED = new Kind(405, 1006, "UnsupportedOperationException");

  private Errors() {}

  static TarnException invalid(String message) {
    return new TarnException(ErrorCode.INVALID_USAGE, message);
  }

  static TarnException unsupported(String message) {
    return new TarnException(ErrorCode.UNSUPPORTED, message);
  }

  static void send(Context request, Failure failure) {
    Kind kind =
        failure
            .code()
            .flatMap(code -> ofCode(code, request))
            .orElseGet(() -> ofStatus(failure.status()));
    ObjectNode body =
        Encoding.object()
            .put("code", kind.code())
            .put("type", kind.type())
            .put("message", failure.message());
    // Without the list, the Python client's exceptions have no text.
    body.putArray("stack");
    Bodies.write(request.status(kind.status()), body);
  }

  private static Optional<Kind> ofCode(ErrorCode code, Context request) {
    for (Level level : EnumSet.range(Level.METALAKE, Level.TABLE)) {
      if (code == level.notFound()) {
        return Optional.of(new Kind(404, 1003, "NoSuch" + title(level) + "Exception"));
      } else if (code == level.exists()) {
        return Optional.of(new Kind(409, 1004, title(level) + "AlreadyExistsException"));
      }
    }
    return Optional.ofNullable(
        switch (code) {
          case NOT_EMPTY -> new Kind(409, 1005, "NonEmpty" + subject(request) + "Exception");
          case UNSUPPORTED -> UNSUPPORTED;
          case METALAKE_NOT_IN_USE -> new Kind(409, 1009, "MetalakeNotInUseException");
          case CATALOG_NOT_IN_USE -> new Kind(409, 1009, "CatalogNotInUseException");
          case IN_USE -> new Kind(409, 1010, subject(request) + "InUseException");
          case CONFLICT -> new Kind(409, 1012, "OptimisticLockException");
          case CATALOG_UNAVAILABLE -> new Kind(502, 1007, "ConnectionFailedException");
          case COMMIT_UNKNOWN -> new Kind(500, 1002, "CommitStateUnknownException");
          default -> null;
        });
  }

  private static Kind ofStatus(int status) {
    return switch (status) {
      case 400, 410, 413 -> new Kind(status, 1001, "IllegalArgumentException");
      case 401 -> new Kind(status, 1011, "UnauthorizedException");
      case 403 -> new Kind(status, 1008, "ForbiddenException");
      case 404 -> new Kind(status, 1003, "NotFoundException");
      case 405 -> UNSUPPORTED;
      default -> status < 500 ? new Kind(status, 1000, "RESTException") : INTERNAL;
    };
  }

  private static String subject(Context request) {
    return title(new Request(request).name().level());
  }

  private static String title(Level level) {
    return level.name().charAt(0) + level.id().substring(1);
  }
}
