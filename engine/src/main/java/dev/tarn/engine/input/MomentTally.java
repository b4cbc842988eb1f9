package dev.tarn.engine.input;

import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import org.jspecify.annotations.Nullable;

/** What the values of a column need, if they are dates in a certain order. */
final class MomentTally {
  private long accepted;
  private boolean rejected;
  private boolean timed;
  private boolean pastMidnight;
  private boolean zoned;
  private boolean zoneless;
  private boolean tooFine;
  private boolean shortYear;

  /** Counts a value; null stands for one that is no date. */
  void add(@Nullable Moment moment) {
    if (moment == null) {
      rejected = true;
      return;
    }
    accepted++;
    timed |= moment.time() != null;
    pastMidnight |= !moment.isMidnight();
    zoned |= moment.offset() != null;
    zoneless |= moment.offset() == null;
    tooFine |= moment.tooFine();
    shortYear |= moment.style() == Moment.Style.SHORT_YEAR;
  }

  boolean isOpen() {
    return !rejected;
  }

  /** How many values were dates before the first that was not. */
  long accepted() {
    return accepted;
  }

  /** Whether no further value can make the column temporal. */
  boolean isText() {
    return rejected || tooFine || (zoned && zoneless);
  }

  boolean hasZoneless() {
    return zoneless;
  }

  boolean hasShortYear() {
    return shortYear;
  }

  /** The type for a new column. */
  DataType type() {
    if (isText() || accepted == 0) {
      return Primitive.STRING;
    }
    return zoned ? Primitive.TIMESTAMPTZ : timed ? Primitive.TIMESTAMP : Primitive.DATE;
  }

  DataType widen(DataType type) {
    return type == Primitive.DATE && pastMidnight ? Primitive.TIMESTAMP : type;
  }
}
