package dev.tarn.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.Location;
import dev.tarn.delta.Action.Kind;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.internal.data.DefaultRowBasedColumnarBatch;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.actions.DomainMetadata;
import io.delta.kernel.internal.actions.RemoveFile;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Writes checkpoints. Kernel's own would drop each file's clustering provider and the tombstones of
 * the checkpoint before, and would delete old commits unasked.
 */
final class Checkpoints {
  private static final List<Kind> KINDS =
      List.of(Kind.TXN, Kind.ADD, Kind.REMOVE, Kind.METADATA, Kind.PROTOCOL, Kind.DOMAIN);

  private Checkpoints() {}

  /** Checkpoints the version after {@code base} if it is due, or an earlier one was missed. */
  static void keepUp(DeltaSnapshot base, TableState state) {
    long version = base.number() + 1;
    long last = base.segment().flatMap(LogSegment::getCheckpointVersionOpt).orElse(0L);
    try {
      int interval = TableConfig.CHECKPOINT_INTERVAL.fromMetadata(state.metadata());
      // Such a table wants its statistics as a struct, which Tarn does not write.
      boolean structOnly =
          !TableConfig.CHECKPOINT_WRITE_STATS_AS_JSON.fromMetadata(state.metadata());
      if (version > 0 && (version % interval == 0 || version - last > interval) && !structOnly) {
        write(base.log(), base.log().segment(Optional.of(version)), state);
      }
    } catch (IOException | RuntimeException e) {
      // The commit has landed, and the next one tries again.
    }
  }

  /** Makes sure that the segment's version has a checkpoint. */
  static void write(DeltaLog log, LogSegment segment, TableState state) throws IOException {
    long version = segment.getVersion();
    if (segment.getCheckpointVersionOpt().equals(Optional.of(version))) {
      return;
    }
    long keepRemovedSince =
        System.currentTimeMillis() - TableConfig.TOMBSTONE_RETENTION.fromMetadata(state.metadata());
    StructType type = Action.lineType(KINDS);
    List<Row> lines =
        StructStats.complete(log, segment, state, log.replay(segment, KINDS)).stream()
            .filter(action -> isKept(action, keepRemovedSince))
            .map(action -> action.asLine(type))
            .toList();
    FilteredColumnarBatch batch =
        new FilteredColumnarBatch(new DefaultRowBasedColumnarBatch(type, lines), Optional.empty());
    Location file = log.folder().checkpoint(version);
    byte[] content =
        log.render(
            engine ->
                engine
                    .getParquetHandler()
                    .writeParquetFileAtomically(
                        file.name(), Utils.singletonCloseableIterator(batch)));
    log.storage().putIfAbsent(file, content);
    if (log.folder().entries().noneMatch(it -> it.isCheckpoint() && it.version() > version)) {
      String pointer = Json.text(Json.object().put("version", version).put("size", lines.size()));
      log.storage()
          .put(
              log.folder().location().resolve("_last_checkpoint"),
              (pointer + "\n").getBytes(UTF_8));
    }
  }

  private static boolean isKept(Action action, long keepRemovedSince) {
    return switch (action.kind()) {
      case REMOVE ->
          new RemoveFile(action.row()).getDeletionTimestamp().orElse(0L) > keepRemovedSince;
      case DOMAIN -> !DomainMetadata.fromRow(action.row()).isRemoved();
      default -> true;
    };
  }
}
