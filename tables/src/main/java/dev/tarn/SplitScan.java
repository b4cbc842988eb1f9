package dev.tarn;

import dev.tarn.core.ByteSize;
import dev.tarn.core.ReadOptions;
import dev.tarn.core.Version;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.sql.Database;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads one version of a table, or plain files, in splits: for engines that spread a scan over
 * their own workers. Each process makes its own from the same arguments. Not a stable API.
 */
public abstract class SplitScan {
  /**
   * The version that a scan reads, with its columns.
   *
   * @param folder where the table is, whatever it is called
   * @param version null before the table's first commit
   */
  public record Pin(String folder, @Nullable Version version, Schema schema)
      implements Serializable {}

  /**
   * The rows of a split's files.
   *
   * @param ordered whether they come in the same order every time
   */
  record Opened(Source rows, boolean ordered) {}

  private final Tarn tarn;
  private final String name;

  SplitScan(Tarn tarn, String name) {
    this.tarn = tarn;
    this.name = name;
  }

  /** Fixes the table's newest version, or else the one that an id or a time names. */
  public static Pin pin(Tarn tarn, String table, Optional<String> asOf) {
    return Tarn.guarded("reading " + table, () -> TableSplits.pinned(tarn, table, asOf));
  }

  public static SplitScan ofTable(Tarn tarn, String table, Pin pin) {
    return new TableSplits(tarn, table, pin);
  }

  /** The columns that a load would find in files. Text is read to its end for this. */
  public static Schema columnsOf(Tarn tarn, String pathOrGlob, ReadOptions options) {
    return tarn.withDatabase(
        "reading " + pathOrGlob, database -> FileSplits.infer(database, pathOrGlob, options));
  }

  /** Reads files as a load into a table with these columns would, ignoring other columns. */
  public static SplitScan ofFiles(
      Tarn tarn, String pathOrGlob, ReadOptions options, Schema columns) {
    return new FileSplits(tarn, pathOrGlob, options, columns);
  }

  /**
   * Plans splits of about one size.
   *
   * @param where a condition in DuckDB's SQL, by which files are left out
   */
  public final List<Split> splits(Optional<String> where, ByteSize size) {
    return Tarn.guarded("planning to read " + name, () -> plan(where, size));
  }

  /** Reads some columns of a split's matching rows, in the same order every time. */
  public final SplitRows read(Split split, List<Field> columns, Optional<String> where) {
    return Tarn.guarded(
        "reading " + name,
        () -> {
          Database database = tarn.newDatabase();
          try {
            Opened opened = open(database, split);
            Source rows = opened.rows();
            if (split.parts() > 1) {
              long count = rows.rows();
              rows =
                  rows.slice(
                      count * split.part() / split.parts(),
                      count * (split.part() + 1) / split.parts());
            }
            return new SplitRows(database, rows, columns, where, opened.ordered());
          } catch (RuntimeException e) {
            database.close();
            throw e;
          }
        });
  }

  final Tarn tarn() {
    return tarn;
  }

  final String name() {
    return name;
  }

  abstract List<Split> plan(Optional<String> where, ByteSize size);

  abstract Opened open(Database database, Split split);
}
