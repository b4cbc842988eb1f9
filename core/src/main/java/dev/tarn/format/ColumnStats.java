package dev.tarn.format;

import dev.tarn.schema.Value;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one column in one file. Null stands for "not known".
 *
 * @param min no value other than NaN is lower; it need not occur
 * @param max no value other than NaN is higher; it need not occur
 * @param nans the number of NaNs; only meaningful for float and double
 */
public record ColumnStats(
    @Nullable Value min, @Nullable Value max, @Nullable Long nulls, @Nullable Long nans)
    implements Serializable {
  public static final ColumnStats UNKNOWN = new ColumnStats(null, null, null, null);

  /**
   * These statistics with text bounds of at most so many code points. The upper bound is rounded
   * up, or kept whole where it cannot be.
   */
  public ColumnStats shortened(int length) {
    return new ColumnStats(
        min instanceof Value.Text text ? new Value.Text(prefix(text.value(), length)) : min,
        max instanceof Value.Text text ? roundedUp(text, length) : max,
        nulls,
        nans);
  }

  private static String prefix(String text, int length) {
    return text.codePointCount(0, text.length()) <= length
        ? text
        : text.substring(0, text.offsetByCodePoints(0, length));
  }

  private static Value roundedUp(Value.Text text, int length) {
    String prefix = prefix(text.value(), length);
    Value above = prefix.length() == text.value().length() ? null : above(prefix);
    return above == null ? text : above;
  }

  /** A short text above every text that starts with the prefix; null when there is none. */
  public static @Nullable Value above(String prefix) {
    int[] points = prefix.codePoints().toArray();
    for (int i = points.length - 1; i >= 0; i--) {
      if (points[i] < Character.MAX_CODE_POINT) {
        points[i] =
            points[i] + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : points[i] + 1;
        return new Value.Text(new String(points, 0, i + 1));
      }
    }
    return null;
  }
}
