package dev.tarn.iceberg;

import static java.util.Objects.requireNonNull;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.Expiry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Expires snapshots by when they stopped being current. Iceberg's own expiry goes by when they were
 * made, and so drops the version that a table had at the cut-off.
 */
final class IcebergExpiry implements Expiry {
  private static final Pattern CHECKSUM = Pattern.compile("^\\.(.+)\\.crc$");

  private final IcebergStore store;
  private final IcebergSnapshot base;
  private final TableMetadata metadata;
  private final List<Snapshot> expired;
  // Names and not paths, as engines may have reached the folder by different links.
  private final Set<String> neededNames = new HashSet<>();
  private final Set<Location> expiredFiles = new LinkedHashSet<>();

  private final boolean sharedFolder;

  IcebergExpiry(IcebergStore store, Ledger ledger, IcebergSnapshot base, Instant keepSince) {
    this.store = store;
    this.base = base;
    this.metadata = base.metadata();
    if (!metadata.propertyAsBoolean(TableProperties.GC_ENABLED, true)) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          base.location()
              + " has gc.enabled=false, so other tables may share its files. If none does, alter it with --property gc.enabled=true.");
    }
    Set<Long> kept = keptIds(keepSince);
    Map<Boolean, List<Snapshot>> byKept =
        metadata.snapshots().stream()
            .collect(Collectors.partitioningBy(snapshot -> kept.contains(snapshot.snapshotId())));
    this.expired = requireNonNull(byKept.get(false));
    base.entry().ifPresent(entry -> neededNames.add(entry.location().name()));
    metadata.previousFiles().forEach(file -> neededNames.add(TablePaths.nameOf(file.file())));
    // A catalog gives a new table the folder of one that was renamed, and both then live there.
    this.sharedFolder = ledger.folder().holdsOtherTable(metadata.uuid(), neededNames);
    Set<String> manifestsRead = new HashSet<>();
    visitFiles(
        requireNonNull(byKept.get(true)),
        manifestsRead,
        path -> neededNames.add(TablePaths.nameOf(path)));
    visitFiles(
        expired,
        manifestsRead,
        path ->
            base.paths()
                .inside(path)
                .filter(file -> !neededNames.contains(file.name()))
                .ifPresent(expiredFiles::add));
    base.entry()
        .filter(entry -> !sharedFolder)
        .map(entry -> ledger.unlogged(metadata, entry, keepSince))
        .ifPresent(expiredFiles::addAll);
  }

  private Set<Long> keptIds(Instant keepSince) {
    Set<Long> kept = new HashSet<>();
    List<HistoryEntry> log = metadata.snapshotLog();
    for (int i = 1; i < log.size(); i++) {
      if (isSince(log.get(i).timestampMillis(), keepSince)) {
        kept.add(log.get(i - 1).snapshotId());
      }
    }
    for (Snapshot snapshot : metadata.snapshots()) {
      if (isSince(snapshot.timestampMillis(), keepSince)) {
        kept.add(snapshot.snapshotId());
      }
    }
    for (SnapshotRef ref : metadata.refs().values()) {
      kept.add(ref.snapshotId());
      if (ref.isBranch()) {
        keepHistory(ref, keepSince, kept);
      }
    }
    return kept;
  }

  /** Keeps what a branch pointed to since a time, and what its own retention settings ask for. */
  private void keepHistory(SnapshotRef branch, Instant keepSince, Set<Long> kept) {
    int atLeast =
        Objects.requireNonNullElse(
            branch.minSnapshotsToKeep(),
            metadata.propertyAsInt(TableProperties.MIN_SNAPSHOTS_TO_KEEP, 1));
    Long maxAge = branch.maxSnapshotAgeMs();
    int count = 0;
    for (Snapshot snapshot : SnapshotUtil.ancestorsOf(branch.snapshotId(), metadata::snapshot)) {
      kept.add(snapshot.snapshotId());
      long made = snapshot.timestampMillis();
      boolean young = maxAge != null && System.currentTimeMillis() - made <= maxAge;
      if (++count >= atLeast && !young && !isSince(made, keepSince)) {
        return;
      }
    }
  }

  private static boolean isSince(long millis, Instant time) {
    return !Instant.ofEpochMilli(millis).isBefore(time);
  }

  private void visitFiles(
      List<Snapshot> snapshots, Set<String> manifestsRead, Consumer<String> visit) {
    FileIO io = base.draft().io();
    Set<Long> ids = new HashSet<>();
    for (Snapshot snapshot : snapshots) {
      ids.add(snapshot.snapshotId());
      Optional.ofNullable(snapshot.manifestListLocation()).ifPresent(visit);
      for (ManifestFile manifest : snapshot.allManifests(io)) {
        if (manifestsRead.add(manifest.path())) {
          visit.accept(manifest.path());
          visitEntries(manifest, io, visit);
        }
      }
    }
    metadata.statisticsFiles().stream()
        .filter(file -> ids.contains(file.snapshotId()))
        .forEach(file -> visit.accept(file.path()));
    metadata.partitionStatisticsFiles().stream()
        .filter(file -> ids.contains(file.snapshotId()))
        .forEach(file -> visit.accept(file.path()));
  }

  private void visitEntries(ManifestFile manifest, FileIO io, Consumer<String> visit) {
    try (ManifestReader<? extends ContentFile<?>> reader =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, io, metadata.specsById())
            : ManifestFiles.readDeleteManifest(manifest, io, metadata.specsById())) {
      reader.select(List.of("file_path")).forEach(file -> visit.accept(file.location()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public List<Location> expiredFiles() {
    return List.copyOf(expiredFiles);
  }

  @Override
  public boolean needs(Location file) {
    String name = CHECKSUM.matcher(file.name()).replaceFirst("$1");
    return neededNames.contains(name)
        || name.equals(MetadataFolder.HINT)
        || ((sharedFolder || MetadataFolder.isMetadata(name)) && !expiredFiles.contains(file));
  }

  @Override
  public CommitOutcome commit() {
    return store.commit(
        base,
        draft ->
            draft.update(
                table ->
                    TableMetadata.buildFrom(table)
                        .removeSnapshots(expired)
                        .setProperties(BatchIds.carry(table, expired))
                        .build()));
  }
}
