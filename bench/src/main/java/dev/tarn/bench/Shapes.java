package dev.tarn.bench;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Queries that give the clicks, named {@code events}, a shape that is hard on a writer. */
final class Shapes {
  private static final int EVENT_COLUMNS = 12;

  /** Structs, lists and maps, with nulls and empty ones among them. */
  static final String NESTED =
      """
      SELECT * EXCLUDE (lat, lon), {place: {lat: lat, lon: lon}, tags: [device, country]} AS context,
        [{sku: below(50000, draw(event_id + i, 'sku')), price: amount} FOR i IN range(quantity - 1)] AS items,
        if(ok, MAP {'campaign': 'c' || user_id % 100, 'page': url}, NULL) AS labels
      FROM events
      """;

  /** The types of its nested columns, in words that Tarn and Spark share. */
  static final Map<String, String> NESTED_TYPES =
      Map.of(
          "context", "struct<place: struct<lat: double, lon: double>, tags: array<string>>",
          "items", "array<struct<sku: int, price: decimal(10,2)>>",
          "labels", "map<string, string>");

  /** Texts of 1 to 4 kB. */
  static final String STRINGS =
      """
      SELECT *, array_to_string([md5(hash(event_id, i)::VARCHAR)[:8] || ' viewed ' || url
        FOR i IN range(20 + event_id % 60)], ' ') AS body
      FROM events
      """;

  static final String PARTITIONS =
      "SELECT *, below(5000, draw(event_id, 'shop')) AS shop FROM events";

  /** Nine rows in ten belong to one user. */
  static final String SKEWED =
      "SELECT * REPLACE (if(draw(event_id, 'bot') < 0.9, 7, user_id) AS user_id) FROM events";

  private Shapes() {}

  /** Numbers, flags and short texts in turn. */
  static String wide(int columns) {
    List<String> kinds =
        List.of("below(1000, %s)", "round(100 * %s, 2)", "'v' || below(50, %s)", "%s < 0.5");
    return IntStream.range(EVENT_COLUMNS, columns)
        .mapToObj(
            i -> kinds.get(i % kinds.size()).formatted("draw(event_id, " + i + ")") + " AS c" + i)
        .collect(joining(", ", "SELECT *, ", " FROM events"));
  }
}
