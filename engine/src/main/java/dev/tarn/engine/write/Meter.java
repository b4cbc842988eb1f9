package dev.tarn.engine.write;

import dev.tarn.core.Listener;
import java.util.function.DoubleConsumer;

/** Adds up the progress of the parts of one step. */
final class Meter {
  private final Listener listener;
  private final String step;
  private final long total;
  private double done;

  Meter(Listener listener, String step, long total) {
    this.listener = listener;
    this.step = step;
    this.total = Math.max(1, total);
    listener.progress(step, 0);
  }

  /** Takes the progress, from 0 to 1, of a part with so much work. */
  DoubleConsumer part(long work) {
    double[] reached = {0};
    return fraction -> advance(reached, fraction * work);
  }

  private synchronized void advance(double[] reached, double now) {
    if (now > reached[0]) {
      done += now - reached[0];
      reached[0] = now;
      listener.progress(step, Math.min(1, done / total));
    }
  }
}
