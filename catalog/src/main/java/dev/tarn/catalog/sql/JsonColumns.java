package dev.tarn.catalog.sql;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.tarn.catalog.Name;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Properties and full names as JSON. It streams, since a mapper is slow to start. */
final class JsonColumns {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNameLength(Integer.MAX_VALUE).build())
          .build();

  private JsonColumns() {}

  static String write(Map<String, String> properties) {
    StringJoiner json = new StringJoiner(",", "{", "}");
    properties.forEach((key, value) -> json.add(quote(key) + ":" + quote(value)));
    return json.toString();
  }

  static String write(Name name) {
    StringJoiner json = new StringJoiner(",", "[", "]");
    name.parts().forEach(part -> json.add(quote(part)));
    return json.toString();
  }

  static Map<String, String> properties(String json) {
    if (json.equals("{}")) {
      return Map.of();
    }
    List<String> texts = texts(json);
    Map<String, String> properties = new HashMap<>();
    for (int i = 0; i < texts.size(); i += 2) {
      properties.put(texts.get(i), texts.get(i + 1));
    }
    return properties;
  }

  static Name name(String json) {
    return new Name(texts(json));
  }

  private static String quote(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }

  private static List<String> texts(String json) {
    List<String> texts = new ArrayList<>();
    try (JsonParser parser = JSON.createParser(json)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (!token.isStructStart() && !token.isStructEnd()) {
          texts.add(parser.getText());
        }
      }
    } catch (IOException e) {
      throw TarnException.wrap(
          ErrorCode.CATALOG_UNAVAILABLE, "reading a damaged row of the catalog", e);
    }
    return texts;
  }
}
