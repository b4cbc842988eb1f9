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

  /** Learns the pace from a finished rewrite. */
  void took(long bytes, long nanos) {
    bytesDone += bytes;
    nanosTaken += nanos;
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
