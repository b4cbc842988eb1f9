package dev.tarn.server.iceberg;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.DropMode;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Page;
import dev.tarn.catalog.Revision;
import dev.tarn.core.Format;
import dev.tarn.server.http.Warehouses;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.exceptions.NotFoundException;

/**
 * The Iceberg tables of the catalog. Delta and Hudi tables only take up their names here: they
 * cannot be listed, loaded, renamed or dropped.
 */
final class Tables {
  private final Catalog catalog;
  private final MetadataFiles files;

  Tables(Catalog catalog, MetadataFiles files) {
    this.catalog = catalog;
    this.files = files;
  }

  List<String> list(Name schema, Page page) {
    return Attempts.on(schema, () -> catalog.tableNames(schema, Format.ICEBERG, page));
  }

  Entry entry(Name table) {
    return catalog
        .find(table)
        .filter(entry -> entry.table().format() == Format.ICEBERG)
        .orElseThrow(() -> Names.noTable(table));
  }

  /** Always asks the database for the pointer, as any other process may have moved it. */
  Loaded load(Name table) {
    Entry entry = entry(table);
    while (true) {
      try {
        return new Loaded(entry, files.current(entry));
      } catch (NotFoundException e) {
        // Later commits may have cleared the file away since the pointer was read.
        Entry newer = entry(table);
        if (newer.revision().equals(entry.revision())) {
          throw e;
        }
        entry = newer;
      }
    }
  }

  void rename(Name from, Name to) {
    Attempts.on(
        to,
        () -> {
          Revision read = entry(from).revision();
          if (from.equals(to)) {
            throw Names.tableExists(to);
          }
          return catalog.alter(from, List.of(new Edit.Rename(to)), Optional.of(read));
        });
  }

  void drop(Name table) {
    remove(table, read -> catalog.drop(table, DropMode.RESTRICT, read));
  }

  void purge(Name table, Warehouses warehouses) {
    remove(table, read -> warehouses.purge(catalog, table, read));
  }

  private void remove(Name table, Predicate<Optional<Revision>> removal) {
    if (!Attempts.on(table, () -> removal.test(Optional.of(entry(table).revision())))) {
      throw Names.noTable(table);
    }
  }
}
