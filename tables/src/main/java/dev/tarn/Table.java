package dev.tarn;

import dev.tarn.catalog.Name;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.core.Location;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.engine.query.TableQuery;
import dev.tarn.engine.sql.Database;
import dev.tarn.filter.Filter;
import dev.tarn.filter.Pruner;
import dev.tarn.format.Operation;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.TableDefinition;
import dev.tarn.metadata.TableMetadata;
import dev.tarn.schema.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** A table on disk. Every call sees its newest version, and may run beside other writers. */
public final class Table {
  private final Tarn tarn;
  private final Place place;
  private final Handle handle;

  Table(Tarn tarn, Place place, Handle handle) {
    this.place = place;
    this.tarn = tarn;
    this.handle = handle;
  }

  public Format format() {
    return handle.format();
  }

  public Location location() {
    return handle.location();
  }

  /** Present when the table was opened by its name in the catalog. */
  public Optional<Name> name() {
    return place instanceof NamedPlace named ? Optional.of(named.name()) : Optional.empty();
  }

  /** Reads metadata only. */
  public Description describe() {
    return guarded("reading", () -> Description.of(handle, handle.store().current()));
  }

  /** The definition that {@link #describe} gives, without going through the table's files. */
  public TableDefinition definition() {
    return guarded("reading", () -> Description.shown(handle.store().current().definition()));
  }

  /** The history, oldest first, without what Hudi has archived. */
  public List<TimelineEntry> timeline() {
    return metadata().timeline();
  }

  /** All the history that the table still keeps. */
  public List<TimelineEntry> timelineWithArchive() {
    return metadata().timelineWithArchive();
  }

  /** The last completed commit; empty before the first. */
  public Optional<Version> version() {
    return metadata().latestCommit();
  }

  Handle handle() {
    return handle;
  }

  private TableMetadata metadata() {
    return TableMetadata.read(location(), format(), handle.store());
  }

  /** Counts what a reader must open for an SQL condition, without opening a data file. */
  public Explanation explain(String where) {
    return tarn.withDatabase(
        "reading " + location(),
        database -> {
          Snapshot snapshot = handle.store().current();
          Schema schema = snapshot.definition().schema();
          Filter filter = TableQuery.filter(database, schema, where);
          if (filter.keepsEveryFile()) {
            tarn.listener().notice("Every file is read: " + Explanation.NO_PRUNING);
          }
          return Explanation.of(
              snapshot.files(), new Pruner(schema).matching(filter, snapshot.files()));
        });
  }

  /** Lists the live files with their partitions and bounds, without opening a data file. */
  public FileListing files() {
    return guarded("reading", () -> FileListing.of(tarn, handle.store().current()));
  }

  /** Lists the files of an earlier version. */
  public FileListing files(Version version) {
    return guarded("reading", () -> FileListing.of(tarn, handle.store().at(version)));
  }

  /** Runs one SELECT in DuckDB's SQL, in UTC, over this table as {@code t}. */
  public Rows query(String sql) {
    return query(sql, handle.store()::current);
  }

  /** Runs a query over an earlier version. */
  public Rows query(String sql, Version version) {
    return query(sql, () -> handle.store().at(version));
  }

  private Rows query(String sql, Supplier<Snapshot> version) {
    return rows(
        database -> {
          Snapshot snapshot = handle.readable(version.get());
          TableQuery.Prepared prepared = TableQuery.prepare(database, snapshot, sql);
          return new Rows(
              database, prepared.sql(), Explanation.of(snapshot.files(), prepared.read()));
        });
  }

  /** The version that was current at a time. */
  public Version versionAt(Instant time) {
    return History.versionAt(handle, time);
  }

  /**
   * Reads a version id, or a time such as {@code 2026-03-01 12:00} in UTC unless it has an offset.
   */
  public Version resolveVersion(String versionOrTime) {
    return History.resolve(handle, versionOrTime);
  }

  /** Joins each label to the newest row of this table for its key, at or before its time. */
  public Rows asOfJoin(List<Input> labels, AsOfOptions options) {
    return rows(database -> PointInTime.join(tarn, database, handle, labels, options));
  }

  /** Refuses, as a load would, if the table uses something that Tarn cannot write through. */
  public void requireLoadable(LoadOptions.Mode mode) {
    guarded(
        "reading", () -> handle.allowing(handle.store().current(), Operation.valueOf(mode.name())));
  }

  /** Writes rows in the table's layout, in one commit. */
  public LoadResult load(List<Input> inputs, LoadOptions options) {
    return tarn.load(inputs, options, work -> work.apply(place));
  }

  /**
   * Rewrites files and changes no row. Rows appended meanwhile survive; if another writer changes a
   * file that is being rewritten, that part is planned again.
   */
  public OptimizeResult optimize(OptimizeOptions options) {
    return tarn.withDatabase(
        "optimizing " + location(),
        database -> new Optimizer(tarn, database, handle, options).run());
  }

  /** Changes the layout, columns or properties in one commit, and rewrites no file. */
  public Description alter(Alteration alteration) {
    guarded("altering", () -> alteration.commit(tarn, handle));
    return describe();
  }

  /** Makes an earlier version's rows current again, as a new version; returns the current one. */
  public Optional<Version> restore(Version version) {
    return guarded("restoring", () -> History.restore(tarn, handle, version));
  }

  /** Lists the files that {@link #vacuum} would delete. */
  public VacuumResult planVacuum(Duration olderThan) {
    return guarded("listing", () -> newVacuum(olderThan).preview());
  }

  /**
   * Forgets the versions that were replaced longer ago than a time, and deletes the files that no
   * kept version and no running writer needs.
   */
  public VacuumResult vacuum(Duration olderThan) {
    return guarded("vacuuming", () -> newVacuum(olderThan).run());
  }

  private Vacuum newVacuum(Duration olderThan) {
    place.requireOwnFolder();
    return new Vacuum(tarn.storage(), handle, olderThan);
  }

  private <T> T guarded(String doing, Supplier<T> work) {
    return Tarn.guarded(doing + " " + location(), work);
  }

  private Rows rows(Function<Database, Rows> prepare) {
    return guarded(
        "reading",
        () -> {
          Database database = tarn.newDatabase();
          try {
            return prepare.apply(database);
          } catch (RuntimeException e) {
            database.close();
            throw e;
          }
        });
  }
}
