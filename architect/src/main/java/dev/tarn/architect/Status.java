package dev.tarn.architect;

/** How far a design is from running, from best to worst. */
public enum Status {
  /** Nothing was found. The only status that comes with SQL. */
  CONFIG_VALIDATED,
  /** The status of a note that does not keep a design from running; never that of a design. */
  ADVISORY,
  /** An answer is missing or cannot be read. */
  INCOMPLETE,
  /** It may work, but is outside what has been verified. */
  REVIEW_REQUIRED,
  /** It would fail, or lose or change rows. */
  BLOCKED
}
