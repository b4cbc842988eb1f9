package dev.tarn.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;

/**
 * Tells whether a file is CSV in its strictest form, which every parser reads alike. DuckDB alone
 * would let some faults pass, such as a row with one empty value too many.
 */
final class CsvShape {
  private static final int BUFFER = 1 << 16;
  private static final int BYTE_ORDER_MARK = 3;

  private final byte delimiter;
  private final int width;
  private final boolean hasQuotes;
  private final boolean doubtsQuotes;
  private boolean quotedDelimiter;
  private boolean quotedLineEnd;
  private long records;
  private int delimiters;
  private boolean filled;
  private boolean inQuotes;
  private byte previous = '\n';

  private CsvShape(Reading reading, char delimiter, int width) {
    this.hasQuotes = reading.hasQuotes();
    this.doubtsQuotes = reading.doubtsQuotes(delimiter);
    this.delimiter = (byte) delimiter;
    this.width = width;
  }

  /** Counts the records, with the header; empty unless each has this width and holds a value. */
  static OptionalLong countRecords(Reading reading, Path file, char delimiter, int width) {
    CsvShape shape = new CsvShape(reading, delimiter, width);
    byte[] bytes = new byte[BUFFER];
    try (InputStream content = Files.newInputStream(file)) {
      int end = content.readNBytes(bytes, 0, BUFFER);
      int start =
          new String(bytes, 0, BYTE_ORDER_MARK, UTF_8).equals("\uFEFF") ? BYTE_ORDER_MARK : 0;
      for (; end > 0; end = content.read(bytes)) {
        if (!shape.accept(bytes, start, end)) {
          return OptionalLong.empty();
        }
        start = 0;
      }
    } catch (IOException e) {
      return OptionalLong.empty();
    }
    return !shape.inQuotes && shape.endRecord()
        ? OptionalLong.of(shape.records)
        : OptionalLong.empty();
  }

  private boolean accept(byte[] bytes, int start, int end) {
    int i = start;
    while (i < end) {
      byte b = bytes[i++];
      if (b == '"' && hasQuotes) {
        if (!inQuotes && previous != delimiter && previous != '\n' && previous != '"') {
          return false;
        }
        inQuotes = !inQuotes;
      } else if (inQuotes) {
        filled = true;
        quotedDelimiter |= b == delimiter;
        quotedLineEnd |= b == '\n' || b == '\r';
      } else if (previous == '\r' && b != '\n') {
        return false;
      } else if (b == delimiter) {
        delimiters++;
      } else if (b == '\n' || b == '\r') {
        if (!endRecord()) {
          return false;
        }
      } else if (previous == '"' && hasQuotes) {
        return false;
      } else {
        filled = true;
        while (i < end && bytes[i] > '"' && bytes[i] != delimiter) {
          i++;
        }
      }
      previous = bytes[i - 1];
    }
    return true;
  }

  private boolean endRecord() {
    boolean blank = previous == '\n' || previous == '\r';
    boolean regular = blank || (filled && delimiters == width - 1);
    records += blank ? 0 : 1;
    delimiters = 0;
    filled = false;
    // The general reader decides whether such a record may be several rows.
    boolean doubtful = doubtsQuotes && quotedDelimiter && quotedLineEnd;
    quotedDelimiter = false;
    quotedLineEnd = false;
    return regular && !doubtful;
  }
}
