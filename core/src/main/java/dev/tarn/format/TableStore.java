package dev.tarn.format;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnChange;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One table in one format. It has no planner and no retry loop, and throws only {@link
 * TarnException}.
 */
public interface TableStore {
  /** Reads the newest snapshot. */
  Snapshot current();

  /** Reads an earlier snapshot, or fails with {@link ErrorCode#VERSION_NOT_FOUND}. */
  Snapshot at(Version version);

  /** The history that the table still keeps, oldest first. */
  List<TimelineEntry> timeline();

  /** Reads the newest overview, which opens no data file. */
  default Overview overview() {
    return new SnapshotOverview(this, current());
  }

  /**
   * Starts a write that was planned on {@code base}.
   *
   * @param inputs the files that an {@link Operation#OPTIMIZE} rewrites; otherwise empty
   */
  Transaction begin(Snapshot base, Operation operation, List<DataFile> inputs);

  /**
   * Makes one attempt to give the table another definition, which has passed the layout rules. New
   * fields come last in their struct and have no id; existing ones keep their names and may have a
   * wider type. A property that {@code base} shows and {@code next} lacks is removed.
   */
  CommitOutcome alter(Snapshot base, TableDefinition next);

  /** As the other alter, and then changes columns in the same commit, in the order given. */
  default CommitOutcome alter(Snapshot base, TableDefinition next, List<ColumnChange> columns) {
    throw new TarnException(
        ErrorCode.UNSUPPORTED,
        "Tarn renames, drops, moves and changes columns only in Iceberg tables; to others it adds top-level columns at the end. Use the format's own engine.");
  }

  /**
   * Makes one attempt to commit the files of {@code target} as the table's content, keeping the
   * history and the current definition. Empty when they do not fit that definition, and always in a
   * format that {@linkplain TableFormat#restoresByCopy restores by copy}.
   */
  Optional<CommitOutcome> restore(Snapshot base, Snapshot target);

  /** Plans to keep the current version and every other that was current at or after a time. */
  Expiry planExpiry(Instant keepSince);
}
