package dev.tarn;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.ReadOptions;
import dev.tarn.core.TarnException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** How labels are matched with a table's rows in a point-in-time join. */
public final class AsOfOptions {
  final List<String> key;
  final String time;
  Optional<String> featureTime = Optional.empty();
  Optional<Duration> lookback = Optional.empty();
  ReadOptions reading = ReadOptions.DEFAULTS;

  /**
   * Joins on key columns that both sides have.
   *
   * @param time the labels' time column
   */
  public AsOfOptions(List<String> key, String time) {
    this.key = List.copyOf(key);
    this.time = time;
  }

  /** The table's time column. By default its event time, or else the one named like the labels'. */
  public AsOfOptions featureTime(String column) {
    featureTime = Optional.of(column);
    return this;
  }

  /** Ignores rows older than this before a label's time, so that their files are not read. */
  public AsOfOptions lookback(Duration duration) {
    if (duration.isNegative()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE, "a lookback cannot be negative. Give one such as 30d.");
    }
    lookback = Optional.of(duration);
    return this;
  }

  public AsOfOptions reading(ReadOptions options) {
    reading = options;
    return this;
  }
}
