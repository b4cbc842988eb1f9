package dev.tarn.bench;

import dev.tarn.core.Format;
import java.util.List;
import java.util.Optional;

/** A shape of data. Its SQL draws numbers from 0 to 1 with {@code draw(row, stream)}. */
enum Dataset {
  /** Thirty days of clicks in arrival order, with skewed users and URLs that share a prefix. */
  EVENTS(
      "event_id",
      "quantity",
      """
      SELECT n AS event_id,
        TIMESTAMPTZ '2026-01-01 00:00:00+00'
          + to_microseconds((1e6 * (2591400 * n / $rows + 600 * draw(n, 'late')))::BIGINT) AS event_ts,
        (2000000 * draw(n, 'user') ** 3)::BIGINT AS user_id,
        md5('session ' || n // 7) AS session_id,
        pick('US IN BR DE JP GB FR NG MX ID SE NZ'.split(' '), draw(n, 'country') ** 2) AS country,
        pick(['android', 'ios', 'web', 'tv'], draw(n, 'device')) AS device,
        'https://shop.example/product/' || (50000 * draw(n, 'url') ** 2)::INT AS url,
        round(120 * draw(n, 'lat') - 55, 5) AS lat,
        round(360 * draw(n, 'lon') - 180, 5) AS lon,
        if(draw(n, 'paid') < 0.7, -40 * ln(1 - draw(n, 'amount')), NULL)::DECIMAL(10, 2) AS amount,
        1 + (9 * draw(n, 'quantity') ** 4)::INT AS quantity,
        draw(n, 'ok') < 0.97 AS ok
      FROM range($rows) numbers(n)
      """),

  /** TPC-H's columns and value ranges. Every 28 rows are seven orders of one to seven lines. */
  LINEITEM(
      "l_orderkey,l_linenumber",
      "l_quantity",
      """
      WITH places AS (
        SELECT n, floor((sqrt(8 * (n % 28) + 1) - 1) / 2)::INT AS place, n // 28 * 7 + place AS nth,
          greatest($rows // 600, 4) AS suppliers
        FROM range($rows) numbers(n)),
      lines AS (
        SELECT *, 1 + below($rows // 30, draw(n, 'part')) AS part,
          1 + below(50, draw(n, 'quantity')) AS quantity,
          DATE '1992-01-01' + below(2406, draw(nth, 'ordered')) AS ordered,
          ordered + 1 + below(121, draw(n, 'shipped')) AS shipped,
          shipped + 1 + below(30, draw(n, 'received')) AS received,
          ('furiously slyly carefully blithely quickly fluffily final ironic even bold express regular '
            || 'special pending silent unusual packages requests accounts deposits foxes ideas '
            || 'theodolites instructions platelets asymptotes sleep wake are cajole haggle nag use '
            || 'boost detect about above across after against along among the').split(' ') AS words
        FROM places)
      SELECT nth // 8 * 32 + nth % 8 + 1 AS l_orderkey,
        part::BIGINT AS l_partkey,
        ((part + below(4, draw(n, 'supplier')) * (suppliers // 4 + (part - 1) // suppliers))
          % suppliers + 1)::BIGINT AS l_suppkey,
        (n % 28 - place * (place + 1) // 2 + 1)::INT AS l_linenumber,
        quantity::DECIMAL(15, 2) AS l_quantity,
        (quantity * (90000 + part // 10 % 20001 + 100 * (part % 1000)) / 100)::DECIMAL(15, 2)
          AS l_extendedprice,
        (below(11, draw(n, 'discount')) / 100)::DECIMAL(15, 2) AS l_discount,
        (below(9, draw(n, 'tax')) / 100)::DECIMAL(15, 2) AS l_tax,
        if(received > DATE '1995-06-17', 'N', pick(['R', 'A'], draw(n, 'flag'))) AS l_returnflag,
        if(shipped > DATE '1995-06-17', 'O', 'F') AS l_linestatus,
        shipped AS l_shipdate,
        ordered + 30 + below(61, draw(n, 'promised')) AS l_commitdate,
        received AS l_receiptdate,
        pick(['DELIVER IN PERSON', 'COLLECT COD', 'NONE', 'TAKE BACK RETURN'], draw(n, 'instruct'))
          AS l_shipinstruct,
        pick(['REG AIR', 'AIR', 'RAIL', 'SHIP', 'TRUCK', 'MAIL', 'FOB'], draw(n, 'mode')) AS l_shipmode,
        concat_ws(' ', pick(words, draw(n, 1)), pick(words, draw(n, 2)), pick(words, draw(n, 3)),
            pick(words, draw(n, 4)), pick(words, draw(n, 5)), pick(words, draw(n, 6)))
          .substr(1 + below(4, draw(n, 'start')), 10 + below(34, draw(n, 'length'))) AS l_comment
      FROM lines
      """),
  WIDE(Shapes.wide(400)),
  NESTED(Shapes.NESTED),
  STRINGS(Shapes.STRINGS),
  PARTITIONS(Shapes.PARTITIONS),
  SKEWED(Shapes.SKEWED);

  private final String key;
  private final String measure;
  private final String sql;

  /** The events, reshaped by a query. */
  Dataset(String shape) {
    this("event_id", "quantity", "WITH events AS NOT MATERIALIZED ($events) " + shape);
  }

  Dataset(String key, String measure, String sql) {
    this.key = key;
    this.measure = measure;
    this.sql = sql;
  }

  /** The columns that tell rows apart, between commas. */
  String key() {
    return key;
  }

  /** The number that an upsert changes. */
  String measure() {
    return measure;
  }

  String sql(long rows) {
    return sql.replace("$events", EVENTS.sql).replace("$rows", Long.toString(rows));
  }

  /** How many events one row weighs, roughly; the set has that many times fewer rows. */
  int heft() {
    return this == WIDE || this == STRINGS ? 20 : 1;
  }

  Optional<String> partitionColumn() {
    return this == PARTITIONS ? Optional.of("shop") : Optional.empty();
  }

  List<String> zorderColumns(Format format) {
    if (this != LINEITEM) {
      return List.of("user_id", "event_ts", "url");
    }
    // Spark's z-order for Iceberg refuses decimals.
    return List.of(
        "l_shipdate", "l_partkey", format == Format.ICEBERG ? "l_orderkey" : "l_extendedprice");
  }
}
