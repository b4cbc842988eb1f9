package dev.tarn.server.iceberg;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.TableRef;
import dev.tarn.catalog.Warehouse;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.server.http.Warehouses;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/**
 * The ways in which a table gets its name: made at once, staged and then committed, or registered.
 */
final class Creations {
  private final Catalog catalog;
  private final MetadataFiles files;
  private final Warehouses warehouses;

  Creations(Catalog catalog, MetadataFiles files, Warehouses warehouses) {
    this.catalog = catalog;
    this.files = files;
    this.warehouses = warehouses;
  }

  Loaded create(Name name, CreateTableRequest request) {
    TableMetadata metadata = plan(name, request);
    NewTable table =
        NewTable.of(
            name, metadata, Updates.admit(metadata, warehouses), request.location() == null);
    Entry made =
        Attempts.on(
            name,
            () ->
                files.publish(List.of(table.first()), () -> catalog.create(name, table.content())));
    return files.remember(made, table.first());
  }

  /** Returns metadata for the client to write data against. The name stays free. */
  Document stage(Name name, CreateTableRequest request) {
    TableMetadata metadata = plan(name, request);
    Updates.admit(metadata, warehouses);
    if (request.location() == null) {
      files.markStaged(metadata);
    }
    return Document.of(metadata);
  }

  /** Works out the commit of a staged table. Writes nothing. */
  NewTable finish(Name name, UpdateTableRequest request) {
    if (catalog.find(name).isPresent()) {
      throw new CommitFailedException("Requirement failed: table already exists");
    }
    requireSchema(name);
    TableMetadata metadata = Updates.first(request);
    Location folder = Updates.admit(metadata, warehouses);
    return NewTable.of(name, metadata, folder, files.isStaged(metadata));
  }

  Loaded register(Name name, RegisterTableRequest request) {
    Location file = warehouses.admit(request.metadataLocation());
    if (!request.overwrite()) {
      requireFree(name);
    }
    Document found = files.read(file);
    Location folder = Updates.admit(found.metadata(), warehouses);
    // A file with a catalog's kind of name tells Tarn's writers by path to keep off.
    boolean byPath = MetadataFiles.isByPath(file);
    Document first =
        byPath ? MetadataFiles.named(found.metadata(), Optional.of(found.file())) : found;
    TableRef table = new TableRef(Format.ICEBERG, folder, false, Optional.of(first.file()));
    Entry entry =
        Attempts.on(
            name,
            () ->
                files.publish(
                    byPath ? List.of(first) : List.of(),
                    () -> {
                      Optional<Entry> taken =
                          catalog
                              .find(name)
                              .filter(
                                  old ->
                                      request.overwrite()
                                          && old.table().format() == Format.ICEBERG);
                      return taken.isPresent()
                          ? catalog.alter(
                              name, List.of(new Edit.SetTable(table)), taken.map(Entry::revision))
                          : catalog.create(name, Content.of(table));
                    }));
    return files.remember(entry, first);
  }

  private TableMetadata plan(Name name, CreateTableRequest request) {
    requireFree(name);
    String location =
        request.location() == null
            ? Warehouse.newFolder(catalog, name, warehouses.first()).toString()
            : request.location();
    return Wire.checking(
        () ->
            TableMetadata.newTableMetadata(
                request.schema(),
                Objects.requireNonNullElse(request.spec(), PartitionSpec.unpartitioned()),
                Objects.requireNonNullElse(request.writeOrder(), SortOrder.unsorted()),
                location,
                request.properties()));
  }

  /** Refuses before anything is written. The catalog checks again when it takes the name. */
  private void requireFree(Name name) {
    if (catalog.find(name).isPresent()) {
      throw Names.tableExists(name);
    }
    requireSchema(name);
  }

  private void requireSchema(Name table) {
    if (catalog.find(table.parent()).isEmpty()) {
      throw Names.noNamespace(table.parent());
    }
  }

  /** A table that has yet to be written and named. */
  record NewTable(Name name, Content content, Document first) {
    static NewTable of(Name name, TableMetadata metadata, Location folder, boolean managed) {
      Document first = MetadataFiles.named(metadata, Optional.empty());
      return new NewTable(
          name,
          Content.of(new TableRef(Format.ICEBERG, folder, managed, Optional.of(first.file()))),
          first);
    }
  }
}
