package dev.tarn;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Page;
import dev.tarn.catalog.TableRef;
import dev.tarn.catalog.Warehouse;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.iceberg.IcebergFormat;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Finds tables by name, and gives names to new and existing ones. */
final class NamedTables {
  private final Tarn tarn;
  private final Storage storage;
  private final Catalog catalog;

  NamedTables(Tarn tarn) {
    this.tarn = tarn;
    this.storage = tarn.storage();
    this.catalog = tarn.catalog();
  }

  Place place(Entry table) {
    return new NamedPlace(storage, catalog, table);
  }

  Optional<Place> find(String text) {
    return catalog.find(Name.parse(text, Level.TABLE)).map(this::place);
  }

  Place existing(String text) {
    return find(text)
        .orElseThrow(
            () ->
                new TarnException(
                    ErrorCode.TABLE_NOT_FOUND,
                    "there is no table "
                        + text
                        + " in the catalog. See the names with 'tarn catalog list'; for a folder of that name, write ./"
                        + text));
  }

  <T> T writing(String text, Function<Place, T> work) {
    Optional<Place> found = find(text);
    if (found.isPresent()) {
      return work.apply(found.get());
    } else if (storage.exists(Location.parse("./" + text))) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "'"
              + text
              + "' reads as a new catalog name, but there is a file or folder of that name here. Give the table before the input files; for a folder, write ./"
              + text);
    }
    Name name = Name.parse(text, Level.TABLE);
    Name owner = name.upTo(Level.CATALOG);
    if (!owner.equals(Name.DEFAULT_CATALOG) && catalog.find(owner).isEmpty()) {
      throw new TarnException(
          ErrorCode.CATALOG_NOT_FOUND,
          "there is no catalog "
              + owner
              + ". Make it with 'tarn catalog create catalog "
              + owner
              + "', or name the table as schema.table.");
    }
    UnnamedPlace place = new UnnamedPlace(storage, name, newFolder(name));
    T result = erasingOnFailure(place, () -> work.apply(place));
    try {
      erasingOnFailure(
          place,
          () ->
              place
                  .made(true)
                  .map(
                      table -> {
                        catalog.ensure(name.parent());
                        return catalog.create(name, Content.of(table));
                      }));
      return result;
    } catch (TarnException e) {
      if (e.code() != ErrorCode.TABLE_EXISTS) {
        throw e;
      }
      return work.apply(existing(text));
    }
  }

  Entry create(Name name, Optional<Location> folder, Content content, Consumer<Place> make) {
    requireFree(name);
    UnnamedPlace place = new UnnamedPlace(storage, name, folder.orElseGet(() -> newFolder(name)));
    Supplier<Entry> work =
        () -> {
          make.accept(place);
          return catalog.create(
              name, content.withTable(place.made(folder.isEmpty()).orElseThrow()));
        };
    return folder.isPresent() ? work.get() : erasingOnFailure(place, work);
  }

  Entry register(Name name, Place folder, Content content) {
    requireFree(name);
    Handle table = Tarn.require(folder);
    // A file-system table stays one, since whoever writes to it by path would fork it otherwise.
    Optional<Location> metadata =
        newestMetadata(table).filter(file -> !file.name().matches("v\\d+\\..*"));
    if (metadata.isPresent()) {
      requireUnnamed(table.location(), name);
      tarn.listener()
          .notice(
              "This catalog now decides which metadata file of "
                  + table.location()
                  + " is current. Stop writing to the table through any other catalog.");
    }
    return catalog.create(
        name,
        content.withTable(
            new TableRef(
                table.format(), table.location(), false, metadata.map(Location::address))));
  }

  Entry adopt(Name name) {
    Entry entry = catalog.load(name);
    TableRef table = entry.table();
    if (table.metadata().isPresent()) {
      return entry;
    }
    Location metadata =
        newestMetadata(Tarn.require(place(entry)))
            .orElseThrow(
                () ->
                    new TarnException(
                        ErrorCode.UNSUPPORTED,
                        "only Iceberg tables commit through the catalog, and "
                            + name.brief()
                            + " is a "
                            + table.format().title()
                            + " table. It works by name as it is."));
    requireUnnamed(table.location(), name);
    TableRef adopted =
        new TableRef(
            table.format(), table.location(), table.managed(), Optional.of(metadata.address()));
    Handle handle =
        Tarn.require(
            place(
                catalog.alter(
                    name, List.of(new Edit.SetTable(adopted)), Optional.of(entry.revision()))));
    // The catalog's first file in the folder is what stops Tarn's writers by path.
    new Commits(storage, handle).loop(newest -> handle.store().alter(newest, newest.definition()));
    return catalog.load(name);
  }

  private Optional<Location> newestMetadata(Handle table) {
    return table.adapter() instanceof IcebergFormat iceberg
        ? iceberg.currentMetadata(table.location())
        : Optional.empty();
  }

  private void requireFree(Name name) {
    catalog.load(name.parent());
    if (catalog.find(name).isPresent()) {
      throw new TarnException(
          ErrorCode.TABLE_EXISTS,
          "the table " + name.brief() + " exists already. Choose another name.");
    }
  }

  /**
   * Two pointers into one folder would be two histories, each of which vacuums the other's files.
   */
  private void requireUnnamed(Location folder, Name except) {
    Optional<Entry> named =
        search(
            catalog,
            Name.ROOT,
            entry -> entry.table().location().equals(folder) && !entry.name().equals(except));
    if (named.isPresent()) {
      throw new TarnException(
          ErrorCode.TABLE_EXISTS,
          "the table at "
              + folder
              + " is in the catalog already, as "
              + named.get().name().brief()
              + ". Use that name, or rename it.");
    }
  }

  /** The first table that matches, of those below entries that are in use. */
  static Optional<Entry> search(Catalog catalog, Name below, Predicate<Entry> wanted) {
    for (Entry entry : catalog.list(below, Page.ALL)) {
      Optional<Entry> found =
          entry.name().level() == Level.TABLE
              ? Optional.of(entry).filter(wanted)
              : Optional.of(entry)
                  .filter(Entry::inUse)
                  .flatMap(parent -> search(catalog, parent.name(), wanted));
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  private Location newFolder(Name name) {
    return Warehouse.newFolder(catalog, name, tarn.warehouse());
  }

  /** Nobody else knows the folder yet, unless a commit of unknown outcome has named it. */
  private <T> T erasingOnFailure(Place place, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      if (!(e instanceof TarnException known && known.code() == ErrorCode.COMMIT_UNKNOWN)) {
        try {
          storage.deleteTree(place.location());
        } catch (TarnException also) {
          e.addSuppressed(also);
        }
      }
      throw e;
    }
  }
}
