package dev.tarn.delta;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.Version;
import dev.tarn.delta.Action.Kind;
import dev.tarn.format.DataFile;
import dev.tarn.format.FileFacts;
import dev.tarn.format.FileShape;
import dev.tarn.format.Limitation;
import dev.tarn.format.Lineage;
import dev.tarn.format.Listing;
import dev.tarn.format.Snapshot;
import dev.tarn.format.StreamPosition;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Value;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DomainMetadata;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.actions.SetTransaction;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One version of a Delta table, or a table before its first commit. */
final class DeltaSnapshot implements Snapshot {
  private static final String STREAM_PREFIX = "tarn-stream:";

  /** Each batch is an application of its own, since Delta keeps one transaction for each. */
  private static final String BATCH_PREFIX = "tarn-batch:";

  private final DeltaLog log;
  private final Optional<LogSegment> segment;
  private final TableState state;
  private final TableDefinition definition;
  private final Map<String, Long> applications;
  private final long highestRowId;
  private @Nullable List<LiveFile> liveFiles;
  private @Nullable JulianDates julianDates;
  private @Nullable Map<Map.Entry<Location, DataFile.Pending>, LiveFile> byIdentity;

  private DeltaSnapshot(
      DeltaLog log,
      Optional<LogSegment> segment,
      TableState state,
      Map<String, Long> applications,
      long highestRowId) {
    this.log = log;
    this.segment = segment;
    this.state = state;
    this.definition = state.definition();
    this.applications = applications;
    this.highestRowId = highestRowId;
  }

  static DeltaSnapshot unborn(DeltaLog log, TableDefinition definition) {
    return new DeltaSnapshot(
        log, Optional.empty(), Evolution.create(definition), Map.of(), RowTracking.NO_ID);
  }

  /** Reads a version, or the newest one. */
  static DeltaSnapshot read(DeltaLog log, Optional<Long> version) throws IOException {
    LogSegment segment = log.segment(version);
    Protocol protocol = null;
    Metadata metadata = null;
    List<List<String>> clustering = List.of();
    Map<String, Long> applications = new HashMap<>();
    long highestRowId = RowTracking.NO_ID;
    for (Action action :
        log.replay(segment, List.of(Kind.PROTOCOL, Kind.METADATA, Kind.DOMAIN, Kind.TXN))) {
      switch (action.kind()) {
        case PROTOCOL -> protocol = Protocol.fromRow(action.row());
        case METADATA -> metadata = action.lacks("schemaString") ? null : action.metadata();
        case TXN ->
            applications.put(
                action.text("appId"),
                action.lacks("version")
                    ? 0
                    : action.row().getLong(action.row().getSchema().indexOf("version")));
        default -> {
          DomainMetadata domain = DomainMetadata.fromRow(action.row());
          if (domain.getDomain().equals(TableState.CLUSTERING_DOMAIN) && !domain.isRemoved()) {
            clustering = TableState.parseClustering(domain.getConfiguration());
          } else if (domain.getDomain().equals(RowTracking.DOMAIN) && !domain.isRemoved()) {
            highestRowId = RowTracking.highestId(domain.getConfiguration());
          }
        }
      }
    }
    if (protocol == null || metadata == null) {
      throw new IOException("it has no protocol or no schema");
    }
    return new DeltaSnapshot(
        log,
        Optional.of(segment),
        new TableState(protocol, metadata, clustering),
        applications,
        highestRowId);
  }

  /** The action after which {@link #hasBatch} is true. */
  static Action batchAction(String batchId) {
    return application(BATCH_PREFIX + batchId, 0);
  }

  /** The action that {@link #positionOf} reads. */
  static Action positionAction(StreamPosition at) {
    return application(STREAM_PREFIX + at.stream(), at.position());
  }

  private static Action application(String id, long version) {
    return new Action(
        Kind.TXN, new SetTransaction(id, version, Optional.of(System.currentTimeMillis())).toRow());
  }

  DeltaLog log() {
    return log;
  }

  Optional<LogSegment> segment() {
    return segment;
  }

  TableState state() {
    return state;
  }

  long highestRowId() {
    return highestRowId;
  }

  /** The version, or -1 before the first commit. */
  long number() {
    return segment.map(LogSegment::getVersion).orElse(-1L);
  }

  /**
   * Whether nothing has been committed since. A missing next commit alone does not prove that: it
   * may have expired, or the table may have been made anew.
   */
  boolean isNewest() throws IOException {
    if (segment.isEmpty()) {
      return !log.folder().holdsTable();
    }
    // In this order, because commits expire oldest first.
    if (log.storage().exists(log.folder().commit(number() + 1))) {
      return false;
    }
    FileStatus read = segment.get().getDeltaFileAtEndVersion();
    // A remote store may round a file's time in one kind of answer and not in another.
    long precision = log.table().isLocal() ? 1 : 1000;
    return log.storage()
        .stat(log.folder().commit(number()))
        .filter(file -> file.bytes() == read.getSize())
        .filter(
            file ->
                Math.abs(file.modified().toEpochMilli() - read.getModificationTime()) < precision)
        .isPresent();
  }

  /** Refuses work that one of the table's limitations blocks. */
  void refuseIf(Predicate<Limitation.Blocks> blocked, String work) {
    for (Limitation limitation : limitations()) {
      Limitation.Blocks blocks = limitation.blocks();
      if (blocks == Limitation.Blocks.READING
          || blocks == Limitation.Blocks.WRITING
          || blocked.test(blocks)) {
        throw new TarnException(
            ErrorCode.UNSUPPORTED,
            "Tarn cannot "
                + work
                + " "
                + log.table()
                + ": it uses "
                + limitation.feature()
                + ". Use an engine that supports that, such as Spark.");
      }
    }
  }

  synchronized List<LiveFile> liveFiles() {
    if (liveFiles == null) {
      liveFiles =
          segment.isEmpty()
              ? List.of()
              : log.reading(() -> readFiles(new LiveFiles(log, state, definition, true)));
    }
    return liveFiles;
  }

  @Override
  public synchronized Listing listing(List<String> columns) {
    if (segment.isEmpty()) {
      return new Listing(List.of(), 0);
    }
    if (liveFiles == null) {
      LiveFiles reader = new LiveFiles(log, state, definition, false);
      List<LiveFile> listed = log.reading(() -> readFiles(reader));
      if (reader.uncounted() > 0) {
        return new Listing(listed.stream().map(LiveFile::file).toList(), reader.uncounted());
      }
      liveFiles = listed;
    }
    return new Listing(files(), 0);
  }

  @Override
  public synchronized boolean mayUseSparkCalendar(DataFile file) {
    if (julianDates == null) {
      julianDates = new JulianDates(definition);
    }
    return julianDates.mayBeIn(file);
  }

  private List<LiveFile> readFiles(LiveFiles reader) throws IOException {
    LogSegment known = segment.orElseThrow();
    try {
      return reader.read(known);
    } catch (IOException | RuntimeException e) {
      // A vacuum may have put a checkpoint in the place of the commits that were read.
      LogSegment now = log.segment(Optional.of(number()));
      if (now.getCheckpointVersionOpt().equals(known.getCheckpointVersionOpt())) {
        throw e;
      }
      return reader.read(now);
    }
  }

  /**
   * Finds files of this version, and fails if another writer has removed one or deleted from it.
   */
  synchronized List<LiveFile> live(List<DataFile> files) {
    if (files.isEmpty()) {
      return List.of();
    }
    if (byIdentity == null) {
      byIdentity =
          liveFiles().stream()
              .collect(Collectors.toMap(live -> identity(live.file()), live -> live));
    }
    List<LiveFile> found = new ArrayList<>();
    for (DataFile file : files) {
      LiveFile live = byIdentity.get(identity(file));
      if (live == null) {
        throw new TarnException(
            ErrorCode.CONFLICT,
            "another writer changed files of "
                + log.table()
                + " that this one replaces. Run the command again.");
      }
      found.add(live);
    }
    return found;
  }

  private static Map.Entry<Location, DataFile.Pending> identity(DataFile file) {
    return Map.entry(file.location(), file.pending());
  }

  @Override
  public Optional<String> name() {
    return state.metadata().getName();
  }

  @Override
  public Optional<Version> version() {
    return segment.map(found -> Version.of(found.getVersion()));
  }

  @Override
  public TableDefinition definition() {
    return definition;
  }

  @Override
  public FileShape shape() {
    Set<FileShape.Trait> traits =
        EnumSet.of(
            FileShape.Trait.OMITS_PARTITION_COLUMNS, FileShape.Trait.EMPTY_PARTITION_IS_NULL);
    if (state.matchesById(definition.schema())) {
      traits.add(FileShape.Trait.MATCHES_BY_ID);
    }
    return new FileShape(traits, List.of());
  }

  @Override
  public List<Limitation> limitations() {
    return Limitations.of(state, definition);
  }

  @Override
  public List<DataFile> files() {
    return liveFiles().stream().map(LiveFile::file).toList();
  }

  @Override
  public List<FileFacts> factsOf(List<DataFile> files) {
    boolean tracked = lineage().isPresent();
    return log.readEach(
        live(files),
        live -> {
          AddFile add = new AddFile(live.add().row());
          return new FileFacts(
              DeletionVectors.read(log, live),
              List.of(),
              List.of(),
              tracked ? add.getBaseRowId().orElse(null) : null,
              tracked ? add.getDefaultRowCommitVersion().orElse(null) : null);
        });
  }

  @Override
  public Optional<Lineage> lineage() {
    return RowTracking.lineage(state);
  }

  @Override
  public Map<ColumnPath, Value> writeDefaults() {
    return ColumnDefaults.of(state.schemaJson(), definition.schema()).constants();
  }

  @Override
  public boolean hasBatch(String batchId) {
    return applications.containsKey(BATCH_PREFIX + batchId);
  }

  @Override
  public long positionOf(String stream) {
    return applications.getOrDefault(STREAM_PREFIX + stream, StreamPosition.NONE);
  }
}
