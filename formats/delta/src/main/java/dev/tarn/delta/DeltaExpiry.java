package dev.tarn.delta;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry;
import dev.tarn.delta.Action.Kind;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.Expiry;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Forgets old versions by a checkpoint at the oldest kept one and deleting the log before it. */
final class DeltaExpiry implements Expiry {
  private static final List<Kind> FILE_KINDS = List.of(Kind.ADD, Kind.REMOVE, Kind.CHANGE_DATA);

  private final DeltaSnapshot base;
  private final DeltaLog log;
  private final DeltaSnapshot oldestKept;
  private final Set<Location> needed = new HashSet<>();
  private final Set<Location> expiredData = new LinkedHashSet<>();
  private final Set<Location> expiredLog = new LinkedHashSet<>();

  DeltaExpiry(DeltaSnapshot base, Instant keepSince) throws IOException {
    this.base = base;
    this.log = base.log();
    long earliest = log.earliestVersion();
    long first = firstKept(keepSince, earliest);
    this.oldestKept = first == base.number() ? base : DeltaSnapshot.read(log, Optional.of(first));
    LogSegment segment = oldestKept.segment().orElseThrow();
    // A change feed without change files reads the rows of a commit's removed files.
    boolean feed = Settings.isOn(oldestKept.state().properties(), Settings.CHANGE_DATA_FEED);
    for (Action action : log.replay(segment, List.of(Kind.ADD, Kind.REMOVE))) {
      (action.kind() == Kind.ADD ? needed : expiredData).addAll(files(action));
    }
    log.read(
        commits(version -> version >= first),
        FILE_KINDS,
        action ->
            (action.kind() != Kind.REMOVE || feed ? needed : expiredData).addAll(files(action)));
    log.read(
        commits(version -> version < first),
        FILE_KINDS,
        action -> expiredData.addAll(files(action)));
    keepAliases();
    expiredData.removeIf(file -> !isInTable(file) || needs(file) || !log.storage().exists(file));
    if (first > earliest) {
      log.folder()
          .entries()
          .filter(entry -> entry.version() < first)
          .forEach(entry -> expiredLog.add(entry.location()));
    }
  }

  /** The version that was current at the time, or else the earliest. */
  private long firstKept(Instant keepSince, long earliest) throws IOException {
    long first = earliest;
    for (TimelineEntry entry : History.read(log)) {
      long version = Long.parseLong(entry.id().id());
      if (entry.commit() && entry.time().isBefore(keepSince) && version <= base.number()) {
        first = version;
      }
    }
    // The history before a dropped feature may only go all at once.
    String protectedBefore =
        base.state()
            .properties()
            .getOrDefault("delta.requireCheckpointProtectionBeforeVersion", "0");
    return first < Long.parseLong(protectedBefore) ? earliest : first;
  }

  private List<FileStatus> commits(Predicate<Long> versions) {
    return log.folder()
        .entries()
        .filter(entry -> entry.isCommit() && versions.test(entry.version()))
        .map(entry -> FileStatus.of(entry.location().path(), 0, 0))
        .toList();
  }

  private List<Location> files(Action action) {
    return FileKey.of(log.table(), action).localFiles(log.table());
  }

  /** An absolute path in the log may reach the table's own folder through a link. */
  private void keepAliases() throws IOException {
    Path root = log.table().toPath().toRealPath();
    for (Location file : List.copyOf(needed)) {
      if (!isInTable(file) && log.storage().exists(file)) {
        needed.add(log.table().resolve(root.relativize(file.toPath().toRealPath()).toString()));
      }
    }
  }

  /** A shallow clone lists files that belong to another table. */
  private boolean isInTable(Location file) {
    return file.toPath().startsWith(log.table().toPath());
  }

  @Override
  public List<Location> expiredFiles() {
    return Stream.concat(expiredData.stream(), expiredLog.stream()).toList();
  }

  @Override
  public boolean needs(Location file) {
    if (file.name().startsWith(".tarn-") && file.name().endsWith(".tmp")) {
      return false;
    }
    return needed.contains(file) || (isHidden(file) && !expiredLog.contains(file));
  }

  /** As in Spark, names that start with a dot or underscore are bookkeeping, such as the log. */
  private boolean isHidden(Location file) {
    for (Path part : log.table().toPath().relativize(file.toPath())) {
      String name = part.toString();
      if ((name.startsWith(".") || name.startsWith("_"))
          && !name.contains("=")
          && !name.equals("_change_data")) {
        return true;
      }
    }
    return false;
  }

  @Override
  public CommitOutcome commit() {
    try {
      if (!base.isNewest()) {
        return new CommitOutcome.LostRace(false);
      }
      if (!expiredLog.isEmpty()) {
        Checkpoints.write(log, oldestKept.segment().orElseThrow(), oldestKept.state());
        // Oldest first, so that an interruption leaves no gap.
        expiredLog.forEach(log.storage()::delete);
      }
      return new CommitOutcome.Landed(base.version());
    } catch (IOException | RuntimeException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "expiring versions of " + log.table(), e);
    }
  }
}
