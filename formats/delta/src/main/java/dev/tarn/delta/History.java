package dev.tarn.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads what each commit says about itself. */
final class History {
  private History() {}

  /** Oldest first, with times that always rise, so that a time names one version. */
  static List<TimelineEntry> read(DeltaLog log) throws IOException {
    List<LogFolder.Entry> commits =
        log.folder().entries().filter(LogFolder.Entry::isCommit).toList();
    if (commits.isEmpty()) {
      return List.of();
    }
    long earliest = log.earliestVersion();
    List<TimelineEntry> entries = new ArrayList<>();
    long time = Long.MIN_VALUE;
    for (LogFolder.Entry commit : commits) {
      Path file = commit.location().toPath();
      try {
        JsonNode info = commitInfo(file);
        // The file's own time comes last, since copying a table changes it.
        JsonNode stated =
            info.path(info.hasNonNull("inCommitTimestamp") ? "inCommitTimestamp" : "timestamp");
        time =
            Math.max(
                time + 1,
                stated.isIntegralNumber()
                    ? stated.asLong()
                    : Files.getLastModifiedTime(file).toMillis());
        entries.add(
            new TimelineEntry(
                Version.of(commit.version()),
                Instant.ofEpochMilli(time),
                info.path("operation").asText("UNKNOWN"),
                TimelineEntry.State.COMPLETED,
                commit.version() >= earliest));
      } catch (NoSuchFileException e) {
        // It expired since the listing.
      }
    }
    return entries;
  }

  /** Stops at that action, which most writers put first. */
  private static JsonNode commitInfo(Path commit) throws IOException {
    try (Stream<String> lines = Files.lines(commit)) {
      return lines
          .filter(line -> line.contains("\"commitInfo\""))
          .map(line -> Json.parse(line).path("commitInfo"))
          .filter(JsonNode::isObject)
          .findFirst()
          .orElse(MissingNode.getInstance());
    }
  }
}
