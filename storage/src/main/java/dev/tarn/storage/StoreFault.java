package dev.tarn.storage;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import java.io.IOException;

/** A remote store's failure. Its cause is the error that users get to see. */
final class StoreFault extends IOException {
  private static final long serialVersionUID = 1L;

  /** What a failure says about the request. */
  enum Kind {
    /** Turned down; asking again would not help. */
    REFUSED,
    /** Had no effect, and may succeed later. */
    PASSING,
    /** May have taken effect, or may still, and may succeed later. */
    UNANSWERED
  }

  private final Kind kind;
  private final ErrorCode code;

  StoreFault(Kind kind, ErrorCode code, String message) {
    super(message, new TarnException(code, message));
    this.kind = kind;
    this.code = code;
  }

  /** The same failure, judged otherwise. */
  StoreFault as(Kind other) {
    return new StoreFault(other, code, String.valueOf(getMessage()));
  }

  Kind kind() {
    return kind;
  }

  static TarnException noPutIfAbsent(Location location) {
    return new TarnException(
        ErrorCode.UNSUPPORTED,
        "the store at "
            + location.authority()
            + " does not honour put-if-absent, so two writers could overwrite each other's commits. Nothing was changed. Write to a store with conditional writes; this one can still be read.");
  }
}
