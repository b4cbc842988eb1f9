package dev.tarn.delta;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.Change;
import dev.tarn.format.ChangeFeed;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Limitation.Blocks;
import dev.tarn.format.Lineage;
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
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Names the files of one write and turns its change into actions. */
final class DeltaTransaction implements Transaction {
  private final Location table;
  private final Operation operation;
  private final PartitionValues partitions;
  private final String id = RandomIds.next();
  private final Optional<Lineage> lineage;
  private final Optional<ChangeFiles> changes;
  private int named;

  DeltaTransaction(DeltaSnapshot base, Operation operation, List<DataFile> inputs) {
    this.table = base.log().table();
    this.operation = operation;
    this.partitions = new PartitionValues(base.definition());
    this.lineage = base.lineage();
    this.changes =
        needsChangeFiles(base)
            ? Optional.of(new ChangeFiles(base, this::newName))
            : Optional.empty();
    refuseIfBlocked(base);
    // Refuses inputs that cannot be merged before any file is written.
    spellings(base.live(inputs));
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

  /**
   * Readers work out the changes of any other operation from the files that it adds and removes.
   */
  private boolean needsChangeFiles(DeltaSnapshot base) {
    return base.state().hasChangeFeed()
        && (operation == Operation.UPSERT || operation == Operation.DELETE);
  }

  @Override
  public Optional<ChangeFeed> changeFeed() {
    return changes.map(ChangeFeed.class::cast);
  }

  @Override
  public Location newFile(Partition partition) {
    return table.resolve(newName(partition));
  }

  private String newName(Partition partition) {
    return partitions.folder(partition) + TableFormat.FILE_PREFIX + id + "-" + named++ + ".parquet";
  }

  @Override
  public CommitOutcome commit(Snapshot snapshot, Change change) {
    DeltaSnapshot base = (DeltaSnapshot) snapshot;
    // A new protocol can arrive while the definition stays the same.
    refuseIfBlocked(base);
    if (needsChangeFiles(base) != changes.isPresent() || !base.lineage().equals(lineage)) {
      return new CommitOutcome.LostRace(false);
    }
    if (!change.removed().isEmpty() && changes.filter(feed -> feed.files().isEmpty()).isPresent()) {
      throw new TarnException(
          ErrorCode.INTERNAL,
          "the changes for the change data feed of " + table + " were not written.");
    }

    List<Action> actions = base.log().reading(() -> actions(base, change));
    return Commit.attempt(base, base.state(), summary(base.definition(), change), actions);
  }

  private List<Action> actions(DeltaSnapshot base, Change change) {
    boolean dataChange = operation != Operation.OPTIMIZE;
    List<Action> actions = new ArrayList<>();
    change.batchId().map(DeltaSnapshot::batchAction).ifPresent(actions::add);
    change.position().map(DeltaSnapshot::positionAction).ifPresent(actions::add);
    List<LiveFile> removed = base.live(change.removed());
    removed.forEach(file -> actions.add(file.removal(dataChange)));
    Map<Partition, Map<String, @Nullable String>> spellings =
        spellings(operation == Operation.OVERWRITE ? List.of() : removed);
    StatsWriter stats = new StatsWriter(base.definition(), change.ordering());
    Map<String, Object> shared = new HashMap<>(clusteringMarks(base.definition(), change));
    shared.put("dataChange", dataChange);
    shared.put("modificationTime", System.currentTimeMillis());
    Function<Partition, Map<String, @Nullable String>> spelling =
        partition -> spellings.computeIfAbsent(partition, partitions::spell);
    for (DataFile file : change.added()) {
      Map<String, Object> add = fields(file, spelling.apply(file.partition()));
      add.putAll(shared);
      add.put("stats", stats.write(file));
      actions.add(new Action(Action.Kind.ADD, Action.Kind.ADD.row(add)));
    }
    for (DataFile file : changes.map(ChangeFiles::files).orElse(List.of())) {
      Map<String, Object> cdc = fields(file, spelling.apply(file.partition()));
      cdc.put("dataChange", false);
      actions.add(new Action(Action.Kind.CHANGE_DATA, Action.Kind.CHANGE_DATA.row(cdc)));
    }
    return actions;
  }

  private Map<String, Object> fields(DataFile file, Map<String, @Nullable String> partitionValues) {
    Map<String, Object> fields = new HashMap<>();
    // The percent sign is the only character in Tarn's names that a URI must escape.
    fields.put("path", table.relativize(file.location()).replace("%", "%25"));
    fields.put("partitionValues", VectorUtils.stringStringMapValue(partitionValues));
    fields.put("size", file.bytes());
    return fields;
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

  /** The fields by which Spark knows the files as one finished cube of liquid clustering. */
  private Map<String, Object> clusteringMarks(TableDefinition definition, Change change) {
    List<String> columns = definition.layout().clusteredBy();
    if (columns.isEmpty()
        || !(change.ordering() instanceof Ordering.Clustered boxes
            && boxes.columns().equals(columns))) {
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
