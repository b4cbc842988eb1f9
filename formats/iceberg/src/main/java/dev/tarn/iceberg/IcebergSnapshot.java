package dev.tarn.iceberg;

import dev.tarn.core.Location;
import dev.tarn.core.Version;
import dev.tarn.format.DataFile;
import dev.tarn.format.FileFacts;
import dev.tarn.format.FileShape;
import dev.tarn.format.Limitation;
import dev.tarn.format.Lineage;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Field;
import dev.tarn.schema.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** One snapshot, as one metadata file describes it. */
final class IcebergSnapshot implements Snapshot {
  /** Spark cannot read an annotated int column once it has been widened to bigint. */
  private static final FileShape SHAPE =
      new FileShape(
          Set.of(FileShape.Trait.MATCHES_BY_ID, FileShape.Trait.BARE_INTEGERS), List.of());

  private final MetadataFolder folder;
  private final Optional<MetadataFolder.Entry> entry;
  private final TableMetadata metadata;
  private final org.apache.iceberg.@Nullable Snapshot snapshot;
  private final org.apache.iceberg.Schema storedSchema;
  private final org.apache.iceberg.Schema schema;
  private final boolean newest;
  private final TablePaths paths;
  private final TableDefinition definition;
  private @Nullable LiveFiles live;
  private @Nullable List<Limitation> fileLimitations;

  private IcebergSnapshot(
      MetadataFolder folder,
      Optional<MetadataFolder.Entry> entry,
      TableMetadata metadata,
      org.apache.iceberg.@Nullable Snapshot earlier) {
    this.folder = folder;
    this.entry = entry;
    this.metadata = metadata;
    this.newest = earlier == null;
    this.snapshot = earlier == null ? metadata.currentSnapshot() : earlier;
    this.storedSchema =
        earlier == null || earlier.schemaId() == null
            ? metadata.schema()
            : metadata.schemasById().getOrDefault(earlier.schemaId(), metadata.schema());
    this.schema = Schemas.withDistinctNames(storedSchema);
    this.paths = new TablePaths(folder.table(), metadata.location());
    this.definition = Definitions.read(metadata, schema);
  }

  /**
   * The current snapshot of some metadata.
   *
   * @param entry empty until the table is made
   */
  static IcebergSnapshot newest(
      MetadataFolder folder, Optional<MetadataFolder.Entry> entry, TableMetadata metadata) {
    return new IcebergSnapshot(folder, entry, metadata, null);
  }

  /** Another snapshot of the same metadata, with the columns that it was written with. */
  IcebergSnapshot earlier(org.apache.iceberg.Snapshot other) {
    return new IcebergSnapshot(folder, entry, metadata, other);
  }

  static Optional<Version> versionOf(org.apache.iceberg.@Nullable Snapshot snapshot) {
    return Optional.ofNullable(snapshot).map(found -> Version.of(found.snapshotId()));
  }

  Optional<MetadataFolder.Entry> entry() {
    return entry;
  }

  TableMetadata metadata() {
    return metadata;
  }

  Location location() {
    return folder.table();
  }

  TablePaths paths() {
    return paths;
  }

  Draft draft() {
    return new Draft(folder, paths, metadata);
  }

  synchronized LiveFiles live() {
    if (live == null) {
      live = read(definition.schema().leaves());
    }
    return live;
  }

  private synchronized LiveFiles read(Map<ColumnPath, Field> statsOf) {
    LiveFiles files =
        IcebergStore.reading(
            folder.table(), () -> new LiveFiles(draft().table(), snapshot, schema, paths, statsOf));
    fileLimitations = files.limitations();
    return files;
  }

  private synchronized List<Limitation> fileLimitations() {
    return fileLimitations == null ? live().limitations() : fileLimitations;
  }

  @Override
  public Optional<Version> version() {
    return versionOf(snapshot);
  }

  /** Iceberg's metadata holds no name, so this is the folder that it records. */
  @Override
  public Optional<String> name() {
    return Optional.of(TablePaths.nameOf(metadata.location().replaceFirst("/+$", "")));
  }

  @Override
  public TableDefinition definition() {
    return definition;
  }

  @Override
  public List<List<PartitionField>> pastPartitionFields() {
    return metadata.specs().stream()
        .filter(spec -> spec.specId() != metadata.defaultSpecId())
        .sorted(Comparator.comparing(spec -> spec.specId()))
        .map(spec -> Partitions.fields(spec, schema))
        .toList();
  }

  @Override
  public FileShape shape() {
    return SHAPE;
  }

  @Override
  public List<Limitation> limitations() {
    List<Limitation> found = Limitations.of(metadata, storedSchema);
    if (entry.filter(MetadataFolder.Entry::catalogOwned).isPresent()) {
      found.add(
          new Limitation("a catalog, which alone may commit to it", Limitation.Blocks.WRITING));
    }
    if (paths.isMoved()) {
      found.add(
          new Limitation(
              "the paths of another folder, from which it was copied or moved",
              Limitation.Blocks.WRITING));
    }
    // Tarn commits only to tables that it can read, so its own snapshots need no look.
    if (snapshot != null && (paths.isMoved() || !IcebergTransaction.made(snapshot))) {
      found.addAll(fileLimitations());
    }
    return found;
  }

  @Override
  public List<DataFile> files() {
    return live().files();
  }

  @Override
  public synchronized List<DataFile> filesWithStatsOf(List<String> columns) {
    Map<ColumnPath, Field> leaves = definition.schema().leaves();
    leaves.keySet().retainAll(columns.stream().map(ColumnPath::of).toList());
    return (live == null ? read(leaves) : live).files();
  }

  /** Every delete file and vector, those that apply to no data file included. */
  List<DeleteFile> deleteFiles() {
    List<DeleteFile> found = new ArrayList<>();
    FileIO io = draft().io();
    for (ManifestFile manifest :
        snapshot == null ? List.<ManifestFile>of() : snapshot.deleteManifests(io)) {
      try (ManifestReader<DeleteFile> reader =
          ManifestFiles.readDeleteManifest(manifest, io, metadata.specsById())) {
        reader.forEach(delete -> found.add(delete.copyWithoutStats()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return found;
  }

  /** The sequence number of the snapshot; 0 without one. */
  long sequence() {
    return snapshot == null ? 0 : snapshot.sequenceNumber();
  }

  @Override
  public Optional<Lineage> lineage() {
    return metadata.formatVersion() < 3 ? Optional.empty() : Optional.of(ColumnFacts.LINEAGE);
  }

  @Override
  public Map<ColumnPath, Value> initialDefaults() {
    return ColumnFacts.defaults(schema, field -> field.initialDefault());
  }

  @Override
  public Map<ColumnPath, Value> writeDefaults() {
    return ColumnFacts.defaults(schema, field -> field.writeDefault());
  }

  @Override
  public Map<Integer, List<String>> nameMapping() {
    return IcebergStore.reading(folder.table(), () -> ColumnFacts.nameMapping(metadata));
  }

  @Override
  public List<FileFacts> factsOf(List<DataFile> files) {
    Deletes deletes = new Deletes(metadata, schema, paths, folder.storage());
    return IcebergStore.reading(
        folder.table(),
        () ->
            live().find(files).parallelStream()
                .map(file -> deletes.factsOf(file.stored(), file.deletes()))
                .toList());
  }

  /** Rewritten rows keep the sequence number of the plan, so later equality deletes find them. */
  @Override
  public boolean allowsRewrite(Snapshot planned, List<DataFile> inputs) {
    long since = ((IcebergSnapshot) planned).sequence();
    for (DataFile input : inputs) {
      List<LiveFiles.Live> copies = live().copiesAt(input.location());
      if (copies.stream().noneMatch(copy -> pendingBut(copy, since).equals(input.pending()))) {
        return false;
      }
    }
    return true;
  }

  private static DataFile.Pending pendingBut(LiveFiles.Live file, long equalitiesAfter) {
    return Deletes.pending(
        file.stored(),
        file.deletes().stream()
            .filter(delete -> !Deletes.isEqualityAfter(delete, equalitiesAfter))
            .toList());
  }

  @Override
  public long positionOf(String stream) {
    return StreamPositions.of(metadata, stream);
  }

  @Override
  public boolean hasBatch(String batchId) {
    long until = newest || snapshot == null ? Long.MAX_VALUE : snapshot.timestampMillis();
    return BatchIds.contains(metadata, batchId, until);
  }
}
