package dev.tarn.locks;

import java.io.IOException;
import java.util.Optional;

/** A short text in a store, of whose racing changes at most one counts. */
public interface Register {
  /** The text at one moment. */
  final class Reading {
    private final String text;
    private final String tag;

    /** The tag tells this text from each earlier and later one. */
    public Reading(String text, String tag) {
      this.text = text;
      this.tag = tag;
    }

    String text() {
      return text;
    }

    String tag() {
      return tag;
    }
  }

  /** Empty before the first change. */
  Optional<Reading> read() throws IOException;

  /**
   * Sets the text unless it has changed since the reading with that tag. Replies can be lost, so
   * only the next reading says whether it was set.
   */
  void offer(Optional<String> tag, String text) throws IOException;
}
