package dev.tarn.engine.input;

import java.util.ArrayList;
import java.util.List;

/**
 * Follows the bytes of a file for the first records that match one pattern but not another, for as
 * long as all match the one.
 */
final class RecordSearch {
  /** A record that starts after so many line ends. */
  record Hit(long from, long to, long lines) {}

  private final RecordPattern wanted;
  private final RecordPattern any;
  private final int limit;
  private final List<Hit> hits = new ArrayList<>();
  private int strict = RecordPattern.START;
  private int loose = RecordPattern.START;
  private long position;
  private long recordStart;
  private long lines;
  private long linesBefore;

  RecordSearch(RecordPattern wanted, RecordPattern any, int limit, long position) {
    this.wanted = wanted;
    this.any = any;
    this.limit = limit;
    this.position = position;
    this.recordStart = position;
  }

  List<Hit> hits() {
    return hits;
  }

  boolean isDone() {
    return hits.size() == limit || loose == RecordPattern.REFUSED;
  }

  boolean isBetweenRecords() {
    return loose == RecordPattern.AFTER_RECORD || loose == RecordPattern.START;
  }

  /** Passes over whole records that are known to be wanted. */
  void skip(long bytes, long lineEnds) {
    position += bytes;
    lines += lineEnds;
    recordStart = position;
    linesBefore = lines;
  }

  void read(byte[] bytes, int length) {
    for (int i = 0; i < length && !isDone(); i++) {
      position++;
      step(bytes[i]);
    }
  }

  /** The last record may lack its line end. */
  void finish() {
    if (!isDone()) {
      step((byte) '\n');
    }
  }

  private void step(byte b) {
    strict = wanted.step(strict, b);
    loose = any.step(loose, b);
    lines += b == '\n' ? 1 : 0;
    if (isBetweenRecords()) {
      if (strict != loose) {
        hits.add(new Hit(recordStart, position, linesBefore));
      }
      strict = loose;
      skip(0, 0);
    }
  }
}
