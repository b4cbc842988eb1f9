package dev.tarn.catalog;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;

/**
 * A part of a listing, which is ordered by the names' UTF-8 bytes. A full page may have another
 * after its last name.
 *
 * @param after the last name of the page before, or empty for the first
 */
public record Page(String after, int limit) {
  public static final Page ALL = new Page("", Integer.MAX_VALUE);

  public Page {
    Texts.check("a page token", after, Name.MAX_LENGTH);
    if (limit < 1) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE, "a page holds at least one entry. Give a limit of 1 or more.");
    }
  }
}
