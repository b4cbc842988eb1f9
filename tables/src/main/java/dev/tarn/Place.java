package dev.tarn;

import dev.tarn.core.Location;
import dev.tarn.format.TableFormat;
import dev.tarn.format.TableStore;
import dev.tarn.layout.TableDefinition;
import dev.tarn.storage.Storage;
import java.util.Optional;

/** Where a table is or is to be, and how its commits get there. Its text is for messages. */
interface Place {
  Location location();

  /** Empty while there is no table. */
  Optional<Handle> open();

  /** As {@link TableFormat#create}. */
  default TableStore create(TableFormat adapter, TableDefinition definition) {
    return adapter.create(location(), definition);
  }

  /** Refuses if another table is known to keep its files in the same folder. */
  default void requireOwnFolder() {}

  /** A table that is known by its folder alone. */
  record Folder(Storage storage, Location location) implements Place {
    @Override
    public Optional<Handle> open() {
      return Formats.open(storage, location);
    }

    @Override
    public String toString() {
      return location.toString();
    }
  }
}
