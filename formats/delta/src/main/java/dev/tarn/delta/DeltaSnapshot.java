package dev.tarn.delta;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.core.Version;
import dev.tarn.delta.Action.Kind;
import dev.tarn.format.DataFile;
import dev.tarn.format.FileShape;
import dev.tarn.format.Limitation;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.TableDefinition;
import io.delta.kernel.internal.actions.DomainMetadata;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.actions.SetTransaction;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One version of a Delta table, or a table before its first commit. */
final class DeltaSnapshot implements Snapshot {
  /** Each batch is an application of its own, since Delta keeps one transaction for each. */
  private static final String BATCH_PREFIX = "tarn-batch:";

  private final DeltaLog log;
  private final Optional<LogSegment> segment;
  private final TableState state;
  private final TableDefinition definition;
  private final Set<String> applications;
  private @Nullable List<LiveFile> liveFiles;

  private DeltaSnapshot(
      DeltaLog log, Optional<LogSegment> segment, TableState state, Set<String> applications) {
    this.log = log;
    this.segment = segment;
    this.state = state;
    this.definition = state.definition();
    this.applications = applications;
  }

  static DeltaSnapshot unborn(DeltaLog log, TableDefinition definition) {
    return new DeltaSnapshot(log, Optional.empty(), Evolution.create(definition), Set.of());
  }

  /** Reads a version, or the newest one. */
  static DeltaSnapshot read(DeltaLog log, Optional<Long> version) throws IOException {
    LogSegment segment = log.segment(version);
    Protocol protocol = null;
    Metadata metadata = null;
    List<List<String>> clustering = List.of();
    Set<String> applications = new HashSet<>();
    for (Action action :
        log.replay(segment, List.of(Kind.PROTOCOL, Kind.METADATA, Kind.DOMAIN, Kind.TXN))) {
      switch (action.kind()) {
        case PROTOCOL -> protocol = Protocol.fromRow(action.row());
        case METADATA -> metadata = Metadata.fromRow(action.row());
        case TXN -> applications.add(action.text("appId"));
        default -> {
          DomainMetadata domain = DomainMetadata.fromRow(action.row());
          if (domain.getDomain().equals(TableState.CLUSTERING_DOMAIN) && !domain.isRemoved()) {
            clustering = TableState.parseClustering(domain.getConfiguration());
          }
        }
      }
    }
    if (protocol == null || metadata == null) {
      throw new IOException("it has no protocol or no metadata");
    }
    return new DeltaSnapshot(
        log, Optional.of(segment), new TableState(protocol, metadata, clustering), applications);
  }

  /** The action after which {@link #hasBatch} is true. */
  static Action batchAction(String batchId) {
    return new Action(
        Kind.TXN,
        new SetTransaction(BATCH_PREFIX + batchId, 0L, Optional.of(System.currentTimeMillis()))
            .toRow());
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
    return LogFileIo.status(log.folder().commit(number())).equals(Optional.of(read));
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
              : log.reading(
                  () -> new LiveFiles(log, state, definition).read(segment.orElseThrow()));
    }
    return liveFiles;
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
    if (Settings.mapping(state.properties()) == Settings.Mapping.ID
        && SchemaReader.hasAllIds(definition.schema())) {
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
  public boolean hasBatch(String batchId) {
    return applications.contains(BATCH_PREFIX + batchId);
  }
}
