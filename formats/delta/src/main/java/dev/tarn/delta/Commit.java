package dev.tarn.delta;

import static java.util.Objects.requireNonNull;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.Version;
import dev.tarn.format.CommitOutcome;
import dev.tarn.storage.Storage;
import io.delta.kernel.Operation;
import io.delta.kernel.commit.CommitFailedException;
import io.delta.kernel.commit.CommitMetadata;
import io.delta.kernel.commit.CommitResponse;
import io.delta.kernel.commit.Committer;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.TransactionImpl;
import io.delta.kernel.internal.actions.CommitInfo;
import io.delta.kernel.internal.actions.DomainMetadata;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.files.ParsedPublishedDeltaData;
import io.delta.kernel.internal.lang.Lazy;
import io.delta.kernel.internal.metrics.SnapshotQueryContext;
import io.delta.kernel.internal.replay.LogReplay;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterable;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to write the version after a snapshot. Kernel's transaction completes the actions
 * (row ids, in-commit timestamps) and never retries; a put-if-absent publishes them.
 */
final class Commit implements Committer {
  /** What the table's history shows, in Spark's words. */
  record Summary(String operation, Map<String, String> parameters, Map<String, String> metrics) {
    boolean isBlindAppend() {
      return "Append".equals(parameters.get("mode"));
    }
  }

  private static final String ENGINE = "Tarn";

  private final DeltaSnapshot base;
  private final DeltaLog log;
  private final Summary summary;
  private final Location target;
  private @Nullable CommitOutcome outcome;

  private Commit(DeltaSnapshot base, Summary summary) {
    this.base = base;
    this.log = base.log();
    this.summary = summary;
    this.target = log.folder().commit(base.number() + 1);
  }

  static CommitOutcome attempt(
      DeltaSnapshot base, TableState next, Summary summary, List<Action> actions) {
    CommitOutcome outcome = new Commit(base, summary).run(next, actions);
    if (outcome instanceof CommitOutcome.Landed) {
      Checkpoints.keepUp(base, next);
    }
    return outcome;
  }

  private CommitOutcome run(TableState next, List<Action> actions) {
    try {
      if (!base.isNewest()) {
        return new CommitOutcome.LostRace(true);
      }
      List<Row> lines =
          Stream.concat(clusteringChange(next).stream(), actions.stream())
              .map(action -> action.asLine(Action.COMMIT_LINE))
              .toList();
      transaction(next)
          .commit(
              log.engine(),
              CloseableIterable.inMemoryIterable(Utils.toCloseableIterator(lines.iterator())));
    } catch (IOException | RuntimeException e) {
      // Once the put has ended, nothing that Kernel does afterwards changes the outcome.
      if (outcome == null) {
        throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "committing to " + log.table(), e);
      }
    }
    return requireNonNull(outcome);
  }

  private Optional<Action> clusteringChange(TableState next) {
    List<List<String>> before = base.segment().isEmpty() ? List.of() : base.state().clustering();
    return next.clustering().equals(before)
        ? Optional.empty()
        : Optional.of(
            new Action(
                Action.Kind.DOMAIN,
                new DomainMetadata(TableState.CLUSTERING_DOMAIN, next.clusteringJson(), false)
                    .toRow()));
  }

  private TransactionImpl transaction(TableState next) {
    boolean creates = base.segment().isEmpty();
    TableState before = base.state();
    return new TransactionImpl(
        creates,
        log.tablePath(),
        base.segment().map(this::kernelSnapshot),
        ENGINE,
        creates ? Operation.CREATE_TABLE : Operation.WRITE,
        Optional.of(next.protocol()).filter(it -> creates || !it.equals(before.protocol())),
        Optional.of(unparsed(next.metadata())).filter(it -> creates || !next.hasMetadataOf(before)),
        this,
        /* setTxnOpt= */ Optional.empty(),
        /* newClusteringColumnsOpt= */ Optional.empty(),
        /* maxRetriesOpt= */ Optional.of(0),
        /* logCompactionInterval= */ 0,
        System::currentTimeMillis);
  }

  /**
   * The same metadata action, with a schema that Kernel sees as empty. Kernel would parse it only
   * to refuse void columns, as {@link Limitations} has done, which costs a new process a tenth of a
   * second and fails on Spark's user-defined types.
   */
  private static Metadata unparsed(Metadata metadata) {
    return new Metadata(
        metadata.getId(),
        metadata.getName(),
        metadata.getDescription(),
        metadata.getFormat(),
        metadata.getSchemaString(),
        new StructType(),
        metadata.getPartitionColumns(),
        metadata.getCreatedTime(),
        metadata.getConfigurationMapValue());
  }

  /** Kernel's view of the base, made without reading the log again. */
  private SnapshotImpl kernelSnapshot(LogSegment segment) {
    Lazy<LogSegment> known = new Lazy<>(() -> segment);
    return new SnapshotImpl(
        log.tablePath(),
        segment.getVersion(),
        known,
        new LogReplay(log.engine(), log.tablePath(), known, new Lazy<>(Optional::empty)),
        base.state().protocol(),
        unparsed(base.state().metadata()),
        this,
        SnapshotQueryContext.forVersionSnapshot(log.table().path(), segment.getVersion()),
        Optional.empty()) {
      /** Kernel would replay the log for them, only to fill a report. */
      @Override
      public Optional<List<Column>> getPhysicalClusteringColumns() {
        return Optional.empty();
      }
    };
  }

  @Override
  public CommitResponse commit(Engine engine, CloseableIterator<Row> lines, CommitMetadata metadata)
      throws CommitFailedException {
    Row info = info(metadata.getCommitInfo());
    CloseableIterator<Row> described =
        lines.map(line -> line.isNullAt(SingleAction.COMMIT_INFO_ORDINAL) ? line : info);
    try {
      byte[] content =
          log.render(
              writer ->
                  writer.getJsonHandler().writeJsonFileAtomically(target.path(), described, false));
      outcome = publish(content);
      if (!(outcome instanceof CommitOutcome.Landed)) {
        throw new CommitFailedException(false, true, "the commit did not land");
      }
      return new CommitResponse(
          ParsedPublishedDeltaData.forFileStatus(FileStatus.of(target.path(), content.length, 0)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Kernel has no word for most operations, and calls no append blind. */
  private Row info(CommitInfo kernel) {
    return SingleAction.createCommitInfoSingleAction(
        new CommitInfo(
                kernel.getInCommitTimestamp(),
                kernel.getTimestamp(),
                kernel.getEngineInfo(),
                Optional.of(summary.operation()),
                summary.parameters(),
                Optional.of(summary.isBlindAppend()),
                kernel.getTxnId(),
                summary.metrics())
            .toRow());
  }

  private CommitOutcome publish(byte[] content) throws IOException {
    Storage storage = log.storage();
    try {
      if (!storage.putIfAbsent(target, content)) {
        return new CommitOutcome.LostRace(true);
      }
    } catch (IOException e) {
      if (storage.exists(target)) {
        return new CommitOutcome.Unknown(e);
      }
      throw e;
    }
    // The name may have been free only because another writer's commit had already expired.
    if (base.segment().isPresent() && !storage.exists(log.folder().commit(base.number()))) {
      return new CommitOutcome.Unknown(
          new IOException("version " + base.number() + " expired during the commit"));
    }
    return new CommitOutcome.Landed(Optional.of(Version.of(base.number() + 1)));
  }
}
