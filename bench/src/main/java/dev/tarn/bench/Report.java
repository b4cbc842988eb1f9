package dev.tarn.bench;

import static java.util.stream.Collectors.joining;

import dev.tarn.bench.Processes.Cost;
import dev.tarn.bench.Trial.Side;
import dev.tarn.core.ByteSize;
import dev.tarn.schema.Names;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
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
  private final List<Run> tarn = new ArrayList<>();
  private final Map<Trial.Id, Side> spark = new HashMap<>();
  private final Map<Trial.Id, Integer> filesBefore = new HashMap<>();
  private final List<String> failures = new ArrayList<>();

  private record Run(Trial.Id id, Via via, Side side) {}

  Report(PrintStream out) {
    this.out = out;
  }

  void tarn(Trial.Id id, Via via, int before, Side side) {
    tarn.add(new Run(id, via, side));
    filesBefore.put(id, before);
    out.println(
        line(id, "Tarn, " + Names.fold(via.name()) + ",", side) + ", peak memory " + peak(side));
  }

  void spark(Trial.Id id, Side side) {
    spark.put(id, side);
    out.println(line(id, "Spark", side));
  }

  void readBack(Trial.Id id, Cost ofTarn, Cost ofSpark) {
    out.println(
        "%s: Spark reads Tarn's table in %s s, and its own in %s s"
            .formatted(id.label(" "), decimal(ofTarn.seconds()), decimal(ofSpark.seconds())));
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
        "Rows",
        "Case",
        "Format",
        "Via",
        "Tarn s",
        "Spark s",
        "Ratio",
        "Target",
        "Files before",
        "Files after Tarn",
        "Files after Spark",
        "Tarn peak memory");
    for (Run run : tarn.stream().sorted(Comparator.comparingDouble(this::ratio)).toList()) {
      Trial.Id id = run.id();
      row(
          id.label(" | "),
          Names.fold(run.via().name()),
          seconds(run.side()),
          ofSpark(id, Report::seconds),
          ofSpark(id, peer -> decimal(ratio(run))),
          target(id),
          String.valueOf(filesBefore.get(id)),
          output(run.side()),
          ofSpark(id, Report::output),
          peak(run.side()));
    }
    List<Run> zorders =
        tarn.stream()
            .filter(run -> run.id().kind() == Case.ZORDER && run.via() == Via.CLI)
            .toList();
    if (!zorders.isEmpty()) {
      header(
          "Data",
          "Rows",
          "Case",
          "Format",
          "Writer",
          "Files",
          "Rows that an equality filter opens",
          "N^(-1/3)");
      for (Run run : zorders) {
        pruning(run.id(), "Tarn", run.side());
        pruning(run.id(), "Spark", spark.get(run.id()));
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

  /** Infinite where Spark has not run, which puts those rows last. */
  private double ratio(Run run) {
    Side peer = spark.get(run.id());
    return peer == null
        ? Double.POSITIVE_INFINITY
        : peer.cost().seconds() / run.side().cost().seconds();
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
