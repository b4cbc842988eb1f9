package dev.tarn;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.tarn.LoadResult.Status;
import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.read.KeySet;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.read.TableScans;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.write.RowChanger;
import dev.tarn.engine.write.RowKey;
import dev.tarn.engine.write.TableWriter;
import dev.tarn.format.Change;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.format.TableFormat;
import dev.tarn.layout.LayoutRules;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.PartitionField;
import dev.tarn.plan.FileSizes;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Names;
import dev.tarn.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Writes checked rows to one snapshot of a table, and says which later commits that survives. */
final class RowWrite {
  /**
   * A load that leaves at least this many partitions under {@link #TINY} of the target is
   * scattered.
   */
  private static final int MANY_PARTITIONS = 50;

  private static final double TINY = 1.0 / 32;

  private final Tarn tarn;
  private final Database database;
  private final Handle table;
  private final Snapshot base;
  private final LoadOptions options;
  private final RowKey key;
  private final Operation operation;
  private final FileSizes sizes;
  private final Terms terms;

  RowWrite(
      Tarn tarn, Database database, Handle table, Snapshot base, LoadOptions options, RowKey key) {
    this(tarn, database, table, base, options, key, Terms.of(options));
  }

  RowWrite(
      Tarn tarn,
      Database database,
      Handle table,
      Snapshot base,
      LoadOptions options,
      RowKey key,
      Terms terms) {
    this.terms = terms;
    this.tarn = tarn;
    this.database = database;
    this.table = table;
    this.base = base;
    this.options = options;
    this.key = key;
    this.operation = Operation.valueOf(options.mode.name());
    this.sizes = FileSizes.of(options.table.targetFileSize.orElse(base.definition().fileSize()));
  }

  /** Refuses input whose own keys would make a doubled or arbitrary row. */
  static void checkKeys(
      Database database, Source rows, RowKey key, Operation operation, TableFormat format) {
    if (operation == Operation.DELETE) {
      return;
    }
    checkSeparators(database, rows, key, format);
    if (operation == Operation.UPSERT) {
      key.requireOrdered(database, rows);
    } else if (format.hasUniqueKeys() && !key.columns().isEmpty()) {
      key.of(database, rows)
          .repeated()
          .ifPresent(
              repeated -> {
                throw notUnique("the input has duplicate rows for the key " + repeated);
              });
    }
  }

  static void checkSeparators(Database database, Source rows, RowKey key, TableFormat format) {
    for (String separator : format.keySeparators(key.columns())) {
      key.columns().stream()
          .filter(column -> rows.schema().field(column).type() == DataType.Primitive.STRING)
          .flatMap(column -> rows.textContaining(database, column, separator).stream())
          .findFirst()
          .ifPresent(
              text -> {
                throw new TarnException(
                    ErrorCode.INVALID_INPUT,
                    "the key value '"
                        + text
                        + "' contains '"
                        + separator
                        + "', which this format puts between a key's values, so two keys could become one. Change the value, or use another key.");
              });
    }
  }

  /** Refuses an append of record keys that the table has. */
  void checkAgainstTable(Source rows) {
    uniqueKeys(rows)
        .flatMap(keys -> keys.foundIn(base, base.files()))
        .ifPresent(
            found -> {
              throw notUnique("the table has a row with the key " + found + " already");
            });
  }

  private Optional<KeySet> uniqueKeys(Source rows) {
    return operation == Operation.APPEND
            && table.adapter().hasUniqueKeys()
            && !key.columns().isEmpty()
        ? Optional.of(key.of(database, rows))
        : Optional.empty();
  }

  private static TarnException notUnique(String fact) {
    return new TarnException(
        ErrorCode.INVALID_INPUT,
        fact
            + ", and in this format a key is unique. Use --mode upsert to keep the newest row, or a key that tells the rows apart.");
  }

  /** The first commit of a new table, which is made even for no rows. */
  LoadResult create(Source rows) {
    return commit(rows, plan(rows), Status.CREATED);
  }

  LoadResult run(Source rows) {
    return run(rows, plan(rows));
  }

  LoadResult run(Source rows, RowChanger changer) {
    if (changer.changesNothing()
        && !terms.leaveReceipt()
        && (operation != Operation.OVERWRITE || base.files().isEmpty())) {
      return new LoadResult(
          Status.UNCHANGED, 0, 0, 0, 0, changer.counts().stale(), 0, 0, 0, base.version());
    }
    return commit(rows, changer, Status.COMMITTED);
  }

  private RowChanger plan(Source rows) {
    return switch (options.mode) {
      case APPEND -> RowChanger.append(database, base, rows);
      case OVERWRITE -> RowChanger.overwrite(database, base, rows);
      case UPSERT -> RowChanger.upsert(database, base, key, rows);
      case DELETE -> RowChanger.delete(database, base, key, rows);
    };
  }

  private LoadResult commit(Source rows, RowChanger changer, Status status) {
    checkPartitionTexts(rows);
    Optional<KeySet> keys = changer.keys().or(() -> uniqueKeys(rows));
    Commits.Committed done =
        new Commits(tarn.storage(), table)
            .write(
                database,
                base,
                operation,
                List.of(),
                writer -> {
                  RowChanger.Outcome written = changer.write(writer, sizes);
                  return newest -> revalidate(written, keys, newest);
                });
    Change change = done.change();

    noteScatter(change.added());
    RowChanger.Outcome counts = changer.counts();
    long deleted =
        operation == Operation.OVERWRITE ? FileSizes.rows(change.removed()) : counts.deleted();
    return new LoadResult(
        status,
        options.mode == LoadOptions.Mode.DELETE ? deleted : counts.inserted() + counts.updated(),
        counts.inserted(),
        counts.updated(),
        deleted,
        counts.stale(),
        change.added().size(),
        change.removed().size(),
        FileSizes.bytes(change.added()),
        done.version());
  }

  private Change revalidate(RowChanger.Outcome written, Optional<KeySet> keys, Snapshot newest) {
    Ordering ordering = base.definition().layout().ordering();
    terms.requireOpen(base, newest);
    if (operation == Operation.OVERWRITE) {
      // It takes effect as if it began now, so it also replaces what was appended meanwhile.
      return terms.change(written.added(), terms.replaced(newest, written.added()), ordering);
    }
    Commits.requireLive(newest, written.removed());
    if ((keys.isPresent() || base.buckets().isPresent())
        && !newest.version().equals(base.version())) {
      Map<Location, DataFile.Pending> seen =
          base.files().stream().collect(toMap(DataFile::location, DataFile::pending));
      List<DataFile> arrived =
          newest.files().stream()
              .filter(file -> !file.pending().equals(seen.get(file.location())))
              .toList();
      Set<Partition> buckets =
          written.added().stream()
              .map(DataFile::partition)
              .filter(place -> place.bucket() != Partition.NO_BUCKET)
              .collect(toSet());
      if (arrived.stream().anyMatch(file -> buckets.contains(file.partition()))
          || keys.flatMap(set -> set.foundIn(newest, arrived)).isPresent()) {
        throw new Commits.Outdated();
      }
    }
    return terms.change(written.added(), written.removed(), ordering);
  }

  /** Before the transaction begins, which in some formats is what makes a new table. */
  void checkPartitionTexts(Source rows) {
    for (PartitionField field :
        operation == Operation.DELETE ? List.<PartitionField>of() : base.partitionFields()) {
      if (TableScans.isEmptyNull(base, base.definition().schema().field(field.column()))) {
        List<String> texts = rows.texts(database, field.column(), TableWriter.MAX_PARTITIONS);
        texts.forEach(
            text ->
                base.requireStorable(
                    Partition.of(List.of(new Partition.Entry(field, new Value.Text(text))))));
        if (texts.contains("")) {
          tarn.listener()
              .notice(
                  "Empty texts in the partition column "
                      + Names.quote(field.column())
                      + " become null: "
                      + table.format().title()
                      + " does not tell the two apart.");
        }
      }
    }
  }

  private void noteScatter(List<DataFile> files) {
    long partitions = files.stream().map(DataFile::partition).distinct().count();
    long bytes = FileSizes.bytes(files);
    if (operation != Operation.UPSERT
        && operation != Operation.DELETE
        && partitions >= MANY_PARTITIONS
        && bytes < TINY * sizes.target() * partitions) {
      String columns =
          Names.join(
              base.partitionFields().stream()
                  .map(PartitionField::column)
                  .distinct()
                  .limit(LayoutRules.MAX_CLUSTERING_COLUMNS)
                  .toList());
      tarn.listener()
          .notice(
              "These rows were scattered over %d partitions, in small files of %s on average. Unless much more data follows for each, %s."
                  .formatted(
                      partitions,
                      new ByteSize(bytes / files.size()),
                      columns.isEmpty()
                          ? "use fewer buckets"
                          : "partition more coarsely (a longer time grain, fewer buckets), or use "
                              + LayoutRules.clusteringFlag(table.format())
                              + " "
                              + columns
                              + " instead"));
    }
  }
}
