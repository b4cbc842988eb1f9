package dev.tarn.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry.State;
import dev.tarn.format.DataFile;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Another engine's pending write that may change files which Tarn is about to replace. Were both to
 * land, one change would be lost.
 *
 * @param file one that it names; empty while it has not said what it will change
 */
record Rival(Event event, Optional<Location> file) {
  /** Longer than any two time zones lie apart, as an instant's zone is not stored. */
  private static final Duration ABANDONED = Duration.ofHours(27);

  private static final Duration POLL = Duration.ofMillis(40);

  /**
   * One that names a file if there is such, and otherwise any.
   *
   * @param warned whether a write began after Tarn had shown that it is about to replace the files
   */
  static Optional<Rival> find(WriteLock lock, List<DataFile> files, Predicate<Event> warned)
      throws IOException {
    Timeline timeline = lock.timeline();
    List<String> tarns = files.isEmpty() ? List.of() : Claim.list(lock.table());
    Optional<Rival> silent = Optional.empty();
    for (Event event : timeline.pending()) {
      if (files.isEmpty() || !event.isWrite() || tarns.contains(event.time())) {
        continue;
      }
      String plan = timeline.plan(event);
      String said = plan + markers(lock.table(), event);
      Rival rival =
          new Rival(
              event,
              files.stream()
                  .map(DataFile::location)
                  .filter(file -> said.contains(FileName.of(file).group()))
                  .findFirst());
      if (rival.file.isPresent()) {
        return Optional.of(rival);
      }
      if (!warned.test(event)
          && !rival.isAbandoned(timeline)
          && rival.mayChange(lock, plan, files)) {
        silent = Optional.of(rival);
      }
    }
    return silent;
  }

  /**
   * A write names the groups that it updates when it goes inflight. Those that it overwrites, and
   * the small files that it fills up with new rows, it names only when it completes.
   */
  private boolean mayChange(WriteLock lock, String plan, List<DataFile> files) throws IOException {
    TableFolder table = lock.table();
    if (event.action().equals(Event.REPLACE_COMMIT)) {
      return !plan.contains("CLUSTER");
    } else if (event.state() == State.REQUESTED) {
      return plan.isEmpty();
    } else if (lock.config().is("hoodie.parquet.small.file.limit", "0") && checksForItself(table)) {
      return false;
    }
    Set<String> partitions =
        files.stream().map(file -> table.partitionOf(file.location())).collect(toSet());
    return CommitBody.parse(table.read(lock.timeline().locate(event)).orElse(new byte[0]))
        .written()
        .stream()
        .anyMatch(work -> work.inserts() > 0 && partitions.contains(work.partition()));
  }

  /** Flink's writes name no groups on the timeline, but mark each file before they write it. */
  private static String markers(TableFolder table, Event event) throws IOException {
    StringBuilder names = new StringBuilder();
    for (Storage.Entry marker : table.storage().walk(table.meta(".temp/" + event.time()))) {
      names.append(marker.location().name());
      if (marker.bytes() > 0) {
        table.read(marker.location()).ifPresent(list -> names.append(new String(list, UTF_8)));
      }
    }
    return names.toString();
  }

  private boolean isAbandoned(Timeline timeline) {
    return timeline.timeOf(event).plus(ABANDONED).isBefore(Instant.now());
  }

  /** Whether it is no plan that waits for a later run, and not long dead. */
  boolean isUnderWay(Timeline timeline) {
    return !isAbandoned(timeline) && (file.isEmpty() || event.state() == State.INFLIGHT);
  }

  /** A writer with a heartbeat expects others, and checks for their changes before it commits. */
  boolean checksForItself(TableFolder table) {
    return file.isEmpty() && Heartbeat.isKept(table, event.time());
  }

  /** Waits until the write has left its present state, or until a time. */
  void await(TableFolder table, TableConfig config, Instant deadline) throws InterruptedException {
    while (Instant.now().isBefore(deadline)
        && Timeline.glance(table, config).pending().contains(event)) {
      Thread.sleep(POLL.toMillis());
    }
  }

  TarnException refusal(TableFolder table) {
    return new TarnException(
        ErrorCode.CONFLICT,
        "another engine's "
            + event.action()
            + " at "
            + event.time()
            + " is pending on "
            + file.orElse(table.root())
            + ". Nothing was changed. Let it finish, or roll it back with that engine, then try again.");
  }
}
