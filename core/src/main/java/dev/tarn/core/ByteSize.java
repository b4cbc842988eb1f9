package dev.tarn.core;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A number of bytes. As in Spark and DuckDB's binary units, 1KB is 1,024 bytes. */
public record ByteSize(long bytes) implements Serializable {
  private static final Pattern TEXT =
      Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?) *(?:([KMGT])I?)?B?");
  private static final String UNITS = "KMGT";

  public ByteSize {
    if (bytes < 0) {
      throw new TarnException(ErrorCode.INVALID_USAGE, "a size cannot be negative: " + bytes);
    }
  }

  public static ByteSize megabytes(long count) {
    return new ByteSize(Math.multiplyExact(count, 1L << 20));
  }

  /** Reads sizes such as {@code 128MB}, {@code 1.5g} and {@code 4096}. */
  public static ByteSize parse(String text) {
    Matcher match = TEXT.matcher(text.strip().toUpperCase(Locale.ROOT));
    if (match.matches()) {
      int shift = match.group(2) == null ? 0 : 10 * (UNITS.indexOf(match.group(2)) + 1);
      BigInteger bytes =
          new BigDecimal(match.group(1)).multiply(BigDecimal.valueOf(1L << shift)).toBigInteger();
      if (bytes.bitLength() < Long.SIZE - 1) {
        return new ByteSize(bytes.longValue());
      }
    }
    throw new TarnException(
        ErrorCode.INVALID_USAGE, "'" + text + "' is not a size. Write it like 128MB or 2GB.");
  }

  @Override
  public String toString() {
    int unit =
        Math.min(UNITS.length(), (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
    if (unit == 0) {
      return bytes + " B";
    }
    BigDecimal amount =
        BigDecimal.valueOf(bytes)
            .divide(BigDecimal.valueOf(1L << (10 * unit)), 1, RoundingMode.HALF_UP);
    return amount.stripTrailingZeros().toPlainString() + " " + UNITS.charAt(unit - 1) + "B";
  }
}
