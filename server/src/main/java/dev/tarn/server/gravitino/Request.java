package dev.tarn.server.gravitino;

import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.remote.Members;
import dev.tarn.server.http.Bodies;
import io.javalin.http.Context;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a request names and asks for. */
record Request(Context http) {
  private static final Pattern ENTITY_TAG = Pattern.compile("\"([^\"]*)\"");

  /** The entry in the path: the one to work on, or the parent of those to list or make. */
  Name name() {
    Map<String, String> path = http.pathParamMap();
    return new Name(
        Arrays.stream(Level.values())
            .map(level -> path.get(level.id()))
            .filter(Objects::nonNull)
            .toList());
  }

  Members body() {
    return new Members(Bodies.read(http));
  }

  boolean flag(String parameter) {
    String text = Objects.requireNonNullElse(http.queryParam(parameter), "false");
    if (!text.matches("(?i)true|false")) {
      throw Errors.invalid("the parameter " + parameter + " must be true or false.");
    }
    return Boolean.parseBoolean(text);
  }

  OptionalLong number(String parameter) {
    String text = http.queryParam(parameter);
    if (text != null && !text.matches("\\d{1,18}")) {
      throw Errors.invalid("the parameter " + parameter + " must be a whole number, 0 or more.");
    }
    return text == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(text));
  }

  /** The tag that the change is conditional on. One that cannot be read is never ignored. */
  Optional<Tag> ifMatch() {
    List<String> headers = Collections.list(http.req().getHeaders("If-Match"));
    String text = String.join(",", headers).strip();
    if (headers.isEmpty() || text.equals("*")) {
      return Optional.empty();
    }
    Matcher quoted = ENTITY_TAG.matcher(text);
    return Optional.of(
        Tag.parse(quoted.matches() ? quoted.group(1) : text)
            .orElseThrow(
                () -> Errors.invalid("If-Match must hold one ETag, as the server sent it, or *.")));
  }

  void tag(Tag tag) {
    http.header("ETag", "\"" + tag + "\"");
  }
}
