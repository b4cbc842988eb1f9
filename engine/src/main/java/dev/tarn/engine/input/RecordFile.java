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
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The bytes of a local file from a position on, to be held to a {@link RecordPattern}. */
record RecordFile(Path path, long start) {
  private static final int BUFFER = 1 << 16;
  private static final int MARGIN = 1 << 9;
  private static final long BLOCK = 4 << 20;

  /** Each thread takes this many blocks before a refusal is noticed. */
  private static final int BLOCKS_IN_ROUND = 16;

  private static final byte[] BYTE_ORDER_MARK = CsvFile.MARK.getBytes(UTF_8);
  private static final byte[] LINE_END = {'\n'};

  /** How a stretch reads if it starts between two records, which a line end in quotes belies. */
  private record Guess(long from, long to, Cursor result) {}

  private record Extent(long from, long to) {
    List<Extent> cut(long length) {
      return LongStream.iterate(from, at -> at < to, at -> at + length)
          .mapToObj(at -> new Extent(at, Math.min(to, at + length)))
          .toList();
    }

    List<Extent> rounds(int threads) {
      return cut(BLOCK * BLOCKS_IN_ROUND * threads);
    }
  }

  /** A record, and where it starts. */
  record Found(String text, Place place) {}

  /** A test of the bytes from one index to another, which may look at those around them. */
  interface Test {
    boolean holds(byte[] bytes, int from, int to, int length);
  }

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
    RecordSearch search = new RecordSearch(RecordPattern.NONE, any, 1, start);
    open(file -> search(file, search, new Extent(start, file.length()))).finish();
    return search.hits().stream().map(first -> new RecordFile(path, first.to())).findFirst();
  }

  /** The number of records; empty unless all match. */
  OptionalLong count(RecordPattern pattern, int threads) {
    Cursor cursor = open(file -> pass(file, pattern, new Extent(start, file.length()), threads));
    pattern.advance(cursor, LINE_END, 1);
    return cursor.isBetweenRecords() ? OptionalLong.of(cursor.records()) : OptionalLong.empty();
  }

  boolean holdsEverywhere(Test test, int threads) {
    long size = open(RandomAccessFile::length);
    return new Extent(start, size)
        .rounds(threads).stream()
            .allMatch(
                round ->
                    !Parallel.map(
                            round.cut(BLOCK),
                            threads,
                            block -> open(file -> holds(file, test, block)))
                        .contains(false));
  }

  private static boolean holds(RandomAccessFile file, Test test, Extent block) throws IOException {
    byte[] bytes = new byte[BUFFER + 2 * MARGIN];
    for (Extent part : block.cut(BUFFER)) {
      long first = Math.max(0, part.from() - MARGIN);
      int length = fill(file, first, file.length(), bytes);
      if (!test.holds(bytes, (int) (part.from() - first), (int) (part.to() - first), length)) {
        return false;
      }
    }
    return true;
  }

  private Cursor pass(RandomAccessFile file, RecordPattern pattern, Extent extent, int threads)
      throws IOException {
    byte[] bytes = new byte[BUFFER];
    Cursor cursor = new Cursor();
    long position = extent.from();
    for (Extent round : extent.rounds(threads)) {
      if (cursor.isRefused()) {
        break;
      }
      for (Guess guess : guesses(pattern, round, threads)) {
        advance(file, pattern, cursor, new Extent(position, guess.from()), bytes);
        position = guess.from();
        if (cursor.isBetweenRecords()) {
          cursor.follow(guess.result());
          position = guess.to();
        }
      }
    }
    advance(file, pattern, cursor, new Extent(position, extent.to()), bytes);
    return cursor;
  }

  private static void advance(
      RandomAccessFile file, RecordPattern pattern, Cursor cursor, Extent extent, byte[] bytes)
      throws IOException {
    for (long at = extent.from(); at < extent.to() && !cursor.isRefused(); at += BUFFER) {
      pattern.advance(cursor, bytes, fill(file, at, extent.to(), bytes));
    }
  }

  private List<Guess> guesses(RecordPattern pattern, Extent round, int threads) {
    return Parallel.map(
            round.cut(BLOCK), threads, block -> open(file -> lanes(file, pattern, block)))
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
      RecordPattern wanted, RecordPattern any, int limit, int threads, LongFunction<Place> line) {
    return open(
        file -> {
          RecordSearch search = new RecordSearch(wanted, any, limit, start);
          search.skip(0, 1 + lineEnds(file, new Extent(0, start)));
          for (Extent round : new Extent(start, file.length()).rounds(threads)) {
            if (!search.isDone()) {
              search(file, search, wanted, round, threads);
            }
          }
          search.finish();
          List<Found> records = new ArrayList<>();
          long room = TextFile.MAX_ROW_LENGTH;
          for (RecordSearch.Hit hit : search.hits()) {
            long length = hit.to() - hit.from();
            room -= length;
            if (room >= 0) {
              String text = new String(read(file, hit.from(), new byte[(int) length]), UTF_8);
              records.add(new Found(text, line.apply(hit.lines())));
            }
          }
          return records;
        });
  }

  /** All threads first rule out the blocks whose records are all wanted. */
  private void search(
      RandomAccessFile file, RecordSearch search, RecordPattern wanted, Extent round, int threads)
      throws IOException {
    List<Extent> blocks = new ArrayList<>();
    byte[] bytes = new byte[BUFFER];
    long from = round.from();
    for (Extent block : round.cut(BLOCK)) {
      long to = lineStart(file, block.to(), Math.min(round.to(), block.to() + BUFFER), bytes);
      blocks.add(new Extent(from, to));
      from = to;
    }
    List<OptionalLong> cleanLines =
        Parallel.map(
            blocks,
            threads,
            block ->
                open(
                    own ->
                        pass(own, wanted, block, 1).isBetweenRecords()
                            ? OptionalLong.of(lineEnds(own, block))
                            : OptionalLong.empty()));
    for (int i = 0; i < blocks.size() && !search.isDone(); i++) {
      Extent block = blocks.get(i);
      if (search.isBetweenRecords() && cleanLines.get(i).isPresent()) {
        search.skip(block.to() - block.from(), cleanLines.get(i).getAsLong());
      } else {
        search(file, search, block);
      }
    }
  }

  private static RecordSearch search(RandomAccessFile file, RecordSearch search, Extent extent)
      throws IOException {
    byte[] bytes = new byte[BUFFER];
    for (long at = extent.from(); at < extent.to() && !search.isDone(); at += BUFFER) {
      search.read(bytes, fill(file, at, extent.to(), bytes));
    }
    return search;
  }

  private static long lineEnds(RandomAccessFile file, Extent extent) throws IOException {
    byte[] bytes = new byte[BUFFER];
    long count = 0;
    for (Extent part : extent.cut(BUFFER)) {
      int length = fill(file, part.from(), part.to(), bytes);
      for (int i = 0; i < length; i++) {
        count += bytes[i] == '\n' ? 1 : 0;
      }
    }
    return count;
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
