package dev.tarn;

import dev.tarn.catalog.Name;
import dev.tarn.catalog.TableRef;
import dev.tarn.core.Location;
import dev.tarn.format.MetadataPointer;
import dev.tarn.format.TableFormat;
import dev.tarn.format.TableStore;
import dev.tarn.layout.TableDefinition;
import dev.tarn.storage.Storage;
import java.util.Optional;

/**
 * A table on its way into the catalog. It gets its name only when it is whole, so a name never
 * stands for half a table; until then, its metadata pointer is kept here.
 */
final class UnnamedPlace implements Place, MetadataPointer {
  private final Storage storage;
  private final Name name;
  private final Location location;
  private Optional<Location> metadata = Optional.empty();

  UnnamedPlace(Storage storage, Name name, Location location) {
    this.storage = storage;
    this.name = name;
    this.location = location;
  }

  @Override
  public Location location() {
    return location;
  }

  @Override
  public Optional<Handle> open() {
    return Formats.detect(storage, location)
        .map(
            format -> {
              TableFormat adapter = Formats.adapter(storage, format);
              return new Handle(location, format, adapter, adapter.open(location, this));
            });
  }

  @Override
  public TableStore create(TableFormat adapter, TableDefinition definition) {
    return adapter.create(location, definition, this);
  }

  @Override
  public Optional<Location> current() {
    return metadata;
  }

  @Override
  public boolean swap(Optional<Location> expected, Location next) {
    boolean matches = metadata.equals(expected);
    if (matches) {
      metadata = Optional.of(next);
    }
    return matches;
  }

  /** Empty if no table was made. */
  Optional<TableRef> made(boolean managed) {
    return Formats.detect(storage, location)
        .map(format -> new TableRef(format, location, managed, metadata.map(Location::address)));
  }

  @Override
  public String toString() {
    return name.brief();
  }
}
