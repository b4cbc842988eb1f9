package dev.tarn.server.iceberg;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.tarn.core.TarnException;
import dev.tarn.server.http.Bodies;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import org.apache.iceberg.RetryableValidationException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.UnprocessableEntityException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTSerializers;

/** Reads and writes Iceberg's own request and response types. */
final class Wire {
  private static final int MAX_REASON = 400;
  private static final ObjectMapper MAPPER = mapper();

  private Wire() {}

  private static ObjectMapper mapper() {
    ObjectMapper mapper =
        new ObjectMapper()
            .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);
    RESTSerializers.registerAll(mapper);
    return mapper;
  }

  static <T extends RESTRequest> T read(Context call, Class<T> type) {
    JsonNode body = Bodies.read(call);
    return checking(
        () -> {
          try {
            T request = MAPPER.treeToValue(body, type);
            request.validate();
            return request;
          } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e.getOriginalMessage(), e);
          }
        });
  }

  static void write(Context call, RESTResponse response) {
    try {
      call.contentType("application/json").result(MAPPER.writeValueAsBytes(response));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void write(Context call, Document document) {
    call.contentType("application/json");
    try {
      call.res().setContentLength(document.reply().length);
      call.res().getOutputStream().write(document.reply());
    } catch (IOException e) {
      // The client has gone, and there is no one to tell.
    }
  }

  /**
   * Runs Iceberg's code on what a client sent. It touches no file, so any failure is the client's.
   */
  static <T> T checking(Supplier<T> work) {
    try {
      return work.get();
    } catch (CommitFailedException
        | UnprocessableEntityException
        | HttpResponseException
        | TarnException e) {
      throw e;
    } catch (RetryableValidationException e) {
      throw new CommitFailedException(e, "Validation failed, please retry: %s", e.getMessage());
    } catch (RuntimeException e) {
      boolean explained =
          e instanceof IllegalArgumentException
              || e instanceof ValidationException
              || e instanceof IllegalStateException
              || e instanceof UnsupportedOperationException;
      String reason =
          explained && e.getMessage() != null
              ? e.getMessage()
              : "a field is missing or has the wrong type.";
      throw new BadRequestException(
          e, "%s", reason.substring(0, Math.min(reason.length(), MAX_REASON)));
    }
  }
}
