package dev.tarn;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.PointerSwap;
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
    Format format = entry.table().format();
    TableFormat adapter = Formats.adapter(storage, format);
    if (entry.table().metadata().isPresent()) {
      return Optional.of(new Handle(location(), format, adapter, adapter.open(location(), this)));
    } else if (adapter.holdsTable(location())) {
      return Optional.of(new Handle(location(), format, adapter, adapter.open(location())));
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

  private Entry reload() {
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

  private static Optional<Location> file(Entry table) {
    return table.table().metadata().map(Location::parse);
  }

  @Override
  public String toString() {
    return entry.name().brief();
  }
}
