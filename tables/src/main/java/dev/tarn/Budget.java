package dev.tarn;

import dev.tarn.core.ByteSize;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** What one run of maintenance may still spend. */
final class Budget {
  private final Optional<Duration> maxTime;
  private final BooleanSupplier stop;
  private final long start = System.nanoTime();
  private long bytesLeft;
  private long bytesDone;
  private long nanosTaken;
  private long bytesUnderWay;
  private long begun;

  Budget(MaintainOptions options, BooleanSupplier stop) {
    this.maxTime = options.maxTime;
    this.stop = stop;
    this.bytesLeft = options.maxBytes.map(ByteSize::bytes).orElse(Long.MAX_VALUE);
  }

  boolean hasTime() {
    return endsInTime(0);
  }

  /** Looking at tables may take half of the time, or a large catalog would never see work. */
  boolean hasTimeToPlan() {
    return endsInTime((double) (System.nanoTime() - start));
  }

  /** Whether so many bytes fit, and would be rewritten in time at the pace so far. */
  boolean allows(long bytes) {
    return bytes <= bytesLeft
        && endsInTime(bytesDone == 0 ? 0 : (double) bytes * nanosTaken / bytesDone);
  }

  void spend(long bytes) {
    bytesLeft -= bytes;
  }

  /** Finishes the rewrite before, and starts one of so many bytes if they fit. */
  boolean begin(long bytes) {
    finish();
    if (!allows(bytes)) {
      return false;
    }
    bytesUnderWay = bytes;
    begun = System.nanoTime();
    return true;
  }

  /** Pays for the rewrite that is under way, if any, and learns the pace from it. */
  void finish() {
    if (bytesUnderWay > 0) {
      spend(bytesUnderWay);
      bytesDone += bytesUnderWay;
      nanosTaken += System.nanoTime() - begun;
      bytesUnderWay = 0;
    }
  }

  /** A rewrite that failed has changed no file, and costs no bytes. */
  void abandon() {
    bytesUnderWay = 0;
  }

  long bytesLeft() {
    return bytesLeft;
  }

  private boolean endsInTime(double moreNanos) {
    return !stop.getAsBoolean()
        && (maxTime.isEmpty()
            || (System.nanoTime() - start + moreNanos) / 1e6 < maxTime.get().toMillis());
  }
}
