package dev.tarn.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.core.Version;
import dev.tarn.format.CommitOutcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One attempt to write the version after a snapshot, by a put-if-absent. The entry is put together
 * here, because Kernel's transaction refuses an upsert under a change data feed, has no place for a
 * commit's tags, and drops a file's clustering provider under row tracking.
 */
final class Commit {
  /** What the table's history shows, in Spark's words. */
  record Summary(String operation, Map<String, String> parameters, Map<String, String> metrics) {
    boolean isBlindAppend() {
      return "Append".equals(parameters.get("mode"));
    }

    /** An upsert gives a new id to a row that it moves to another file. */
    boolean keepsRowIds() {
      return !operation.equals("MERGE");
    }
  }

  private final DeltaSnapshot base;
  private final DeltaLog log;
  private final Summary summary;
  private final long version;

  private Commit(DeltaSnapshot base, Summary summary) {
    this.base = base;
    this.log = base.log();
    this.summary = summary;
    this.version = base.number() + 1;
  }

  static CommitOutcome attempt(
      DeltaSnapshot base, TableState next, Summary summary, List<Action> actions) {
    CommitOutcome outcome;
    try {
      Commit commit = new Commit(base, summary);
      outcome =
          base.isNewest()
              ? commit.publish(commit.entry(next, actions))
              : new CommitOutcome.LostRace(true);
    } catch (IOException | RuntimeException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "committing to " + base.log().table(), e);
    }
    if (outcome instanceof CommitOutcome.Landed) {
      Checkpoints.keepUp(base, next);
    }
    return outcome;
  }

  private byte[] entry(TableState wanted, List<Action> files) throws IOException {
    boolean creates = base.segment().isEmpty();
    TableState before = base.state();
    TableState next = wanted;
    ObjectNode info = Json.object();
    long time = System.currentTimeMillis();
    if (next.hasInCommitTimestamps()) {
      time = creates ? time : Math.max(time, History.timeOf(log, base.number()) + 1);
      info.put("inCommitTimestamp", time);
      if (!creates && !before.hasInCommitTimestamps()) {
        next =
            next.withMoreProperties(
                Map.of(
                    "delta.inCommitTimestampEnablementVersion", Long.toString(version),
                    "delta.inCommitTimestampEnablementTimestamp", Long.toString(time)));
      }
    }
    describe(info.put("timestamp", time));
    List<Action> actions = new ArrayList<>();
    if (creates || !next.hasMetadataOf(before)) {
      actions.add(new Action(Action.Kind.METADATA, next.metadata().toRow()));
    }
    if (creates || !next.protocol().equals(before.protocol())) {
      actions.add(new Action(Action.Kind.PROTOCOL, next.protocol().toRow()));
    }
    if (!next.clustering().equals(creates ? List.of() : before.clustering())) {
      actions.add(Action.domain(TableState.CLUSTERING_DOMAIN, next.clusteringJson()));
    }
    if (RowTracking.assignsIds(next)) {
      info.putObject("tags").put(RowTracking.PRESERVED, Boolean.toString(summary.keepsRowIds()));
      actions.addAll(RowTracking.withIds(files, base.highestRowId(), version));
    } else {
      actions.addAll(files);
    }
    StringBuilder entry = new StringBuilder(Json.text(Json.object().set("commitInfo", info)));
    actions.forEach(action -> entry.append('\n').append(action.json()));
    return entry.append('\n').toString().getBytes(UTF_8);
  }

  private void describe(ObjectNode info) {
    info.put("engineInfo", "Tarn").put("operation", summary.operation());
    summary.parameters().forEach(info.putObject("operationParameters")::put);
    if (version > 0) {
      info.put("readVersion", base.number());
    }
    info.put("isBlindAppend", summary.isBlindAppend()).put("txnId", RandomIds.next());
    summary.metrics().forEach(info.putObject("operationMetrics")::put);
  }

  private CommitOutcome publish(byte[] content) throws IOException {
    try {
      if (!log.storage().putIfAbsent(log.folder().commit(version), content)) {
        return new CommitOutcome.LostRace(true);
      }
    } catch (TarnException e) {
      if (e.code() == ErrorCode.COMMIT_UNKNOWN) {
        return new CommitOutcome.Unknown(e);
      }
      throw e;
    }
    try {
      // The name may have been free only because another writer's commit had already expired.
      if (base.segment().isPresent() && !log.storage().exists(log.folder().commit(base.number()))) {
        throw new IOException("version " + base.number() + " expired during the commit");
      }
    } catch (IOException | RuntimeException e) {
      return new CommitOutcome.Unknown(e);
    }
    return new CommitOutcome.Landed(Optional.of(Version.of(version)));
  }
}
