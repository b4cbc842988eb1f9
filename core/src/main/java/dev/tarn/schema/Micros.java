package dev.tarn.schema;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** Converts the microseconds since 1970 in which timestamps are held. */
public final class Micros {
  public static final long PER_SECOND = 1_000_000;
  public static final long PER_HOUR = 3_600 * PER_SECOND;
  public static final long PER_DAY = 24 * PER_HOUR;

  private Micros() {}

  public static long of(Instant instant) {
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond(), PER_SECOND), instant.getNano() / 1_000);
  }

  public static long of(LocalDateTime utc) {
    return of(utc.toInstant(ZoneOffset.UTC));
  }

  public static Instant toInstant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  public static LocalDateTime toDateTime(long micros) {
    return LocalDateTime.ofInstant(toInstant(micros), ZoneOffset.UTC);
  }
}
