package dev.tarn.catalog.sql;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.DropMode;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Event;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Page;
import dev.tarn.catalog.PointerSwap;
import dev.tarn.catalog.Revision;
import dev.tarn.catalog.Stamp;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The catalog in a SQL database. It caches nothing, so any number of processes can share one. A
 * change reads its entry, works out the next version, and writes that only over the one it read.
 */
public final class SqlCatalog implements Catalog {
  private final Connections connections;
  private final Consumer<Location> eraser;
  private final String user;
  private final Consumer<Step> steps;

  private SqlCatalog(
      Connections connections, Consumer<Location> eraser, String user, Consumer<Step> steps) {
    this.connections = connections;
    this.eraser = eraser;
    this.user = user;
    this.steps = steps;
  }

  /**
   * Connects to SQLite, PostgreSQL, MariaDB or MySQL, and makes or upgrades the catalog's tables.
   *
   * @param eraser deletes the folder of a purged table
   */
  public static SqlCatalog open(String jdbcUrl, Consumer<Location> eraser) {
    return open(Address.parse(jdbcUrl), eraser);
  }

  /** Opens a SQLite file, making it and its folder if they are missing. */
  public static SqlCatalog open(Path file, Consumer<Location> eraser) {
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.CATALOG_UNAVAILABLE, "making the folder of " + file, e);
    }
    return open(Address.of(file), eraser);
  }

  private static SqlCatalog open(Address address, Consumer<Location> eraser) {
    Connections connections = new Connections(address);
    try {
      Migrations.apply(connections);
    } catch (RuntimeException e) {
      connections.close();
      throw e;
    }
    return new SqlCatalog(
        connections, eraser, System.getProperty("user.name", "anonymous"), step -> {});
  }

  /** The same catalog and pool, signing its changes with another name than the process's user. */
  public SqlCatalog as(String other) {
    return new SqlCatalog(connections, eraser, other, steps);
  }

  /** The same catalog and pool, with another way to delete purged folders. */
  public SqlCatalog erasingWith(Consumer<Location> other) {
    return new SqlCatalog(connections, other, user, steps);
  }

  SqlCatalog reporting(Consumer<Step> other) {
    return new SqlCatalog(connections, eraser, user, other);
  }

  @Override
  public Optional<Entry> find(Name name) {
    return unlessMissing(() -> load(name));
  }

  @Override
  public Entry load(Name name) {
    return read(rows -> rows.load(name)).entry();
  }

  @Override
  public List<Entry> list(Name parent, Page page) {
    return read(rows -> rows.entries(rows.parent(parent), page));
  }

  @Override
  public List<String> names(Name parent, Page page) {
    return read(rows -> rows.names(rows.parent(parent), page));
  }

  @Override
  public List<String> tableNames(Name schema, Format format, Page page) {
    return read(rows -> rows.names(rows.parent(schema), format, page));
  }

  @Override
  public Entry create(Name name, Content content) {
    return write(writes -> writes.create(name, content));
  }

  @Override
  public Entry alter(Name name, List<Edit> edits, Optional<Revision> expected) {
    Row seen = observe(name, expected);
    Draft draft = new Draft(seen.entry(), edits);
    if (!edits.isEmpty()
        && edits.stream().allMatch(new Edit.SetInUse(seen.entry().inUse())::equals)) {
      return seen.entry();
    }
    return write(writes -> writes.alter(seen, draft));
  }

  @Override
  public Entry alterAround(Name name, List<Edit> edits, Revision expected, Runnable work) {
    Row seen = observe(name, Optional.of(expected));
    Draft draft = new Draft(seen.entry(), edits);
    // A transaction is run again after a deadlock; the work must not be.
    AtomicBoolean due = new AtomicBoolean(true);
    return write(
        writes -> {
          Entry altered = writes.alter(seen, draft);
          if (due.getAndSet(false)) {
            work.run();
          }
          return altered;
        });
  }

  @Override
  public boolean drop(Name name, DropMode mode, Optional<Revision> expected) {
    return remove(name, expected, (writes, seen) -> writes.drop(seen.node(), mode)).isPresent();
  }

  @Override
  public boolean purge(Name table, Optional<Revision> expected) {
    if (table.level() != Level.TABLE) {
      throw Refusals.invalid("only a table can be purged. Name one as schema.table.");
    }
    // The name goes first: a crash then leaves files without a name, never a name without files.
    Optional<Row> dropped = remove(table, expected, Writes::dropForPurge);
    dropped.ifPresent(row -> erase(row.entry().table().location()));
    return dropped.isPresent();
  }

  private void erase(Location folder) {
    try {
      eraser.accept(folder);
    } catch (RuntimeException e) {
      throw new TarnException(
          ErrorCode.STORAGE_FAILED,
          "the table's name is dropped, but not all of its files could be deleted. Delete "
              + folder
              + " yourself.",
          e);
    }
  }

  @Override
  public List<Entry> commit(List<PointerSwap> swaps) {
    return commit(swaps, Map.of());
  }

  @Override
  public List<Entry> commit(List<PointerSwap> swaps, Map<Name, Content> newTables) {
    return write(writes -> writes.commit(swaps, newTables));
  }

  @Override
  public List<Event> changes(long after, int limit) {
    return new ChangeLog(connections).after(after, limit);
  }

  /** Deletes the start of the change log, up to a time, and returns how many events that was. */
  public long trimChanges(Instant before) {
    return new ChangeLog(connections).trim(before);
  }

  @Override
  public void close() {
    connections.close();
  }

  private Row observe(Name name, Optional<Revision> expected) {
    Row seen = read(rows -> rows.load(name));
    if (expected.isPresent() && !expected.get().equals(seen.entry().revision())) {
      throw Refusals.conflict(name);
    }
    steps.accept(Step.OBSERVED);
    return seen;
  }

  private Optional<Row> remove(
      Name name, Optional<Revision> expected, BiConsumer<Writes, Row> removal) {
    return unlessMissing(
        () -> {
          Row seen = observe(name, expected);
          return write(
              writes -> {
                removal.accept(writes, seen);
                return seen;
              });
        });
  }

  private static <T> Optional<T> unlessMissing(Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (TarnException e) {
      if (Refusals.isNotFound(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private <T> T read(Function<Rows, T> work) {
    return connections.read(sql -> work.apply(new Rows(sql)));
  }

  private <T> T write(Function<Writes, T> work) {
    return connections.write(
        sql -> {
          Stamp stamp = new Stamp(user, Instant.ofEpochMilli(System.currentTimeMillis()));
          T result = work.apply(new Writes(sql, stamp, steps));
          steps.accept(Step.WRITTEN);
          return result;
        });
  }
}
