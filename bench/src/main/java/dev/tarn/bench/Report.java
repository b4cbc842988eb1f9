package dev.tarn.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tarn.bench.Trial.Side;
import dev.tarn.core.ByteSize;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints each result as it arrives, and all of them as Markdown at the end. */
final class Report {
  private static final String NONE = "-";

  private final PrintStream out;
  private final Map<Trial.Id, Side> tarn = new LinkedHashMap<>();
  private final Map<Trial.Id, Side> spark = new HashMap<>();
  private final Map<Trial.Id, Integer> filesBefore = new HashMap<>();
  private final List<String> failures = new ArrayList<>();

  Report(PrintStream out) {
    this.out = out;
  }

  void tarn(Trial.Id id, int before, Side side) {
    tarn.put(id, side);
    filesBefore.put(id, before);
    out.println(line(id, "Tarn", side) + ", peak memory " + peak(side));
  }

  void spark(Trial.Id id, Side side) {
    spark.put(id, side);
    out.println(line(id, "Spark", side) + ", ratio " + ratio(id) + " (target " + target(id) + ")");
  }

  void failure(Trial.Id id, Exception cause) {
    String failure = id.label(" ") + ": FAILED: " + cause;
    failures.add(failure);
    out.println(failure);
  }

  boolean hasFailures() {
    return !failures.isEmpty();
  }

  void printTables() {
    header(
        "Data",
        "Case",
        "Format",
        "Tarn s",
        "Spark s",
        "Ratio",
        "Target",
        "Files before",
        "Files after Tarn",
        "Files after Spark",
        "Tarn peak memory");
    tarn.forEach(
        (id, side) ->
            row(
                id.label(" | "),
                seconds(side),
                ofSpark(id, Report::seconds),
                ratio(id),
                target(id),
                String.valueOf(filesBefore.get(id)),
                output(side),
                ofSpark(id, Report::output),
                peak(side)));
    List<Trial.Id> zorders = tarn.keySet().stream().filter(id -> id.kind() == Case.ZORDER).toList();
    if (!zorders.isEmpty()) {
      header(
          "Data",
          "Case",
          "Format",
          "Writer",
          "Files",
          "Rows that an equality filter opens",
          "N^(-1/3)");
      for (Trial.Id id : zorders) {
        pruning(id, "Tarn", tarn.get(id));
        pruning(id, "Spark", spark.get(id));
      }
    }
    out.println();
    failures.forEach(failure -> out.println("- " + failure));
  }

  private void pruning(Trial.Id id, String writer, @Nullable Side side) {
    if (side != null) {
      row(
          id.label(" | "),
          writer,
          String.valueOf(side.files()),
          opened(side),
          percent(1 / Math.cbrt(side.files())));
    }
  }

  private String line(Trial.Id id, String writer, Side side) {
    return "%s: %s %s s, from %d files to %s%s"
        .formatted(
            id.label(" "),
            writer,
            seconds(side),
            filesBefore.get(id),
            output(side),
            side.opened().isEmpty() ? "" : ", opens " + opened(side));
  }

  private String ratio(Trial.Id id) {
    return ofSpark(
        id, side -> decimal(side.cost().seconds() / requireNonNull(tarn.get(id)).cost().seconds()));
  }

  private String ofSpark(Trial.Id id, Function<Side, String> cell) {
    return Optional.ofNullable(spark.get(id)).map(cell).orElse(NONE);
  }

  private static String target(Trial.Id id) {
    return id.kind() == Case.MEMORY ? "under 2 GB" : String.valueOf(id.kind().target(id.format()));
  }

  private static String seconds(Side side) {
    return decimal(side.cost().seconds());
  }

  private static String output(Side side) {
    return side.files() + " (" + new ByteSize(side.bytes()) + ")";
  }

  private static String peak(Side side) {
    return side.cost().peakBytes() == 0 ? NONE : new ByteSize(side.cost().peakBytes()).toString();
  }

  private static String opened(Side side) {
    return side.opened().entrySet().stream()
        .map(column -> column.getKey() + " " + percent(column.getValue()))
        .collect(joining(", "));
  }

  private static String percent(double share) {
    return decimal(100 * share) + "%";
  }

  private static String decimal(double value) {
    return String.format(Locale.ROOT, "%.1f", value);
  }

  private void header(String... titles) {
    out.println();
    row(titles);
    out.println("|---".repeat(titles.length) + "|");
  }

  private void row(String... cells) {
    out.println("| " + String.join(" | ", cells) + " |");
  }
}
