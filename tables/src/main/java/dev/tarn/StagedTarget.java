package dev.tarn;

import dev.tarn.LoadOptions.Mode;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Input;
import dev.tarn.core.ReadOptions;
import dev.tarn.core.TarnException;
import dev.tarn.engine.input.Inputs;
import dev.tarn.engine.input.StagedInput;
import dev.tarn.engine.input.Target;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.write.Changelog;
import dev.tarn.engine.write.RowChanger;
import dev.tarn.format.Operation;
import dev.tarn.format.Snapshot;
import dev.tarn.plan.FileSizes;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What the options of a {@link StagedLoad} mean for one snapshot of its table. */
final class StagedTarget {
  private final Handle table;
  private final Snapshot snapshot;
  private final StagedLoad.Options options;
  private final LoadTarget target;
  private final boolean byKey;
  private final TableOptions asked = new TableOptions();

  /** Follows the table's layout, which may change while a job runs. Refuses what it cannot take. */
  StagedTarget(Handle table, Snapshot snapshot, StagedLoad.Options options) {
    this.table = table;
    this.snapshot = snapshot;
    this.options = options;
    boolean hasKey = !options.table().key.isEmpty() || !snapshot.definition().key().isEmpty();
    this.byKey =
        options.keys() == StagedLoad.Keys.UPSERT
            || (hasKey && options.keys() == StagedLoad.Keys.UPSERT_IF_KEYED);
    asked.key = options.table().key;
    asked.eventTime = options.table().eventTime;
    asked.targetFileSize = options.table().targetFileSize;
    this.target =
        LoadTarget.of(
            table,
            snapshot,
            new LoadOptions().mode(hasKey || byKey ? Mode.UPSERT : Mode.APPEND).table(asked));
    table.allowing(snapshot, operation());
  }

  /** Refuses a format or layout that contradicts the table's. */
  void requireAgreement() {
    LoadTarget.of(
        table, snapshot, new LoadOptions().mode(target.options().mode).table(options.table()));
  }

  Snapshot snapshot() {
    return snapshot;
  }

  Operation operation() {
    return Operation.valueOf(mode().name());
  }

  private Mode mode() {
    if (options.replaces() != StagedLoad.Replaces.NOTHING) {
      return Mode.OVERWRITE;
    }
    return byKey ? Mode.UPSERT : Mode.APPEND;
  }

  /** Whether a row's file depends on other rows, so that only the commit can write it. */
  boolean needsAllRows() {
    return byKey
        || snapshot.buckets().isPresent()
        || (table.adapter().hasUniqueKeys() && !snapshot.definition().key().isEmpty());
  }

  List<String> upsertKey() {
    return byKey ? target.key().columns() : List.of();
  }

  FileSizes sizes() {
    return FileSizes.of(asked.targetFileSize.orElse(snapshot.definition().fileSize()));
  }

  /**
   * Checks every value. Columns that the files lack are null, as they may be newer than the job.
   */
  Source read(Database database, List<Path> files) {
    Target exact = target.input(snapshot);
    Schema given = exact.schema().orElseThrow();
    // An engine that has read the table's columns sends the derived ones too. They are made anew.
    List<Field> derived =
        snapshot.definition().schema().fields().stream()
            .filter(field -> given.find(field.name()).isEmpty())
            .map(field -> Field.of(field.name(), field.type()))
            .toList();
    Schema columns = given.plus(derived).plus(byKey ? List.of(Changelog.DELETED) : List.of());
    Target shape =
        new Target(
            Optional.of(columns),
            Target.Fit.MERGE,
            exact.storableName(),
            exact.storableType(),
            (from, to) -> false,
            exact.required(),
            exact.defaults(),
            exact.exactOrder());
    StagedInput input;
    try {
      input =
          Inputs.stage(
              database,
              files.stream().map(Input::path).toList(),
              ReadOptions.DEFAULTS.withFormat(ReadOptions.FileFormat.PARQUET),
              shape);
    } catch (TarnException e) {
      String message =
          String.valueOf(e.getMessage()).replace("--merge-schema cannot settle this. ", "");
      for (Path file : files) {
        message = message.replace(file.toString(), "the rows for " + table.location());
      }
      throw new TarnException(e.code(), message, e.getCause());
    }
    for (Field field : input.schema().fields()) {
      Optional<Field> stored = columns.find(field.name());
      if (stored.isEmpty() || !stored.get().type().equals(field.type())) {
        throw new TarnException(
            ErrorCode.SCHEMA_MISMATCH,
            table.location()
                + (stored.isEmpty() ? " takes no column " : " has other fields in the column ")
                + Names.quote(field.name())
                + ". Leave out what it lacks, or add that with 'tarn alter'.");
      }
    }
    return Source.of(database, input);
  }

  /** Refuses early what the commit would refuse. */
  void check(Tarn tarn, Database database, Source rows) {
    RowWrite.checkSeparators(database, rows, target.key(), table.adapter());
    rowWrite(tarn, database, new Terms(Optional.empty(), Optional.empty(), false))
        .checkPartitionTexts(rows);
  }

  /** Merges rows with the table's, as a load would, and commits. */
  LoadResult commit(Tarn tarn, Database database, Source rows, Terms terms) {
    RowWrite write = rowWrite(tarn, database, terms);
    if (!byKey) {
      RowWrite.checkKeys(database, rows, target.key(), operation(), table.adapter());
      write.checkAgainstTable(rows);
      return write.run(rows);
    }
    Changelog log = Changelog.of(database, rows, target.key());
    return mode() == Mode.OVERWRITE
        ? write.run(log.upserts())
        : write.run(log.upserts(), RowChanger.apply(database, snapshot, target.key(), log));
  }

  private RowWrite rowWrite(Tarn tarn, Database database, Terms terms) {
    LoadOptions load = new LoadOptions().mode(mode()).table(asked);
    return new RowWrite(tarn, database, table, snapshot, load, target.key(), terms);
  }
}
