package dev.tarn.hudi;

import static java.util.stream.Collectors.toSet;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.Expiry;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A clean that keeps every version from some commit on. */
final class HudiExpiry implements Expiry {
  private final HudiSnapshot current;
  private final TableFolder table;
  private final List<StoredFile> expired = new ArrayList<>();
  private final Set<Location> kept = new HashSet<>();
  private final Set<String> pending;
  private final Optional<Event> oldestKept;

  HudiExpiry(HudiSnapshot current, Instant keepSince) throws IOException {
    this.current = current;
    this.table = current.table();
    Timeline timeline = Timeline.read(table, current.config()).withArchive();
    if (timeline.events().stream().anyMatch(event -> event.action().equals(Event.SAVEPOINT))) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          table.root()
              + " has savepoints, which Tarn does not clean around. Delete them, or clean with the engine that made them.");
    }
    this.pending = timeline.pending().stream().map(Event::time).collect(toSet());
    List<Event> intact = Cleaning.intactCommits(timeline);
    // The version that was current at that time is the last one completed before it.
    this.oldestKept =
        intact.stream()
            .filter(commit -> timeline.timeOf(commit).isBefore(keepSince))
            .reduce((earlier, later) -> later)
            .filter(commit -> !commit.equals(intact.get(0)));
    List<StoredFile> files;
    try (MetadataReader reader = new MetadataReader(current)) {
      files = reader.files();
    }
    Cut cut = new Cut(timeline, oldestKept);
    Set<StoredFile> live =
        cut.slices(files, current.config().storesCompletionTimes()).stream()
            .flatMap(Slice::files)
            .collect(toSet());
    for (StoredFile file : files) {
      if (oldestKept.isPresent() && cut.includes(file.name().instant()) && !live.contains(file)) {
        expired.add(file);
      } else {
        kept.add(file.in(table));
      }
    }
  }

  @Override
  public List<Location> expiredFiles() {
    return expired.stream().map(file -> file.in(table)).toList();
  }

  @Override
  public boolean needs(Location file) {
    String path = table.relative(file);
    String name = file.name();
    if (path.startsWith(TableFolder.META + "/")
        || path.startsWith(".tarn/")
        || name.startsWith(TableFolder.PARTITION_MARK)) {
      return true;
    }
    if (name.matches("\\..+\\.crc")) {
      return needs(file.resolve("../" + name.substring(1, name.length() - ".crc".length())));
    }
    String newest = current.cut().timeline().newestTime();
    return kept.contains(file)
        || FileName.parse(name)
            .map(FileName::instant)
            .filter(time -> pending.contains(time) || time.compareTo(newest) > 0)
            .isPresent();
  }

  @Override
  public CommitOutcome commit() {
    return table.writing(
        () -> {
          try (WriteLock lock = WriteLock.acquire(table)) {
            if (!current.isNewest(lock.config(), lock.timeline())) {
              return new CommitOutcome.LostRace(false);
            }
            return oldestKept.isEmpty()
                ? new CommitOutcome.Landed(current.version())
                : clean(lock, oldestKept.get());
          }
        });
  }

  private CommitOutcome clean(WriteLock lock, Event oldest) throws IOException {
    // A write that began before the oldest kept version and ended after it is not cleaned up to.
    Event retained =
        Stream.concat(
                Stream.of(oldest),
                lock.timeline().events().stream()
                    .filter(
                        event ->
                            event.isWrite()
                                && (!event.isCompleted()
                                    || Event.BY_COMPLETION.compare(event, oldest) > 0)))
            .min(Comparator.comparing(Event::time))
            .orElseThrow();
    byte[] plan =
        Cleaning.plan(table, expired, oldest, retained, current.cut().last().orElseThrow());
    try (Claim claim = lock.start(Event.CLEAN, plan)) {
      CommitOutcome outcome = Cleaning.finish(lock, claim, lock.pending(claim).orElseThrow());
      Upkeep.runIfDue(lock);
      return outcome;
    }
  }
}
