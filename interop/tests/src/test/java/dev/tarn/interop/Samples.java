package dev.tarn.interop;

import dev.tarn.core.ByteSize;

/** Rows for the tests, as DuckDB queries. */
final class Samples {
  /** Small enough to give {@link #points} over a dozen files. */
  static final ByteSize SMALL_FILES = ByteSize.parse("64KB");

  private Samples() {}

  /** One row of every type for each n from 1 to 9, whose values grow with n. */
  static String everyType(int from, int to) {
    return """
        SELECT n AS id, n %% 2 = 0 AS flag, n::TINYINT AS tiny, (n * 100)::SMALLINT AS small,
          (n * 1000 - 2500)::INT AS whole, n * 10000000000 AS big,
          (n + 0.25)::FLOAT AS single, (n + 0.1)::DOUBLE AS wide,
          (n - 2.25)::DECIMAL(4, 2) AS dec4, (n + 0.0001)::DECIMAL(18, 4) AS dec18,
          (n + 0.75)::DECIMAL(20, 2) AS dec20,
          (n || '234567890123456789012345678.0123456789')::DECIMAL(38, 10) AS dec38,
          'é😀' || n AS words, unhex('00ff0' || n) AS bytes,
          DATE '1969-12-29' + n::INT AS born,
          TIMESTAMP '2024-03-10 02:30:00.000900' + to_days(n::INT) AS wall,
          TIMESTAMPTZ '1969-12-29 23:59:59.999999Z' + to_days(n::INT) AS instant,
          {'a': n::INT, 'price': (n + 0.5)::DECIMAL(10, 2), 'deep': {'tags': ['x' || n]}} AS nest,
          CASE WHEN n = 2 THEN [] ELSE ['a', 'b' || n] END AS tags,
          [{'b': n::INT, 'cost': 1.75::DECIMAL(6, 2)}] AS items,
          MAP {'k': n::INT, 'l' || n: 0} AS lookup
        FROM generate_series(%d, %d) AS series(n)"""
        .formatted(from, to);
  }

  /** The columns of {@link #everyType}, null but for the id. */
  static String allNull(int id) {
    return "(" + everyType(1, 0) + ") UNION ALL BY NAME SELECT " + id + "::BIGINT AS id";
  }

  /** Ids from and to, in three cities, eight hours apart from the last day of 2023. */
  static String events(int from, int to) {
    return """
        SELECT n AS id, (n + 0.75)::DECIMAL(10, 2) AS amount,
          TIMESTAMPTZ '2023-12-31 00:00:00Z' + to_hours(n * 8) AS seen,
          ['Oslo', 'Lima', 'Pune'][n %% 3 + 1] AS city
        FROM generate_series(%d, %d) AS series(n)"""
        .formatted(from, to);
  }

  /** Newer rows for the same ids and cities as {@link #events}. */
  static String laterEvents(int from, int to) {
    return replacing(events(from, to), "-amount AS amount, seen + INTERVAL 1 MINUTE AS seen");
  }

  /** Rows with independent x, y and z below 1,000, and about 100 bytes that do not compress. */
  static String points(int from, int to) {
    return """
        SELECT n AS id, (hash(n, 1) %% 1000)::INT AS x, (md5_number_lower('y' || n) %% 1000)::INT AS y,
          (md5_number_lower('z' || n) %% 1000)::INT AS z, sha256('a' || n) || sha256('b' || n) || sha256('c' || n) AS filler
        FROM generate_series(%d, %d) AS series(n)"""
        .formatted(from, to);
  }

  static String replacing(String rows, String columns) {
    return "SELECT * REPLACE (" + columns + ") FROM (" + rows + ")";
  }

  static String adding(String rows, String columns) {
    return "SELECT *, " + columns + " FROM (" + rows + ")";
  }
}
