package dev.tarn.server.iceberg;

import dev.tarn.core.ErrorCode;
import dev.tarn.server.http.Failure;
import java.util.Map;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchWarehouseException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.apache.iceberg.exceptions.UnprocessableEntityException;
import org.apache.iceberg.rest.responses.ErrorResponse;

/** Gives each failure the status and type by which Iceberg's clients decide what to do next. */
final class Errors {
  private static final Map<Class<?>, Integer> STATUSES =
      Map.of(
          BadRequestException.class, 400,
          NoSuchWarehouseException.class, 404,
          NoSuchNamespaceException.class, 404,
          NoSuchTableException.class, 404,
          NotFoundException.class, 404,
          AlreadyExistsException.class, 409,
          NamespaceNotEmptyException.class, 409,
          CommitFailedException.class, 409,
          UnprocessableEntityException.class, 422);

  private Errors() {}

  static ErrorResponse of(Failure failure) {
    Throwable cause = failure.cause();
    Integer status = STATUSES.get(cause.getClass());
    if (status != null) {
      return error(status, cause.getClass(), String.valueOf(cause.getMessage()));
    }
    String message = failure.message();
    return switch (failure.code().orElse(ErrorCode.INTERNAL)) {
      case METALAKE_NOT_FOUND, CATALOG_NOT_FOUND ->
          error(404, NoSuchWarehouseException.class, message);
      // As 409, it would be retried as a lost race.
      case METALAKE_NOT_IN_USE, CATALOG_NOT_IN_USE -> error(403, ForbiddenException.class, message);
      case CATALOG_UNAVAILABLE -> error(503, ServiceUnavailableException.class, message);
      case COMMIT_UNKNOWN -> error(500, CommitStateUnknownException.class, message);
      default -> error(failure.status(), typeOf(failure.status()), message);
    };
  }

  private static Class<?> typeOf(int status) {
    return switch (status) {
      case 401 -> NotAuthorizedException.class;
      case 403 -> ForbiddenException.class;
      case 404 -> NotFoundException.class;
      case 409 -> CommitFailedException.class;
      default -> status < 500 ? BadRequestException.class : ServiceFailureException.class;
    };
  }

  private static ErrorResponse error(int status, Class<?> type, String message) {
    return ErrorResponse.builder()
        .responseCode(status)
        .withType(type.getSimpleName())
        .withMessage(message)
        .build();
  }
}
