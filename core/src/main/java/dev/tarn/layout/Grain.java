package dev.tarn.layout;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** A unit of time that partitions can follow. */
public enum Grain {
  YEAR,
  MONTH,
  WEEK,
  DAY,
  HOUR;

  public static Optional<Grain> named(String word) {
    return Arrays.stream(values()).filter(grain -> grain.name().equalsIgnoreCase(word)).findFirst();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
