package dev.tarn.architect;

/**
 * One thing that is wrong with a design, or worth knowing about it.
 *
 * @param line from 1; for a field that is missing, the line of the part that lacks it
 * @param field where it is, such as {@code targets[0].key}
 */
public record Finding(Code code, int line, String field, String reason, String fix) {
  public Status status() {
    return code.status();
  }

  /** The reason, then the fix. */
  public String message() {
    return reason + " " + fix;
  }
}
