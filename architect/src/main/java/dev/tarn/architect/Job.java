package dev.tarn.architect;

import dev.tarn.core.Durations;
import dev.tarn.core.TarnException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How the job runs: a design's {@code runtime}. */
record Job(
    Optional<Duration> checkpointInterval,
    Optional<String> checkpointLocation,
    Optional<Long> parallelism) {
  static final List<String> FIELDS =
      List.of(
          "checkpoint_interval",
          "checkpoint_location",
          "parallelism",
          "flink_version",
          "hudi_version");
  static final String DURATION_EXAMPLES =
      "a whole number with its unit, such as 500ms, 60s, 5m or 1h";

  private static final String INTERVAL = "checkpoint_interval";
  private static final Duration FLINK_MINIMUM = Duration.ofMillis(10);
  private static final Duration SMALL_FILES = Duration.ofMinutes(1);
  private static final Pattern MILLIS =
      Pattern.compile("(?i)(\\d{1,12}) ?(ms|millis|milliseconds?)");

  static Job read(Section at, Addresses addresses) {
    at.allowing(FIELDS);
    version(at, "flink_version", "1\\.20(\\.(\\d+|x))?", Manifest.FLINK);
    version(at, "hudi_version", Pattern.quote(Manifest.HUDI), Manifest.HUDI);
    return new Job(
        interval(at),
        at.has("checkpoint_location")
            ? addresses.path(at, "checkpoint_location", "a folder for checkpoints")
            : Optional.empty(),
        at.count("parallelism", 32_768));
  }

  private static void version(Section at, String name, String pattern, String pinned) {
    if (at.text(name).filter(text -> !text.matches(pattern)).isPresent()) {
      at.report(
          Code.VERSION_UNVERIFIED,
          name,
          "The SQL has been checked against " + name + " " + pinned + " only.",
          "Run that version; 'tarn check --manifest' lists them all.");
    }
  }

  private static Optional<Duration> interval(Section at) {
    String fix = "Give " + INTERVAL + ", such as 60s: rows are committed that often.";
    at.require(INTERVAL, Code.CHECKPOINT_INTERVAL_REQUIRED, fix);
    if (at.says(INTERVAL, "off|no|none|false|never|disabled")) {
      at.report(
          Code.CHECKPOINTING_REQUIRED,
          INTERVAL,
          "Without checkpoints a streaming sink commits nothing.",
          fix);
      return Optional.empty();
    }
    Optional<Duration> interval =
        at.parsed(
            INTERVAL,
            DURATION_EXAMPLES,
            text -> text.matches("-\\d.*") ? Optional.of(Duration.ZERO) : duration(text));
    if (interval.filter(time -> time.compareTo(FLINK_MINIMUM) < 0).isPresent()) {
      at.report(
          Code.CHECKPOINT_INTERVAL_UNSUPPORTED,
          INTERVAL,
          "Flink takes no checkpoints at an interval under 10 ms, so nothing would be committed.",
          fix);
    } else if (interval.filter(time -> time.compareTo(SMALL_FILES) < 0).isPresent()) {
      at.report(
          Code.CHECKPOINT_SMALL_FILE_RISK,
          INTERVAL,
          "Each checkpoint adds files to every partition that got rows, and these come less than a minute apart.",
          "Lengthen the interval, or run 'tarn optimize' regularly.");
    }
    return interval;
  }

  static Optional<Duration> duration(String text) {
    Matcher millis = MILLIS.matcher(text);
    try {
      return Optional.of(
          millis.matches()
              ? Duration.ofMillis(Long.parseLong(millis.group(1)))
              : Durations.parse(text));
    } catch (TarnException e) {
      return Optional.empty();
    }
  }

  Map<String, String> settings() {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("execution.runtime-mode", "streaming");
    settings.put(
        "execution.checkpointing.interval", checkpointInterval.orElseThrow().toMillis() + " ms");
    checkpointLocation.ifPresent(
        folder -> settings.put("execution.checkpointing.dir", Addresses.uri(folder)));
    parallelism.ifPresent(count -> settings.put("parallelism.default", count.toString()));
    return settings;
  }
}
