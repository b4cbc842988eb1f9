package dev.tarn.hudi;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.format.CommitOutcome;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Changes a table's definition: its columns by an empty commit, the rest in its properties. */
final class Alteration {
  private Alteration() {}

  static CommitOutcome apply(WriteLock lock, HudiSnapshot base, TableDefinition next)
      throws IOException {
    TableDefinition before = base.definition();
    // The definition that made the table lacks the columns that its time transforms added.
    List<Field> columns =
        new ArrayList<>(next.schema().fields().stream().map(AvroSchemas::storable).toList());
    before.schema().fields().stream()
        .filter(column -> next.schema().find(column.name()).isEmpty())
        .forEach(columns::add);
    TableConfig config = Definitions.altered(lock.config(), before, next);
    CommitOutcome outcome = new CommitOutcome.Landed(base.version());
    boolean committed = !columns.equals(before.schema().fields());
    if (committed && SchemaHistory.withIds(base).isPresent()) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "Tarn cannot change the columns of "
              + lock.table().root()
              + ", as it uses schema evolution on read. Change them with the engine that made it.");
    }
    if (committed) {
      outcome = commitSchema(lock, base, next.withSchema(new Schema(columns)));
    }
    // The columns come first, as a z-order may name a new one.
    try {
      if (committed
          && config.hasIndex(MetadataTable.COLUMN_STATS)
          && !config.get(TableConfig.INDEX_DEFINITIONS).isEmpty()) {
        // Only a new column can join the index: every file has an entry for it.
        StatsIndex.read(lock.table(), config)
            .plus(
                StatsIndex.wanted(next).stream()
                    .filter(name -> before.schema().find(name).isEmpty())
                    .toList())
            .write(lock.table(), config);
      }
      if (!config.equals(lock.config())) {
        config.write(lock.table());
      }
    } catch (IOException e) {
      if (committed) {
        return new CommitOutcome.Unknown(e);
      }
      throw e;
    }
    return outcome;
  }

  private static CommitOutcome commitSchema(WriteLock lock, HudiSnapshot base, TableDefinition next)
      throws IOException {
    String schema = AvroSchemas.evolve(base.avro(), next.schema().fields()).toString();
    try (Claim claim = lock.start(lock.config().writeAction(), new byte[0])) {
      CommitOutcome outcome =
          lock.complete(
              claim,
              lock.pending(claim).orElseThrow(),
              Entries.of(IndexEntries.ofNewColumns(base, next)),
              Commits.body(
                  lock.config(), "ALTER_SCHEMA", List.of(), Map.of(CommitBody.SCHEMA, schema)));
      Upkeep.runIfDue(lock);
      return outcome;
    }
  }
}
