package dev.tarn.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.core.Location;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.storage.Storage;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads what each commit says about itself. */
final class History {
  private History() {}

  /** Oldest first, with times that always rise, so that a time names one version. */
  static List<TimelineEntry> read(DeltaLog log) {
    List<Storage.Entry> listing = log.folder().listing();
    List<LogFolder.Entry> commits =
        LogFolder.versioned(listing).filter(LogFolder.Entry::isCommit).toList();
    if (commits.isEmpty()) {
      return List.of();
    }
    long earliest = log.earliestVersion(listing);
    List<TimelineEntry> entries = new ArrayList<>();
    Instant time = Instant.MIN;
    for (Optional<TimelineEntry> found :
        log.readEach(commits, commit -> entry(log, commit, earliest))) {
      if (found.isPresent()) {
        TimelineEntry entry = found.get();
        time = entry.time().isAfter(time) ? entry.time() : time.plusMillis(1);
        entries.add(
            new TimelineEntry(entry.id(), time, entry.action(), entry.state(), entry.commit()));
      }
    }
    return entries;
  }

  /** The time that readers of in-commit timestamps take for a version, in milliseconds. */
  static long timeOf(DeltaLog log, long version) throws IOException {
    Location file = log.folder().commit(version);
    JsonNode stated = commitInfo(log, file).path("inCommitTimestamp");
    return stated.isIntegralNumber()
        ? stated.asLong()
        : log.storage().stat(file).map(found -> found.modified().toEpochMilli()).orElse(0L);
  }

  /** Empty when the commit has expired since the listing. */
  private static Optional<TimelineEntry> entry(DeltaLog log, LogFolder.Entry commit, long earliest)
      throws IOException {
    try {
      JsonNode info = commitInfo(log, commit.location());
      // The file's own time comes last, since copying a table changes it.
      JsonNode stated =
          info.path(info.hasNonNull("inCommitTimestamp") ? "inCommitTimestamp" : "timestamp");
      return Optional.of(
          new TimelineEntry(
              Version.of(commit.version()),
              Instant.ofEpochMilli(
                  stated.isIntegralNumber()
                      ? stated.asLong()
                      : commit.file().modified().toEpochMilli()),
              info.path("operation").asText("UNKNOWN"),
              TimelineEntry.State.COMPLETED,
              commit.version() >= earliest));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  /** Stops at that action, which most writers put first. */
  private static JsonNode commitInfo(DeltaLog log, Location commit) throws IOException {
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(log.storage().stream(commit), UTF_8), 1024)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.contains("\"commitInfo\"")
            && Json.parse(line).path("commitInfo") instanceof ObjectNode info) {
          return info;
        }
      }
      return MissingNode.getInstance();
    }
  }
}
