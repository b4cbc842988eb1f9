package dev.tarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.Format;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class AsOfJoinTest extends Lake {
  private static final String FEATURES =
      "SELECT i % 50 AS user_id, TIMESTAMPTZ '2026-01-01 00:00:00Z' + to_minutes(i * 7) AS ts, i AS score FROM range(4000) r(i)";
  private static final String LABELS =
      "SELECT i AS n, nullif(hash(i) % 55, 3)::INT AS user_id, TIMESTAMPTZ '2026-01-01 00:00:00Z' + to_minutes(CAST(hash(i, 1) % 4100 AS INT) * 7 - 70) AS ts FROM range(300) r(i)";

  @Contract
  void eachLabelGetsTheNewestFeatureThatItCouldHaveKnown(Format format) {
    make(in(format), FEATURES);
    for (int hours : new int[] {2, 100_000}) {
      List<String> expected =
          duck(
              "SELECT n || '|' || coalesce((SELECT CAST(max(score) AS VARCHAR) FROM (%s) f WHERE f.user_id = l.user_id AND f.ts BETWEEN l.ts - to_hours(%d) AND l.ts), 'null') FROM (%s) l ORDER BY n"
                  .formatted(FEATURES, hours, LABELS));
      AsOfOptions options = new AsOfOptions(List.of("USER_ID"), "ts");
      try (Rows rows =
          table()
              .asOfJoin(
                  parquet(LABELS),
                  hours == 2 ? options.lookback(Duration.ofHours(hours)) : options)) {
        assertThat(rows.columns())
            .extracting(Rows.Column::name)
            .containsExactly("n", "user_id", "ts", "feature_ts", "score");
        assertThat(rows.toList())
            .extracting(row -> row.get(0) + "|" + row.get(4))
            .isEqualTo(expected);
      }
    }
  }

  @Test
  void aLookbackAndBucketsSkipFiles() {
    make(
        in(Format.ICEBERG)
            .eventTime("ts")
            .partitionedBy("day(ts)", "bucket(4, user_id)")
            .sortOrder("user_id", "ts desc"),
        FEATURES);
    try (Rows rows =
        table()
            .asOfJoin(
                csv("user_id,asked", "7,2026-01-10T12:00:00Z"),
                new AsOfOptions(List.of("user_id"), "asked").lookback(Duration.ofDays(1)))) {
      assertThat(rows.scan().filesRead()).isEqualTo(2);
      assertThat(rows.toList().get(0).get(3)).isEqualTo(1907L);
    }
  }
}
