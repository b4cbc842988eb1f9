package dev.tarn.engine.input;

import static dev.tarn.engine.input.RecordPattern.LANES;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.engine.input.RecordPattern.Cursor;
import dev.tarn.engine.sql.Parallel;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The bytes of a local file from a position on, to be held to a {@link RecordPattern}. */
record RecordFile(Path path, long start) {
  private static final int BUFFER = 1 << 16;
  private static final long BLOCK = 4 << 20;

  /** Each thread takes this many blocks before a refusal is noticed. */
  private static final int BLOCKS_IN_ROUND = 16;

  private static final byte[] BYTE_ORDER_MARK = CsvFile.MARK.getBytes(UTF_8);
  private static final byte[] LINE_END = {'\n'};

  /** How a stretch reads if it starts between two records, which a line end in quotes belies. */
  private record Guess(long from, long to, Cursor result) {}

  private record Extent(long from, long to) {}

  /** A record, and where it starts. */
  record Found(String text, Place place) {}

  /** A record that starts after so many line ends from the start on. */
  private record Located(Extent extent, long lines) {}

  private interface Work<T> {
    T on(RandomAccessFile file) throws IOException;
  }

  /** The rest, after a byte-order mark if there is one. */
  RecordFile withoutMark() {
    byte[] first = open(file -> read(file, start, new byte[BYTE_ORDER_MARK.length]));
    return Arrays.equals(first, BYTE_ORDER_MARK)
        ? new RecordFile(path, start + first.length)
        : this;
  }

  /** The rest, after so many lines; empty if they are very long or one ends in a lone CR. */
  Optional<RecordFile> withoutLines(long count) {
    byte[] head = open(file -> read(file, start, new byte[BUFFER]));
    int at = 0;
    for (long left = count; left > 0; at++) {
      if (at + 1 == head.length || (head[at] == '\r' && head[at + 1] != '\n')) {
        return Optional.empty();
      }
      left -= head[at] == '\n' ? 1 : 0;
    }
    return Optional.of(new RecordFile(path, start + at));
  }

  /** The rest, after the first record; empty if that does not match. */
  Optional<RecordFile> withoutFirst(RecordPattern any) {
    return open(file -> refused(file, RecordPattern.NONE, any, 1)).stream()
        .map(first -> new RecordFile(path, first.extent().to()))
        .findFirst();
  }

  /** The number of records; empty unless all match. */
  OptionalLong count(RecordPattern pattern, int threads) {
    return open(file -> count(file, pattern, threads));
  }

  private OptionalLong count(RandomAccessFile file, RecordPattern pattern, int threads)
      throws IOException {
    long size = file.length();
    long round = BLOCK * BLOCKS_IN_ROUND * threads;
    byte[] bytes = new byte[BUFFER];
    Cursor cursor = new Cursor();
    long position = start;
    for (long from = start; from < size && !cursor.isRefused(); from += round) {
      for (Guess guess : guesses(pattern, from, Math.min(size, from + round), threads)) {
        advance(file, pattern, cursor, new Extent(position, guess.from()), bytes);
        position = guess.from();
        if (cursor.isBetweenRecords()) {
          cursor.follow(guess.result());
          position = guess.to();
        }
      }
    }
    advance(file, pattern, cursor, new Extent(position, size), bytes);
    pattern.advance(cursor, LINE_END, 1);
    return cursor.isBetweenRecords() ? OptionalLong.of(cursor.records()) : OptionalLong.empty();
  }

  private static void advance(
      RandomAccessFile file, RecordPattern pattern, Cursor cursor, Extent extent, byte[] bytes)
      throws IOException {
    for (long at = extent.from(); at < extent.to() && !cursor.isRefused(); at += BUFFER) {
      pattern.advance(cursor, bytes, fill(file, at, extent.to(), bytes));
    }
  }

  private List<Guess> guesses(RecordPattern pattern, long from, long to, int threads) {
    List<Extent> blocks =
        LongStream.iterate(from, at -> at < to, at -> at + BLOCK)
            .mapToObj(at -> new Extent(at, Math.min(to, at + BLOCK)))
            .toList();
    return Parallel.map(blocks, threads, block -> open(file -> lanes(file, pattern, block)))
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private static List<Guess> lanes(RandomAccessFile file, RecordPattern pattern, Extent block)
      throws IOException {
    byte[][] bytes = new byte[LANES][BUFFER];
    long[] starts = new long[LANES];
    long share = (block.to() - block.from()) / LANES;
    long length = share;
    for (int lane = 0; lane < LANES; lane++) {
      long end = block.from() + (lane + 1) * share;
      starts[lane] = lineStart(file, end - share, end, bytes[lane]);
      length = Math.min(length, end - starts[lane]);
    }
    Cursor[] cursors = Stream.generate(Cursor::new).limit(LANES).toArray(Cursor[]::new);
    for (long done = 0; done < length; done += BUFFER) {
      int filled = 0;
      for (int lane = 0; lane < LANES; lane++) {
        filled = fill(file, starts[lane] + done, starts[lane] + length, bytes[lane]);
      }
      pattern.advance(cursors, bytes, filled);
    }
    List<Guess> guesses = new ArrayList<>();
    for (int lane = 0; lane < LANES; lane++) {
      guesses.add(new Guess(starts[lane], starts[lane] + length, cursors[lane]));
    }
    return guesses;
  }

  private static long lineStart(RandomAccessFile file, long from, long to, byte[] bytes)
      throws IOException {
    for (long at = from; at < to; at += BUFFER) {
      int length = fill(file, at, to, bytes);
      for (int i = 0; i < length; i++) {
        if (bytes[i] == '\n') {
          return at + i + 1;
        }
      }
    }
    return to;
  }

  /**
   * The first records that match {@code any} but not {@code wanted}, for as long as all do that.
   */
  List<Found> refused(
      RecordPattern wanted, RecordPattern any, int limit, LongFunction<Place> line) {
    return open(
        file -> {
          byte[] above = read(file, 0, new byte[(int) start]);
          long firstLine =
              1 + IntStream.range(0, above.length).filter(i -> above[i] == '\n').count();
          List<Found> records = new ArrayList<>();
          long room = TextFile.MAX_ROW_LENGTH;
          for (Located found : refused(file, wanted, any, limit)) {
            Extent extent = found.extent();
            long length = extent.to() - extent.from();
            room -= length;
            if (room >= 0) {
              String text = new String(read(file, extent.from(), new byte[(int) length]), UTF_8);
              records.add(new Found(text, line.apply(firstLine + found.lines())));
            }
          }
          return records;
        });
  }

  private List<Located> refused(
      RandomAccessFile file, RecordPattern wanted, RecordPattern any, int limit)
      throws IOException {
    List<Located> found = new ArrayList<>();
    byte[] bytes = new byte[BUFFER];
    long size = file.length();
    int strict = RecordPattern.START;
    int loose = RecordPattern.START;
    long recordStart = start;
    long lines = 0;
    long linesBefore = 0;
    for (long at = start; at <= size && loose != RecordPattern.REFUSED; at += BUFFER) {
      int length = fill(file, at, size, bytes);
      if (length < BUFFER) {
        bytes[length++] = '\n';
      }
      for (int i = 0; i < length; i++) {
        strict = wanted.step(strict, bytes[i]);
        loose = any.step(loose, bytes[i]);
        lines += bytes[i] == '\n' ? 1 : 0;
        if (loose == RecordPattern.AFTER_RECORD || loose == RecordPattern.START) {
          long end = Math.min(size, at + i + 1);
          if (strict != loose) {
            found.add(new Located(new Extent(recordStart, end), linesBefore));
          }
          if (found.size() == limit) {
            return found;
          }
          strict = loose;
          recordStart = end;
          linesBefore = lines;
        }
      }
    }
    return found;
  }

  private static int fill(RandomAccessFile file, long from, long to, byte[] bytes)
      throws IOException {
    int length = (int) Math.min(bytes.length, to - from);
    file.seek(from);
    file.readFully(bytes, 0, length);
    return length;
  }

  private static byte[] read(RandomAccessFile file, long from, byte[] bytes) throws IOException {
    fill(file, from, file.length(), bytes);
    return bytes;
  }

  private <T> T open(Work<T> work) {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      return work.on(file);
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "reading " + path, e);
    }
  }
}
