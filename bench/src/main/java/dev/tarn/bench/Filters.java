package dev.tarn.bench;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The workloads that advice is measured on, as filters with seeded constants. */
enum Filters {
  /**
   * What TPC-H's queries 1, 3, 6, 7, 10, 12, 14, 15, 19 and 20 ask of lineitem, with constants in
   * their ranges. The other twelve compare no column of it with a constant.
   */
  TPCH(Dataset.LINEITEM) {
    @Override
    String filter(int number, Random random) {
      String year = "DATE '" + (1993 + random.nextInt(5)) + "-01-01'";
      String month = "DATE '" + LocalDate.of(1993, 1, 1).plusMonths(random.nextInt(58)) + "'";
      int discount = 2 + random.nextInt(8);
      return switch (number % 10) {
        case 0 ->
            "l_shipdate <= DATE '1998-12-01' - INTERVAL '" + (60 + random.nextInt(61)) + "' DAY";
        case 1 -> "l_shipdate > DATE '" + LocalDate.of(1995, 3, 1 + random.nextInt(31)) + "'";
        case 2 ->
            period("l_shipdate", year, "1 YEAR")
                + " AND l_discount BETWEEN 0.0%d - 0.01 AND 0.0%d + 0.01 AND l_quantity < %d"
                    .formatted(discount, discount, 24 + random.nextInt(2));
        case 3 -> "l_shipdate BETWEEN DATE '1995-01-01' AND DATE '1996-12-31'";
        case 4 -> "l_returnflag = 'R'";
        case 5 -> {
          List<String> modes =
              new ArrayList<>(List.of("REG AIR", "AIR", "RAIL", "SHIP", "TRUCK", "MAIL", "FOB"));
          Collections.shuffle(modes, random);
          yield "l_shipmode IN ('%s', '%s') AND l_commitdate < l_receiptdate AND l_shipdate < l_commitdate AND "
                  .formatted(modes.get(0), modes.get(1))
              + period("l_receiptdate", year, "1 YEAR");
        }
        case 6 -> period("l_shipdate", month, "1 MONTH");
        case 7 -> period("l_shipdate", month, "3 MONTH");
        case 8 ->
            IntStream.of(1, 10, 20)
                .map(least -> least + random.nextInt(10))
                .mapToObj(
                    least ->
                        "(l_quantity >= %d AND l_quantity <= %d + 10 AND l_shipmode IN ('AIR', 'AIR REG') AND l_shipinstruct = 'DELIVER IN PERSON')"
                            .formatted(least, least))
                .collect(joining(" OR "));
        default -> period("l_shipdate", year, "1 YEAR");
      };
    }
  },

  /** Of 20 reads, 17 look up a user, two an hour, and one a page. */
  LOOKUPS(Dataset.EVENTS) {
    @Override
    String filter(int number, Random random) {
      return number % 20 < 17 ? user(random) : number % 20 < 19 ? hours(random, 1) : page(random);
    }
  },

  /** Of 20 reads, 14 show six hours, three a day in one country, two a page, and one a user. */
  DASHBOARDS(Dataset.EVENTS) {
    @Override
    String filter(int number, Random random) {
      int slot = number % 20;
      if (slot < 17) {
        return slot < 14
            ? hours(random, 6)
            : hours(random, 24)
                + " AND country = '"
                + List.of("US", "IN", "BR", "DE", "JP").get(random.nextInt(5))
                + "'";
      }
      return slot < 19 ? page(random) : user(random);
    }
  };

  private final Dataset dataset;

  Filters(Dataset dataset) {
    this.dataset = dataset;
  }

  Dataset dataset() {
    return dataset;
  }

  abstract String filter(int number, Random random);

  List<String> take(int count) {
    Random random = new Random(1);
    return IntStream.range(0, count).mapToObj(number -> filter(number, random)).toList();
  }

  private static String period(String column, String start, String length) {
    return "%s >= %s AND %s < %s + INTERVAL %s".formatted(column, start, column, start, length);
  }

  private static String hours(Random random, int count) {
    Instant start =
        Instant.parse("2026-01-01T00:00:00Z").plus(Duration.ofHours(random.nextInt(29 * 24)));
    return period("event_ts", "TIMESTAMPTZ '" + start + "'", count + " HOUR");
  }

  private static String user(Random random) {
    return "user_id = " + (long) (2_000_000 * Math.pow(random.nextDouble(), 3));
  }

  private static String page(Random random) {
    return "url = 'https://shop.example/product/"
        + (int) (50_000 * Math.pow(random.nextDouble(), 2))
        + "'";
  }
}
