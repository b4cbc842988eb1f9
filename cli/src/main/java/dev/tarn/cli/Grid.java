package dev.tarn.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Prints rows in aligned columns. The first rows set the widths, so any number can stream. */
final class Grid {
  private static final int MEASURED_ROWS = 1_000;
  private static final int MAX_PADDED_WIDTH = 60;

  private final Terminal terminal;
  private final int[] widths;
  private final boolean[] numeric;
  private final List<List<String>> held = new ArrayList<>();
  private boolean streaming;

  Grid(Terminal terminal, List<String> header) {
    this.terminal = terminal;
    widths = new int[header.size()];
    numeric = new boolean[header.size()];
    add(header);
  }

  void add(List<? extends @Nullable Object> values) {
    List<String> cells =
        values.stream()
            .map(value -> value == null ? "NULL" : Words.printable(Json.plain(value)))
            .toList();
    if (streaming) {
      print(cells);
      return;
    }
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(MAX_PADDED_WIDTH, width(cells.get(i))));
      numeric[i] |= values.get(i) instanceof Number;
    }
    held.add(cells);
    if (held.size() > MEASURED_ROWS) {
      finish();
    }
  }

  void finish() {
    if (!streaming) {
      streaming = true;
      held.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
      held.forEach(this::print);
      held.clear();
    }
  }

  private void print(List<String> cells) {
    StringJoiner line = new StringJoiner("  ");
    for (int i = 0; i < widths.length; i++) {
      String padding = " ".repeat(Math.max(0, widths[i] - width(cells.get(i))));
      line.add(
          numeric[i]
              ? padding + cells.get(i)
              : cells.get(i) + (i == widths.length - 1 ? "" : padding));
    }
    terminal.out().println(line);
  }

  private static int width(String cell) {
    return cell.codePointCount(0, cell.length());
  }
}
