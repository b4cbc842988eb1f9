package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Listener;
import dev.tarn.core.TarnException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** The three standard streams: results on one, and progress and messages on the other. */
final class Terminal implements Listener {
  private static final int BAR_WIDTH = 30;
  private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(700);

  private final InputStream in;
  private final OutputStream bytes;
  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean showsProgress;
  private final long start = System.nanoTime();
  private String bar = "";

  /** Whoever read the results has stopped, as {@code head} does. */
  static final class ReaderGone extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  Terminal(InputStream in, OutputStream out, OutputStream err, boolean showsProgress) {
    this.in = in;
    this.bytes = new Results(out);
    this.out = new PrintWriter(bytes, false, UTF_8);
    this.err = new PrintWriter(err, true, UTF_8);
    this.showsProgress = showsProgress;
  }

  /** Java cannot tell whether stderr alone is a terminal, so the launcher says. */
  static Terminal system() {
    return new Terminal(
        System.in,
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        Boolean.getBoolean("tarn.terminal"));
  }

  /** Reports failed writes, which a PrintWriter would swallow. */
  private final class Results extends OutputStream {
    private final OutputStream target;

    Results(OutputStream target) {
      this.target = target;
    }

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] data, int offset, int length) {
      clearBar();
      try {
        target.write(data, offset, length);
      } catch (IOException e) {
        throw String.valueOf(e.getMessage()).contains("Broken pipe")
            ? new ReaderGone()
            : TarnException.wrap(ErrorCode.STORAGE_FAILED, "writing the result", e);
      }
    }
  }

  /** Whether someone sees a question, and types the answer. The launcher says if input is piped. */
  boolean isInteractive() {
    return showsProgress && !Boolean.getBoolean("tarn.piped");
  }

  InputStream in() {
    return in;
  }

  OutputStream bytes() {
    return bytes;
  }

  PrintWriter out() {
    return out;
  }

  PrintWriter err() {
    return err;
  }

  /** Prints a line of the result. */
  void say(String line) {
    out.println(Words.printable(line));
  }

  @Override
  public synchronized void progress(String step, double fraction) {
    if (showsProgress && System.nanoTime() - start > QUIET_NANOS) {
      int filled = (int) (fraction * BAR_WIDTH);
      String next =
          String.format(
              Locale.ROOT,
              "%-14s [%s%s] %3d%%",
              Words.printable(step),
              "#".repeat(filled),
              "-".repeat(BAR_WIDTH - filled),
              (int) (fraction * 100));
      if (!next.equals(bar)) {
        bar = next;
        err.append("\r\033[K").append(bar).flush();
      }
    }
  }

  @Override
  public synchronized void notice(String message) {
    clearBar();
    message.lines().map(Words::printable).forEach(err::println);
  }

  private synchronized void clearBar() {
    if (!bar.isEmpty()) {
      bar = "";
      err.append("\r\033[K").flush();
    }
  }

  void finish() {
    clearBar();
    err.flush();
  }
}
