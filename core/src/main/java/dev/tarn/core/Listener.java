package dev.tarn.core;

/** Hears about long work. Calls may come from any thread. */
public interface Listener {
  Listener SILENT = new Listener() {};

  /**
   * Reports the current step.
   *
   * @param fraction how much of the step is done, from 0 to 1
   */
  default void progress(String step, double fraction) {}

  /** Reports something that the user should know, such as a renamed column. */
  default void notice(String message) {}
}
