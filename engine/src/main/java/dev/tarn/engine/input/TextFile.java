package dev.tarn.engine.input;

import static java.util.Objects.requireNonNull;

import dev.tarn.core.TarnException;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;

/** A CSV or JSON Lines file, which can be read any number of times. */
abstract class TextFile {
  /** The most characters that one row may have. */
  static final int MAX_ROW_LENGTH = 16_000_000;

  private static final int ROWS_PER_REPORT = 1 << 15;
  private static final char UNDECODABLE = '\uFFFF';

  /** Takes rows. */
  interface Rows {
    /** Returns whether it wants another. */
    boolean accept(Node.Fields row, Place place);
  }

  final Reading reading;
  final InputFile file;

  TextFile(Reading reading, InputFile file) {
    this.reading = reading;
    this.file = file;
  }

  /** The columns that every row has; empty if rows name their own. */
  abstract Optional<List<String>> columns();

  abstract void parse(BufferedReader text, Rows rows) throws IOException;

  /** Reads the rows, and now and then reports how many bytes of the stored file are done. */
  final void read(Rows rows, LongConsumer progress) {
    long[] count = {0};
    try (FileInputStream stored = new FileInputStream(file.path().toFile());
        BufferedReader text =
            decode(
                InputFile.unpack(stored, file.gzipped()),
                reading.options().encoding().newDecoder())) {
      parse(
          text,
          (row, place) -> {
            if (count[0]++ % ROWS_PER_REPORT == 0) {
              progress.accept(position(stored));
            }
            return rows.accept(row, place);
          });
    } catch (IOException e) {
      throw unreadable(e);
    } catch (UncheckedIOException e) {
      throw unreadable(requireNonNull(e.getCause()));
    }
  }

  private static long position(FileInputStream stored) {
    try {
      return stored.getChannel().position();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Opens the file after its byte-order mark. */
  final BufferedReader open(CharsetDecoder decoder) throws IOException {
    return decode(file.open(), decoder);
  }

  private static BufferedReader decode(InputStream content, CharsetDecoder decoder)
      throws IOException {
    BufferedReader text = new BufferedReader(new InputStreamReader(content, decoder));
    try {
      text.mark(1);
      if (text.read() != '\uFEFF') {
        text.reset();
      }
      return text;
    } catch (IOException e) {
      text.close();
      throw e;
    }
  }

  final TarnException unreadable(IOException failure) {
    if (!(failure instanceof CharacterCodingException)) {
      return InputFile.unreadable(file.name(), failure);
    }
    CharsetDecoder marking =
        reading
            .options()
            .encoding()
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith(String.valueOf(UNDECODABLE));
    long line = 1;
    try (BufferedReader text = open(marking)) {
      int previous = 0;
      for (int c = text.read(); c >= 0 && c != UNDECODABLE; c = text.read()) {
        line += c == '\r' || (c == '\n' && previous != '\r') ? 1 : 0;
        previous = c;
      }
    } catch (IOException e) {
      return InputFile.unreadable(file.name(), e);
    }
    return wrongEncoding(line);
  }

  final TarnException wrongEncoding(long line) {
    return at(line)
        .invalid(
            "the text is not "
                + reading.options().encoding()
                + ". Name its encoding with --encoding, such as windows-1252 or utf-16.");
  }

  final Place at(long line) {
    return Place.line(file.name(), line);
  }

  static TarnException tooLong(Place place) {
    return place.pastLimit(
        "the row is longer than "
            + MAX_ROW_LENGTH
            + " characters. Look for a quote that is never closed, or load such values from Parquet.");
  }
}
