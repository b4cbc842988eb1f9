package dev.tarn.delta;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry;
import dev.tarn.delta.Action.Kind;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.Expiry;
import dev.tarn.storage.Storage;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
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
import java.util.stream.Collectors;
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
    this.oldestKept = DeltaSnapshot.read(log, Optional.of(first));
    LogSegment segment = oldestKept.segment().orElseThrow();
    // A change feed without change files reads the rows of a commit's removed files.
    boolean feed = oldestKept.state().hasChangeFeed();
    for (Action action : log.replay(segment, List.of(Kind.ADD, Kind.REMOVE))) {
      note(action, action.kind() == Kind.ADD);
    }
    log.read(
        commits(version -> version >= first),
        FILE_KINDS,
        action -> note(action, action.kind() != Kind.REMOVE || feed));
    log.read(commits(version -> version < first), FILE_KINDS, action -> note(action, false));
    keepAliases();
    Set<Location> stored =
        log.storage().walk(log.table()).stream()
            .map(Storage.Entry::location)
            .collect(Collectors.toSet());
    // A shallow clone also lists files that belong to another table.
    expiredData.removeIf(file -> !stored.contains(file) || needs(file));
    if (first > earliest) {
      log.folder()
          .entries()
          .filter(entry -> entry.version() < first)
          .forEach(entry -> expiredLog.add(entry.location()));
      expiredLog.addAll(sidecars(version -> version < first));
      expiredLog.removeAll(sidecars(version -> version >= first));
    }
  }

  /** The sidecar files of the checkpoints of some versions; several may share one. */
  private Set<Location> sidecars(Predicate<Long> versions) throws IOException {
    Set<Location> found = new LinkedHashSet<>();
    if (!log.storage().entries(log.folder().sidecars()).isEmpty()) {
      log.lines(
          logFiles(entry -> entry.isCheckpoint() && versions.test(entry.version())),
          new StructType().add("sidecar", new StructType().add("path", StringType.STRING)),
          line -> {
            if (!line.isNullAt(0)) {
              String path = line.getStruct(0).getString(0);
              found.add(log.folder().sidecars().resolve(path.substring(path.lastIndexOf('/') + 1)));
            }
          });
    }
    found.removeIf(
        file -> !file.name().endsWith(".parquet") || !log.folder().sidecars().contains(file));
    return found;
  }

  /** The version that was current at the time, or else the earliest. */
  private long firstKept(Instant keepSince, long earliest) {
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
    return logFiles(entry -> entry.isCommit() && versions.test(entry.version()));
  }

  private List<FileStatus> logFiles(Predicate<LogFolder.Entry> wanted) {
    return log.folder()
        .entries()
        .filter(wanted)
        .map(entry -> LogFileIo.status(entry.file()))
        .toList();
  }

  /** Refuses a needed file in another store: its address may be another name for this folder. */
  private void note(Action action, boolean isNeeded) {
    FileKey key = FileKey.of(log.table(), action);
    if (isNeeded || key.place().isPresent()) {
      (isNeeded ? needed : expiredData).addAll(key.files(log.table()));
    }
  }

  /** On a local disk, an absolute path in the log may reach the table's own folder by a link. */
  private void keepAliases() throws IOException {
    for (Location file : List.copyOf(needed)) {
      if (file.isLocal() && !log.table().contains(file) && log.storage().exists(file)) {
        Path root = log.table().toPath().toRealPath();
        needed.add(log.table().resolve(root.relativize(file.toPath().toRealPath()).toString()));
      }
    }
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
    for (String name : log.table().relativize(file).split("/", -1)) {
      if ((name.startsWith(".") || name.startsWith("_"))
          && !name.contains("=")
          && !name.equals(ChangeFiles.FOLDER)) {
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
