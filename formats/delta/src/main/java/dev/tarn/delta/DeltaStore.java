package dev.tarn.delta;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Expiry;
import dev.tarn.format.Operation;
import dev.tarn.format.Snapshot;
import dev.tarn.format.TableStore;
import dev.tarn.format.Transaction;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Field;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One Delta table. */
final class DeltaStore implements TableStore {
  private final DeltaLog log;
  private @Nullable DeltaSnapshot newest;

  /** With a definition, the table reads as an empty one until somebody commits it. */
  DeltaStore(LogFolder folder, Optional<TableDefinition> definition) {
    this.log = new DeltaLog(folder);
    this.newest = definition.map(wanted -> DeltaSnapshot.unborn(log, wanted)).orElse(null);
  }

  @Override
  public synchronized DeltaSnapshot current() {
    DeltaSnapshot known = newest;
    if (known != null && log.reading(known::isNewest)) {
      return known;
    }
    if (!log.folder().holdsTable()) {
      throw new TarnException(
          ErrorCode.TABLE_NOT_FOUND,
          "there is no Delta table at "
              + log.table()
              + ". Check the path, or load rows to make one.");
    }
    newest = log.reading(() -> DeltaSnapshot.read(log, Optional.empty()));
    return newest;
  }

  @Override
  public Snapshot at(Version version) {
    DeltaSnapshot current = current();
    long wanted = version.id().matches("\\d{1,18}") ? Long.parseLong(version.id()) : Long.MAX_VALUE;
    if (wanted == current.number()) {
      return current;
    }
    long earliest = current.version().isEmpty() ? 0 : log.reading(log::earliestVersion);
    if (wanted < earliest || wanted > current.number()) {
      throw new TarnException(
          ErrorCode.VERSION_NOT_FOUND,
          log.table()
              + " has no version "
              + version
              + "; it keeps "
              + earliest
              + " to "
              + current.number()
              + ". See them with: tarn timeline "
              + log.table());
    }
    return log.reading(() -> DeltaSnapshot.read(log, Optional.of(wanted)));
  }

  @Override
  public List<TimelineEntry> timeline() {
    return log.reading(() -> History.read(log));
  }

  @Override
  public Transaction begin(Snapshot base, Operation operation, List<DataFile> inputs) {
    return new DeltaTransaction((DeltaSnapshot) base, operation, inputs);
  }

  @Override
  public CommitOutcome alter(Snapshot snapshot, TableDefinition next) {
    DeltaSnapshot base = (DeltaSnapshot) snapshot;
    base.refuseIf(blocks -> false, "alter");
    TableState state =
        base.version().isEmpty() && next.equals(base.definition())
            ? base.state()
            : log.reading(() -> Evolution.alter(base.state(), next));
    return Commit.attempt(base, state, summary(base, state.definition()), List.of());
  }

  private static Commit.Summary summary(DeltaSnapshot base, TableDefinition next) {
    TableDefinition before = base.definition();
    List<String> clustering = next.layout().clusteredBy();
    if (base.version().isEmpty()) {
      return new Commit.Summary(
          "CREATE TABLE",
          Map.of(
              "partitionBy", Json.list(next.layout().partitionKey()),
              "clusterBy", Json.list(clustering)),
          Map.of());
    } else if (!clustering.equals(before.layout().clusteredBy())) {
      return new Commit.Summary(
          "CLUSTER BY",
          Map.of(
              "oldClusteringColumns", String.join(",", before.layout().clusteredBy()),
              "newClusteringColumns", String.join(",", clustering)),
          Map.of());
    }
    String operation = "SET TBLPROPERTIES";
    if (allFields(next).size() > allFields(before).size()) {
      operation = "ADD COLUMNS";
    } else if (!next.schema().toString().equals(before.schema().toString())) {
      operation = "CHANGE COLUMN";
    }
    return new Commit.Summary(operation, Map.of(), Map.of());
  }

  private static List<Field> allFields(TableDefinition table) {
    return SchemaReader.flatten(table.schema().fields()).toList();
  }

  @Override
  public Optional<CommitOutcome> restore(Snapshot base, Snapshot target) {
    return Restore.attempt((DeltaSnapshot) base, (DeltaSnapshot) target);
  }

  @Override
  public Expiry planExpiry(Instant keepSince) {
    DeltaSnapshot base = current();
    base.refuseIf(blocks -> false, "vacuum");
    return log.reading(() -> new DeltaExpiry(base, keepSince));
  }
}
