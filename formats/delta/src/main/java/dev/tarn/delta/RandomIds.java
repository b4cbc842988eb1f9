package dev.tarn.delta;

import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** UUIDs without the JDK's secure source, which takes tens of milliseconds to start. */
final class RandomIds {
  private RandomIds() {}

  static String next() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    // Processes that start in the same instant can share a seed.
    long process = ProcessHandle.current().pid();
    return new UUID(
            (random.nextLong() & ~0xF000L) | 0x4000L,
            ((random.nextLong() >>> 2) ^ process) | Long.MIN_VALUE)
        .toString();
  }
}
