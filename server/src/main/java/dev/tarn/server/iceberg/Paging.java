package dev.tarn.server.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.catalog.Page;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** A page token is the last name of the page before, so a listing never repeats or skips a name. */
final class Paging {
  private static final int MAX_SIZE = 10_000;

  private Paging() {}

  /** A client that sends no token, not even an empty one, cannot page and gets everything. */
  static Page asked(Context call) {
    String token = call.queryParam("pageToken");
    String size = call.queryParam("pageSize");
    if (token == null) {
      return Page.ALL;
    }
    try {
      return new Page(
          new String(Base64.getUrlDecoder().decode(token), UTF_8),
          size == null ? MAX_SIZE : Math.min(Integer.parseInt(size), MAX_SIZE));
    } catch (IllegalArgumentException e) {
      throw new BadRequestResponse(
          "pageSize must be a number, and pageToken empty or the next-page-token of a reply.");
    }
  }

  static Optional<String> next(Page page, List<String> names) {
    return names.size() < page.limit()
        ? Optional.empty()
        : Optional.of(
            Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(names.get(names.size() - 1).getBytes(UTF_8)));
  }
}
