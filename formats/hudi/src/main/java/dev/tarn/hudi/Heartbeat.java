package dev.tarn.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.Location;
import dev.tarn.locks.Pulse;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;

/** The file whose age tells Hudi's writers whether to wait for an instant or roll it back. */
final class Heartbeat implements AutoCloseable {
  private static final String FOLDER = ".heartbeat";
  private static final String STAND_IN = "left by Tarn";
  private static final Duration PERIOD = Duration.ofSeconds(15);

  /** The shortest silence that any Hudi release takes for death by default. */
  private static final Duration FATAL = Duration.ofMinutes(2);

  /** Leaves time for the commit, and for clocks that differ. */
  private static final Duration TRUSTED = FATAL.minusSeconds(30);

  private final Pulse pulse;
  private final Signal signal;

  Heartbeat(TableFolder table, String instant) throws IOException {
    signal = new Signal(table.storage(), file(table, instant));
    signal.run();
    pulse = new Pulse(PERIOD, signal);
  }

  static Location file(TableFolder table, String instant) {
    return table.meta(FOLDER + "/" + instant);
  }

  /**
   * A writer that believes itself alone keeps no heartbeat. If its write fails and a later commit
   * lands, Hudi refuses to roll that write back, and so fails every further one, unless the file
   * exists.
   */
  static void standIn(TableFolder table, String instant) throws IOException {
    if (!table.storage().exists(file(table, instant))) {
      table.storage().putIfAbsent(file(table, instant), STAND_IN.getBytes(UTF_8));
    }
  }

  /** Whether an instant's own writer has made the file, which it leaves empty. */
  static boolean isKept(TableFolder table, String instant) {
    return table.storage().stat(file(table, instant)).filter(file -> file.bytes() == 0).isPresent();
  }

  /** Deletes the stand-ins of all other instants than these. */
  static void keepStandIns(TableFolder table, Set<String> instants) {
    table.storage().entries(table.meta(FOLDER)).stream()
        .filter(
            file ->
                file.bytes() == STAND_IN.length()
                    && file.location().name().matches("\\d+")
                    && !instants.contains(file.location().name()))
        .forEach(file -> table.storage().delete(file.location()));
  }

  /** Whether any engine's writer of an instant has been heard from lately. */
  static boolean isAlive(TableFolder table, String instant) {
    return table
        .storage()
        .stat(file(table, instant))
        .filter(file -> file.modified().plus(FATAL).isAfter(Instant.now()))
        .isPresent();
  }

  /** Whether another engine may at some time have taken this writer for dead. */
  boolean hasLapsed() {
    return signal.hasLapsed();
  }

  @Override
  public void close() {
    pulse.close();
  }

  private static final class Signal implements Pulse.Beat {
    private final Storage storage;
    private final Location file;
    private volatile Instant last = Instant.now();

    Signal(Storage storage, Location file) {
      this.storage = storage;
      this.file = file;
    }

    @Override
    public void run() throws IOException {
      Instant began = Instant.now();
      if (!hasLapsed()) {
        storage.put(file, new byte[0]);
        last = hasLapsed() ? last : began;
      }
    }

    boolean hasLapsed() {
      return last.plus(TRUSTED).isBefore(Instant.now());
    }
  }
}
