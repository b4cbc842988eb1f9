package dev.tarn.server.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Reads the JSON of requests, within limits, and writes that of replies. */
public final class Bodies {
  public static final int MAX_BYTES = 8 << 20;

  /** Room for the deepest schema, each level of which takes three in JSON. */
  public static final int MAX_DEPTH = 128;

  private static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .build())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private Bodies() {}

  /** The request's JSON object. Errors give a place and never quote it, as it may hold secrets. */
  public static JsonNode read(Context request) {
    try {
      byte[] bytes =
          request.req().getContentLengthLong() > MAX_BYTES
              ? null
              : request.req().getInputStream().readNBytes(MAX_BYTES + 1);
      if (bytes == null || bytes.length > MAX_BYTES) {
        throw new HttpResponseException(
            413, "the request is larger than " + (MAX_BYTES >> 20) + " MB. Send it in parts.");
      }
      JsonNode body = MAPPER.readTree(bytes);
      if (!body.isObject()) {
        throw new BadRequestResponse("the request's body must be a JSON object.");
      }
      return body;
    } catch (StreamConstraintsException e) {
      throw new BadRequestResponse(
          "the request nests deeper than " + MAX_DEPTH + " levels, or has a huge name or number.");
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      throw new BadRequestResponse(
          "the request is not valid JSON, or repeats a key"
              + (at == null
                  ? "."
                  : ", at line " + at.getLineNr() + ", column " + at.getColumnNr() + "."));
    } catch (IOException e) {
      throw new BadRequestResponse("the request's body broke off or is not UTF-8. Send it again.");
    }
  }

  public static void write(Context request, JsonNode body) {
    try {
      request.contentType("application/json").result(MAPPER.writeValueAsBytes(body));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
