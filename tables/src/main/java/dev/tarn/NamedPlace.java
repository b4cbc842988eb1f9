package dev.tarn;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.PointerSwap;
import dev.tarn.catalog.TableRef;
import dev.tarn.catalog.Warehouse;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.MetadataPointer;
import dev.tarn.format.TableFormat;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.Optional;

/** A table of the catalog. Commits through its pointer stop once the name is gone or reused. */
final class NamedPlace implements Place, MetadataPointer {
  private final Storage storage;
  private final Catalog catalog;
  private final Entry entry;
  private boolean follows = true;

  NamedPlace(Storage storage, Catalog catalog, Entry entry) {
    this.storage = storage;
    this.catalog = catalog;
    this.entry = entry;
  }

  Name name() {
    return entry.name();
  }

  /** Stays at the entry's own metadata file, for reading. */
  NamedPlace pinned() {
    follows = false;
    return this;
  }

  @Override
  public Location location() {
    return entry.table().location();
  }

  @Override
  public Optional<Handle> open() {
    return Optional.of(open(this));
  }

  Handle open(MetadataPointer pointer) {
    Format format = entry.table().format();
    TableFormat adapter = Formats.adapter(storage, format);
    if (entry.table().metadata().isPresent()) {
      return new Handle(location(), format, adapter, adapter.open(location(), pointer));
    } else if (adapter.holdsTable(location())) {
      return new Handle(location(), format, adapter, adapter.open(location()));
    }
    throw new TarnException(
        ErrorCode.TABLE_DAMAGED,
        "the catalog has "
            + this
            + " at "
            + location()
            + ", where there is no "
            + format.title()
            + " table. Put it back, or remove the name with 'tarn catalog drop'.");
  }

  @Override
  public void requireOwnFolder() {
    TableRef own = entry.table();
    Optional<Location> real = Warehouse.real(location());
    Optional<Entry> other =
        NamedTables.search(
            catalog,
            Name.ROOT,
            each ->
                each.revision().id() != entry.revision().id()
                    && mayClash(own, each.table())
                    && Warehouse.real(each.table().location()).equals(real));
    if (other.isPresent()) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          this
              + " shares its folder with "
              + other.get().name().brief()
              + ", whose files a vacuum would delete. Drop the name that you do not need, or load one of the two into a new table.");
    }
  }

  /** The catalog never chooses a folder twice, and two names for one log are one table. */
  private static boolean mayClash(TableRef one, TableRef other) {
    return !(one.managed() && other.managed())
        && (one.format() != other.format()
            || one.metadata().isPresent()
            || other.metadata().isPresent());
  }

  @Override
  public Optional<Location> current() {
    return file(follows ? reload() : entry);
  }

  @Override
  public boolean swap(Optional<Location> expected, Location next) {
    Entry now = reload();
    if (!file(now).equals(expected)) {
      return false;
    }
    try {
      catalog.commit(List.of(PointerSwap.of(now, next.address())));
      return true;
    } catch (TarnException e) {
      if (e.code() == ErrorCode.CONFLICT) {
        return false;
      }
      throw e;
    }
  }

  Entry reload() {
    Entry now = catalog.load(entry.name());
    if (now.revision().id() != entry.revision().id()
        || !now.table().location().equals(location())
        || now.table().metadata().isEmpty()) {
      throw new TarnException(
          ErrorCode.TABLE_NOT_FOUND,
          this + " was replaced or moved meanwhile. Nothing was changed; run the command again.");
    }
    return now;
  }

  static Optional<Location> file(Entry table) {
    return table.table().metadata().map(Location::parse);
  }

  @Override
  public String toString() {
    return entry.name().brief();
  }
}
