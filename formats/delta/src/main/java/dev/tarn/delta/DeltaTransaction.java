package dev.tarn.delta;

import static java.util.stream.Collectors.toSet;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.Change;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Limitation.Blocks;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.format.TableFormat;
import dev.tarn.format.Transaction;
import dev.tarn.layout.Layout;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.TableDefinition;
import io.delta.kernel.internal.util.VectorUtils;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Names the files of one write and turns its change into actions. */
final class DeltaTransaction implements Transaction {
  private final Location table;
  private final Operation operation;
  private final PartitionValues partitions;
  private final String id = RandomIds.next();
  private int named;

  DeltaTransaction(DeltaSnapshot base, Operation operation, List<DataFile> inputs) {
    this.table = base.log().table();
    this.operation = operation;
    this.partitions = new PartitionValues(base.definition());
    refuseIfBlocked(base);
    // Refuses inputs that cannot be merged before any file is written.
    spellings(live(base, inputs));
  }

  private void refuseIfBlocked(DeltaSnapshot base) {
    base.refuseIf(
        blocks ->
            switch (operation) {
              case APPEND -> blocks == Blocks.CHANGING_ROWS;
              case OPTIMIZE -> blocks == Blocks.REMOVING_FILES;
              case OVERWRITE, UPSERT, DELETE -> base.version().isPresent();
            },
        operation == Operation.OPTIMIZE ? "optimize" : "change the rows of");
  }

  @Override
  public Location newFile(Partition partition) {
    return table.resolve(
        partitions.folder(partition) + TableFormat.FILE_PREFIX + id + "-" + named++ + ".parquet");
  }

  @Override
  public CommitOutcome commit(Snapshot snapshot, Change change) {
    DeltaSnapshot base = (DeltaSnapshot) snapshot;
    // A new protocol can arrive while the definition stays the same.
    refuseIfBlocked(base);
    List<Action> actions = base.log().reading(() -> actions(base, change));
    return Commit.attempt(base, base.state(), summary(base.definition(), change), actions);
  }

  private List<Action> actions(DeltaSnapshot base, Change change) {
    boolean dataChange = operation != Operation.OPTIMIZE;
    List<Action> actions = new ArrayList<>();
    change.batchId().map(DeltaSnapshot::batchAction).ifPresent(actions::add);
    List<LiveFile> removed = live(base, change.removed());
    removed.forEach(file -> actions.add(file.removal(dataChange)));
    Map<Partition, Map<String, @Nullable String>> spellings =
        spellings(operation == Operation.OVERWRITE ? List.of() : removed);
    StatsWriter stats = new StatsWriter(base.definition(), change.ordering());
    Map<String, Object> shared = new HashMap<>(clusteringMarks(base.definition(), change));
    shared.put("dataChange", dataChange);
    shared.put("modificationTime", System.currentTimeMillis());
    for (DataFile file : change.added()) {
      Map<String, Object> add = new HashMap<>(shared);
      // The percent sign is the only character in Tarn's names that a URI must escape.
      add.put(
          "path",
          table.toPath().relativize(file.location().toPath()).toString().replace("%", "%25"));
      add.put(
          "partitionValues",
          VectorUtils.stringStringMapValue(
              spellings.computeIfAbsent(file.partition(), partitions::spell)));
      add.put("size", file.bytes());
      add.put("stats", stats.write(file));
      actions.add(new Action(Action.Kind.ADD, Action.Kind.ADD.row(add)));
    }
    return actions;
  }

  /**
   * Another writer's timestamp without a zone means what a reader's zone makes of it, so rows that
   * only move keep the spelling of their partition.
   */
  private Map<Partition, Map<String, @Nullable String>> spellings(List<LiveFile> rewritten) {
    Map<Partition, Map<String, @Nullable String>> spellings = new HashMap<>();
    for (LiveFile file : rewritten) {
      Map<String, @Nullable String> own = file.partitionValues();
      Map<String, @Nullable String> first = spellings.putIfAbsent(file.file().partition(), own);
      if (first != null
          && !partitions
              .parse(first, ZoneId.systemDefault())
              .equals(partitions.parse(own, ZoneId.systemDefault()))) {
        throw new TarnException(
            ErrorCode.UNSUPPORTED,
            table
                + " has the partitions "
                + first
                + " and "
                + own
                + ", which are the same time only in UTC. Rewrite the table with Spark in the zone that wrote it, or run with TZ=UTC if that zone is UTC.");
      }
    }
    return spellings;
  }

  private List<LiveFile> live(DeltaSnapshot base, List<DataFile> files) {
    if (files.isEmpty()) {
      return List.of();
    }
    Set<Map.Entry<Location, DataFile.Pending>> wanted =
        files.stream().map(DeltaTransaction::identity).collect(toSet());
    List<LiveFile> found =
        base.liveFiles().stream().filter(live -> wanted.contains(identity(live.file()))).toList();
    if (found.size() != wanted.size()) {
      throw new TarnException(
          ErrorCode.CONFLICT,
          "another writer changed files of "
              + table
              + " that this one replaces. Run the command again.");
    }
    return found;
  }

  private static Map.Entry<Location, DataFile.Pending> identity(DataFile file) {
    return Map.entry(file.location(), file.pending());
  }

  /** The fields by which Spark knows the files as one finished cube of liquid clustering. */
  private Map<String, Object> clusteringMarks(TableDefinition definition, Change change) {
    List<String> columns = definition.layout().clusteredBy();
    if (columns.isEmpty() || !change.ordering().equals(new Ordering.Clustered(columns))) {
      return Map.of();
    }
    return Map.of(
        "clusteringProvider",
        "liquid",
        "tags",
        VectorUtils.stringStringMapValue(
            Map.of(
                "ZCUBE_ID",
                id,
                "ZCUBE_ZORDER_BY",
                Json.list(columns.stream().map(IndexedColumns::sparkName).toList()))));
  }

  private Commit.Summary summary(TableDefinition definition, Change change) {
    Map<String, String> metrics =
        Map.of(
            "numAddedFiles", Integer.toString(change.added().size()),
            "numRemovedFiles", Integer.toString(change.removed().size()),
            "numAddedBytes", sum(change.added(), DataFile::bytes),
            "numRemovedBytes", sum(change.removed(), DataFile::bytes),
            "numOutputRows", sum(change.added(), DataFile::rows));
    Layout layout = definition.layout();
    return switch (operation) {
      case APPEND, OVERWRITE ->
          new Commit.Summary(
              "WRITE",
              Map.of(
                  "mode",
                  operation == Operation.APPEND ? "Append" : "Overwrite",
                  "partitionBy",
                  Json.list(layout.partitionKey())),
              metrics);
      case UPSERT ->
          new Commit.Summary("MERGE", Map.of("key", Json.list(definition.key())), metrics);
      case DELETE ->
          new Commit.Summary("DELETE", Map.of("key", Json.list(definition.key())), metrics);
      case OPTIMIZE ->
          new Commit.Summary(
              "OPTIMIZE",
              Map.of(
                  change.ordering().columns().equals(layout.clusteredBy())
                      ? "clusterBy"
                      : "zOrderBy",
                  Json.list(change.ordering().columns())),
              metrics);
    };
  }

  private static String sum(List<DataFile> files, ToLongFunction<DataFile> measure) {
    return Long.toString(files.stream().mapToLong(measure).sum());
  }
}
