package dev.tarn;

import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Listener;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.input.Inputs;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.write.Changelog;
import dev.tarn.engine.write.Job;
import dev.tarn.engine.write.TableWriter;
import dev.tarn.format.Change;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.format.TableFormat;
import dev.tarn.format.Transaction;
import dev.tarn.layout.Feature;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/**
 * A load in two phases, for engines such as Flink: any number of processes stage parts, and one
 * commits a list of them. A part is known by a short name, and waits in the table's folder. Use
 * each instance from one thread.
 */
public final class StagedLoad {
  /** An optional last column of the rows, which is true where a row deletes its key. */
  public static final Field DELETED = Changelog.DELETED;

  /** What a row does to others with its key. */
  public enum Keys {
    /** Nothing; where a format's keys are unique, a repeated one is refused. */
    APPEND,
    UPSERT,
    /** An upsert if the table or the options have a key, and otherwise an append. */
    UPSERT_IF_KEYED
  }

  /** Which of the table's rows a commit removes. */
  public enum Replaces {
    NOTHING,
    /** Those of the partitions that get rows. */
    PARTITIONS,
    TABLE
  }

  /**
   * How rows are loaded.
   *
   * @param table describes a new table; {@link #check} refuses an existing one that contradicts it
   * @param allowsReplay whether a stream may append on from a position that the table has passed
   */
  public record Options(TableOptions table, Keys keys, Replaces replaces, boolean allowsReplay) {}

  /**
   * One commit of a stream. The table stores the stream's position with the rows, which tells a
   * later attempt whether the commit has landed.
   *
   * @param from the position after the stream's last commit; 0 before its first
   */
  public record Step(String stream, long from, long to) {
    public Step {
      if (!stream.matches("[\\w-]{1,64}") || from < 0 || to <= from) {
        throw new TarnException(
            ErrorCode.INVALID_USAGE,
            "a stream's name must be 1 to 64 letters, digits and hyphens, and its position must grow.");
      }
    }

    /** The step after a position. Two jobs that go on from the same one take different steps. */
    public static Step after(String stream, long position) {
      long now = System.currentTimeMillis() * 1_000_000;
      return new Step(
          stream,
          position,
          Math.max(position, now) + 1 + ThreadLocalRandom.current().nextInt(1_000_000));
    }
  }

  private final Tarn tarn;
  private final Handle table;
  private final Options options;
  private final Parts parts;
  private final StagedTarget target;

  private StagedLoad(Tarn tarn, Handle table, Options options) {
    this.tarn = tarn;
    this.table = table;
    this.options = options;
    this.parts = new Parts(tarn.storage(), table.location());
    this.target = new StagedTarget(table, table.store().current(), options);
  }

  /**
   * Refuses what {@link #open} or the first rows would run into, and changes nothing.
   *
   * @return the columns by which rows replace each other; none if they do not
   */
  public static List<String> check(Tarn tarn, String table, Schema columns, Options options) {
    if (tarn.exists(table)) {
      return Tarn.guarded("checking " + table, () -> existing(tarn, table, options).check(columns));
    } else if (options.keys() == Keys.UPSERT && options.table().key.isEmpty()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE, "an upsert needs a key to find rows by. Give --key.");
    }
    Format format = options.table().format.orElse(Format.DEFAULT);
    TableFormat adapter = Formats.adapter(tarn.storage(), format);
    TableDefinition definition =
        NewTable.define(
            format,
            adapter,
            NewTable.storable(adapter, forFormat(columns, options.table()), Listener.SILENT),
            options.table());
    return options.keys() == Keys.APPEND ? List.of() : definition.key();
  }

  private List<String> check(Schema columns) {
    target.requireAgreement();
    if (options.replaces() == Replaces.PARTITIONS) {
      new Terms(Optional.empty(), Optional.empty(), true).replaced(target.snapshot(), List.of());
    }
    try (Database database = tarn.newDatabase()) {
      target.read(database, List.of(Inputs.empty(database, columns)));
    }
    return target.upsertKey();
  }

  /** Opens a table, which is first made of these columns if it is missing. */
  public static StagedLoad open(Tarn tarn, String table, Schema columns, Options options) {
    if (!tarn.exists(table)) {
      try {
        tarn.create(table, forFormat(columns, options.table()), options.table());
      } catch (TarnException e) {
        // Every writer of a job tries, and one of them is first.
        if (!tarn.exists(table)) {
          throw e;
        }
      }
    }
    return Tarn.guarded("opening " + table, () -> existing(tarn, table, options));
  }

  private static StagedLoad existing(Tarn tarn, String table, Options options) {
    return new StagedLoad(tarn, Tarn.require(new Places(tarn).existing(table)), options);
  }

  /** An engine's columns as a new table gets them: only Iceberg has binary ones of one length. */
  public static Schema forFormat(Schema columns, TableOptions table) {
    return Feature.FIXED_BINARY.isIn(table.format.orElse(Format.DEFAULT))
        ? columns
        : columns.map(
            field ->
                field.type() instanceof DataType.Fixed
                    ? field.withType(DataType.Primitive.BINARY)
                    : field);
  }

  /** The size that data files aim for. */
  public ByteSize fileSize() {
    return new ByteSize(target.sizes().target());
  }

  public Draft newDraft() {
    return new Draft();
  }

  /** Scratch space for the rows of one part. */
  public final class Draft implements AutoCloseable {
    private final Database database = tarn.newDatabase();
    private final Path file = database.newScratchPath(".parquet");

    private Draft() {}

    /** Where the caller writes the rows, as Parquet and in the order in which they apply. */
    public Path file() {
      return file;
    }

    /** Checks the rows, stores them durably, and returns the name of their part. */
    public String stage() {
      return Tarn.guarded("writing to " + table.location(), () -> write(database, file));
    }

    @Override
    public void close() {
      database.close();
    }
  }

  private String write(Database database, Path file) {
    Source rows = target.read(database, List.of(file));
    target.check(tarn, database, rows);
    String part = parts.begin();
    try {
      parts.record(
          part, target.needsAllRows() ? keepRows(part, file) : writeFiles(database, part, rows));
      return part;
    } catch (RuntimeException e) {
      try {
        parts.release(List.of(part));
      } catch (RuntimeException again) {
        e.addSuppressed(again);
      }
      throw e;
    }
  }

  private byte[] keepRows(String part, Path file) {
    try {
      tarn.storage().upload(file, parts.aside(part, 0));
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "writing to " + table.location(), e);
    }
    return PartRecord.ofRows();
  }

  private byte[] writeFiles(Database database, String part, Source rows) {
    Snapshot snapshot = target.snapshot();
    TableWriter writer =
        new TableWriter(database, tarn.storage(), table.location(), snapshot, new Naming(part));
    Job job =
        new Job(rows, snapshot.definition().layout().ordering(), target.sizes(), Optional.empty());
    return PartRecord.ofFiles(table, snapshot, writer.writeNew(job));
  }

  /** Stands in for the transaction that will commit a part's files. */
  private final class Naming implements Transaction {
    private final String part;
    private int named;

    Naming(String part) {
      this.part = part;
    }

    @Override
    public Location newFile(Partition partition) {
      if (table.adapter().stampsFiles()) {
        target.snapshot().requireStorable(partition);
        return parts.aside(part, named++);
      }
      try (Transaction real = table.store().begin(target.snapshot(), Operation.APPEND, List.of())) {
        return Parts.inPlace(real.newFile(partition).parent(), part, named++);
      }
    }

    @Override
    public CommitOutcome commit(Snapshot base, Change change) {
      throw new IllegalStateException("a part is committed with the others");
    }
  }

  /** Gives up parts that no commit can have been asked for. */
  public void discard(List<String> names) {
    parts.release(names);
  }

  /**
   * Commits parts in the order given, unless the table has had the batch id. After any failure it
   * is safe to call again, from any process.
   */
  public LoadResult commit(List<String> names, String batchId) {
    return committing(commit -> commit.once(names, batchId));
  }

  /** The same for a step of a stream, whose earlier steps have been committed. */
  public LoadResult commit(List<String> names, Step step) {
    return committing(commit -> commit.step(names, step));
  }

  /** Refuses to go on with a stream from a position that is not the table's. */
  public void requireAt(String stream, long position) {
    committing(
        commit -> {
          commit.requireAt(table.store().current(), stream, position);
          return true;
        });
  }

  private <T> T committing(Function<StagedCommit, T> work) {
    return Tarn.guarded(
        "committing to " + table.location(),
        () -> work.apply(new StagedCommit(tarn, table, options)));
  }
}
