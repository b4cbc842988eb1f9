package dev.tarn;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.read.TableScans;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Parallel;
import dev.tarn.engine.sql.Transfers;
import dev.tarn.engine.write.Job;
import dev.tarn.format.Change;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.Ordering;
import dev.tarn.plan.FileSizes;
import dev.tarn.storage.Storage;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Finds earlier versions of a table, and brings one back. */
final class History {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalEnd()
          .optionalStart()
          .parseLenient()
          .appendOffset("+HH", "Z")
          .parseStrict()
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(java.time.format.ResolverStyle.STRICT);

  private History() {}

  static Version resolve(Handle table, String text) {
    String trimmed = text.strip();
    if (trimmed.matches("-?\\d+")) {
      return new Version(trimmed);
    }
    try {
      return versionAt(
          table,
          OffsetDateTime.parse(
                  trimmed.replaceFirst(" +", "T").replace(" UTC", "").replace(" ", ""), TIME)
              .toInstant());
    } catch (DateTimeParseException e) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "'"
              + text
              + "' is neither a version nor a time. Give an id from 'tarn timeline', or a time such as 2026-03-01T12:00:00Z.",
          e);
    }
  }

  static Version versionAt(Handle table, Instant time) {
    List<TimelineEntry> commits =
        table.store().timeline().stream().filter(TimelineEntry::isCompletedCommit).toList();
    return commits.stream()
        .filter(entry -> !entry.time().isAfter(time))
        .reduce((earlier, later) -> later)
        .map(TimelineEntry::id)
        .orElseThrow(
            () ->
                new TarnException(
                    ErrorCode.VERSION_NOT_FOUND,
                    table.location()
                        + " keeps no version from "
                        + time
                        + (commits.isEmpty() ? "" : "; its oldest is from " + commits.get(0).time())
                        + ". See 'tarn timeline'."));
  }

  static Optional<Version> restore(Tarn tarn, Handle table, Version version) {
    return Commits.replanning(
        tarn.storage(),
        table.location(),
        () -> {
          Snapshot now = table.allowing(table.store().current(), Operation.OVERWRITE);
          Snapshot target = table.readable(table.store().at(version));
          requireFiles(tarn.storage(), target, version);
          if (now.version().equals(Optional.of(version))) {
            return now.version();
          }
          Commits commits = new Commits(tarn.storage(), table);
          if (!table.adapter().restoresByCopy()) {
            return commits.loop(
                newest -> {
                  // Again in turn, as a vacuum may have run since.
                  requireFiles(tarn.storage(), target, version);
                  return table
                      .store()
                      .restore(newest, target)
                      .orElseThrow(
                          () ->
                              new TarnException(
                                  ErrorCode.UNSUPPORTED,
                                  "the files of version "
                                      + version
                                      + " do not fit the table's present columns or partitions. Export them with 'tarn query --as-of', and load them."));
                });
          }
          return tarn.withDatabase(
              "restoring " + table.location(), database -> copy(database, commits, now, target));
        });
  }

  private static Optional<Version> copy(
      Database database, Commits commits, Snapshot now, Snapshot target) {
    Ordering ordering = now.definition().layout().ordering();
    // Read under today's columns, so that those added since are null.
    Source rows = new TableScans(database, now, target).read(target.files());
    Job job = new Job(rows, ordering, FileSizes.of(now.definition().fileSize()), Optional.empty());
    return commits
        .write(
            database,
            now,
            Operation.OVERWRITE,
            List.of(),
            writer -> {
              List<DataFile> added = writer.writeNew(job);
              return newest -> new Change(added, newest.files(), ordering, Optional.empty());
            })
        .version();
  }

  private static void requireFiles(Storage storage, Snapshot snapshot, Version version) {
    if (Parallel.map(snapshot.files(), Transfers.THREADS, file -> storage.exists(file.location()))
        .contains(false)) {
      throw new TarnException(
          ErrorCode.VERSION_NOT_FOUND,
          "some files of version "
              + version
              + " have been vacuumed. Choose a later version from 'tarn timeline'.");
    }
  }
}
