package dev.tarn.filter;

/** How a column relates to a value. */
public enum Comparison {
  EQUAL,
  NOT_EQUAL,
  BELOW,
  AT_MOST,
  ABOVE,
  AT_LEAST;

  /** Whether it holds, given the sign of comparing the column with the value. */
  public boolean holds(int sign) {
    return switch (this) {
      case EQUAL -> sign == 0;
      case NOT_EQUAL -> sign != 0;
      case BELOW -> sign < 0;
      case AT_MOST -> sign <= 0;
      case ABOVE -> sign > 0;
      case AT_LEAST -> sign >= 0;
    };
  }

  public Comparison negated() {
    return switch (this) {
      case EQUAL -> NOT_EQUAL;
      case NOT_EQUAL -> EQUAL;
      case BELOW -> AT_LEAST;
      case AT_MOST -> ABOVE;
      case ABOVE -> AT_MOST;
      case AT_LEAST -> BELOW;
    };
  }

  /** The same relation, read from the other side. */
  public Comparison mirrored() {
    return switch (this) {
      case EQUAL, NOT_EQUAL -> this;
      case BELOW -> ABOVE;
      case AT_MOST -> AT_LEAST;
      case ABOVE -> BELOW;
      case AT_LEAST -> AT_MOST;
    };
  }
}
