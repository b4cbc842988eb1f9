package dev.tarn.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A JSON object under construction, and the spelling of values in JSON. */
final class Json {
  private final Map<String, @Nullable Object> members = new LinkedHashMap<>();

  Json with(String key, @Nullable Object value) {
    members.put(key, value);
    return this;
  }

  /** Visits the members that are not null. */
  void forEachPresent(BiConsumer<String, Object> visitor) {
    members.forEach(
        (key, value) ->
            (value instanceof Optional<?> optional ? optional : Optional.ofNullable(value))
                .ifPresent(present -> visitor.accept(key, present)));
  }

  static JsonGenerator generator(Writer out) throws IOException {
    return new JsonFactory()
        .createGenerator(out)
        .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
        .disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM)
        .setRootValueSeparator(null);
  }

  static String text(@Nullable Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = generator(text)) {
      write(json, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /**
   * NaN and the infinities become texts, as JSON has no numbers for them; binary becomes Base64.
   */
  static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value instanceof Json object) {
      write(json, object.members);
    } else if (value instanceof Optional<?> optional) {
      write(json, optional.orElse(null));
    } else if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName(plain(entry.getKey()));
        write(json, entry.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof List<?> list) {
      json.writeStartArray();
      for (Object item : list) {
        write(json, item);
      }
      json.writeEndArray();
    } else if (value instanceof BigDecimal decimal) {
      json.writeNumber(decimal.toPlainString());
    } else if (value == null || value instanceof Number || value instanceof Boolean) {
      json.writeObject(value);
    } else {
      json.writeString(plain(value));
    }
  }

  /** A value as text, with nested ones in JSON. */
  static String plain(@Nullable Object value) {
    if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    }
    return value instanceof Map || value instanceof List ? text(value) : String.valueOf(value);
  }
}
