package dev.tarn.catalog.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The members of a JSON object, by type. A null counts as missing. A fault is an INVALID_USAGE that
 * names the member and never quotes its value.
 */
public record Members(JsonNode json) {
  public Optional<JsonNode> optional(String name) {
    return Optional.ofNullable(json.get(name)).filter(value -> !value.isNull());
  }

  public JsonNode required(String name) {
    return optional(name).orElseThrow(() -> missing(name));
  }

  public Optional<String> optionalText(String name) {
    return typed(name, JsonNode::isTextual, "a text").map(JsonNode::textValue);
  }

  public String text(String name) {
    return optionalText(name).orElseThrow(() -> missing(name));
  }

  public Optional<Boolean> optionalFlag(String name) {
    return typed(name, JsonNode::isBoolean, "true or false").map(JsonNode::booleanValue);
  }

  public boolean flag(String name) {
    return optionalFlag(name).orElseThrow(() -> missing(name));
  }

  public long number(String name) {
    return typed(name, value -> value.isInt() || value.isLong(), "a whole number")
        .orElseThrow(() -> missing(name))
        .longValue();
  }

  public int smallNumber(String name) {
    return typed(name, JsonNode::isInt, "a whole number of 32 bits")
        .orElseThrow(() -> missing(name))
        .intValue();
  }

  public Optional<Members> optionalObject(String name) {
    return typed(name, JsonNode::isObject, "an object").map(Members::new);
  }

  public Members object(String name) {
    return optionalObject(name).orElseThrow(() -> missing(name));
  }

  /** None when the member is missing. */
  public List<Members> objects(String name) {
    return items(name, JsonNode::isObject, "objects").stream().map(Members::new).toList();
  }

  /** None when the member is missing. */
  public List<String> texts(String name) {
    return items(name, JsonNode::isTextual, "texts").stream().map(JsonNode::textValue).toList();
  }

  /** None when the member is missing. */
  public List<List<String>> textLists(String name) {
    return items(name, item -> item.isArray() && all(item, JsonNode::isTextual), "lists of texts")
        .stream()
        .map(item -> item.valueStream().map(JsonNode::textValue).toList())
        .toList();
  }

  /** A copy, which is empty when the member is missing. */
  public Map<String, String> textMap(String name) {
    Map<String, String> map = new LinkedHashMap<>();
    typed(name, value -> value.isObject() && all(value, JsonNode::isTextual), "an object of texts")
        .ifPresent(object -> object.forEachEntry((key, value) -> map.put(key, value.textValue())));
    return map;
  }

  /** A constant by its name, in any case. */
  public <E extends Enum<E>> E choice(String name, Class<E> type) {
    String text = text(name);
    return Arrays.stream(type.getEnumConstants())
        .filter(constant -> constant.name().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(
            () ->
                wrong(
                    name,
                    "one of " + Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT)));
  }

  public static TarnException wrong(String name, String wanted) {
    return new TarnException(
        ErrorCode.INVALID_USAGE, "the member '" + name + "' must be " + wanted + ".");
  }

  private static TarnException missing(String name) {
    return new TarnException(ErrorCode.INVALID_USAGE, "the member '" + name + "' is missing.");
  }

  private List<JsonNode> items(String name, Predicate<JsonNode> kind, String kinds) {
    return typed(name, value -> value.isArray() && all(value, kind), "a list of " + kinds).stream()
        .flatMap(JsonNode::valueStream)
        .toList();
  }

  private static boolean all(JsonNode container, Predicate<JsonNode> kind) {
    return container.valueStream().allMatch(kind);
  }

  private Optional<JsonNode> typed(String name, Predicate<JsonNode> kind, String wanted) {
    Optional<JsonNode> value = optional(name);
    if (value.isPresent() && !kind.test(value.get())) {
      throw wrong(name, wanted);
    }
    return value;
  }
}
