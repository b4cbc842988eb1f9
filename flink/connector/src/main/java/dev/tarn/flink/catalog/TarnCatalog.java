package dev.tarn.flink.catalog;

import dev.tarn.Description;
import dev.tarn.StagedLoad;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.DropMode;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Page;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.Secrets;
import dev.tarn.core.TarnException;
import dev.tarn.flink.ConnectorOptions;
import dev.tarn.flink.FlinkTypes;
import dev.tarn.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogDatabaseImpl;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.TableChange;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.catalog.exceptions.DatabaseAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotEmptyException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.TableAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.catalog.stats.CatalogTableStatistics;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** One of Tarn's catalogs, whose schemas are Flink's databases. No drop deletes data. */
final class TarnCatalog extends TablesOnly {
  private final NamedTables tables;
  private final Tarn tarn;

  TarnCatalog(String name, String defaultDatabase, NamedTables tables) {
    super(name, defaultDatabase);
    this.tables = tables;
    this.tarn = tables.tarn();
  }

  @Override
  public void open() {
    // The default one is made with its first schema; any other name may be a slip.
    if (tarn.catalog().find(tables.catalog()).isEmpty()
        && !tables.catalog().equals(Name.DEFAULT_CATALOG)) {
      tarn.catalog().load(tables.catalog());
    }
  }

  /** The connections are the process's, and shared. */
  @Override
  public void close() {}

  @Override
  public Optional<Factory> getFactory() {
    return Optional.of(tables);
  }

  private Name schema(String database) {
    return tables.catalog().child(database);
  }

  private List<String> children(Name parent) {
    return tarn.catalog().find(parent).isPresent()
        ? tarn.catalog().names(parent, Page.ALL)
        : List.of();
  }

  @Override
  public List<String> listDatabases() {
    return Stream.concat(Stream.of(getDefaultDatabase()), children(tables.catalog()).stream())
        .distinct()
        .sorted()
        .toList();
  }

  /** Flink needs a current database, so the default one exists before its first table makes it. */
  @Override
  public boolean databaseExists(String database) {
    return database.equals(getDefaultDatabase())
        || tarn.catalog().find(schema(database)).isPresent();
  }

  private void requireDatabase(String database) throws DatabaseNotExistException {
    if (!databaseExists(database)) {
      throw new DatabaseNotExistException(getName(), database);
    }
  }

  @Override
  public CatalogDatabase getDatabase(String database) throws DatabaseNotExistException {
    requireDatabase(database);
    Content content =
        tarn.catalog().find(schema(database)).map(Entry::content).orElse(Content.EMPTY);
    return new CatalogDatabaseImpl(
        Secrets.hidden(content.properties()), content.comment().orElse(null));
  }

  @Override
  public void createDatabase(String name, CatalogDatabase database, boolean ignoreIfExists)
      throws DatabaseAlreadyExistException {
    tarn.catalog().ensure(tables.catalog());
    try {
      tarn.catalog().create(schema(name), content(database.getComment(), database.getProperties()));
    } catch (TarnException e) {
      rethrowUnless(ErrorCode.SCHEMA_EXISTS, e);
      if (!ignoreIfExists) {
        throw new DatabaseAlreadyExistException(getName(), name, e);
      }
    }
  }

  private static Content content(@Nullable String comment, Map<String, String> properties) {
    return Content.EMPTY
        .withComment(Optional.ofNullable(comment).filter(text -> !text.isEmpty()))
        .withProperties(properties);
  }

  private static void rethrowUnless(ErrorCode expected, TarnException error) {
    if (error.code() != expected) {
      throw error;
    }
  }

  @Override
  public void dropDatabase(String name, boolean ignoreIfMissing, boolean cascade)
      throws DatabaseNotExistException, DatabaseNotEmptyException {
    if (!ignoreIfMissing) {
      requireDatabase(name);
    }
    try {
      if (tarn.catalog().find(schema(name)).isPresent()) {
        tarn.catalog()
            .drop(schema(name), cascade ? DropMode.CASCADE : DropMode.RESTRICT, Optional.empty());
      }
    } catch (TarnException e) {
      rethrowUnless(ErrorCode.NOT_EMPTY, e);
      throw new DatabaseNotEmptyException(getName(), name, e);
    }
  }

  @Override
  public void alterDatabase(String name, CatalogDatabase next, boolean ignoreIfMissing)
      throws DatabaseNotExistException {
    if (ignoreIfMissing && !databaseExists(name)) {
      return;
    }
    // Only what differs from what was shown, or a hidden secret would be overwritten.
    Map<String, String> shown = getDatabase(name).getProperties();
    List<Edit> edits = new ArrayList<>();
    next.getProperties()
        .forEach(
            (key, value) -> {
              if (!value.equals(shown.get(key))) {
                edits.add(new Edit.SetProperty(key, value));
              }
            });
    shown.keySet().stream()
        .filter(key -> !next.getProperties().containsKey(key))
        .forEach(key -> edits.add(new Edit.RemoveProperty(key)));
    edits.add(new Edit.SetComment(content(next.getComment(), Map.of()).comment()));
    tarn.catalog().alter(tarn.catalog().ensure(schema(name)).name(), edits, Optional.empty());
  }

  @Override
  public List<String> listTables(String database) throws DatabaseNotExistException {
    requireDatabase(database);
    return children(schema(database));
  }

  @Override
  public boolean tableExists(ObjectPath table) {
    return tarn.catalog().find(tables.nameOf(table)).isPresent();
  }

  private Optional<Entry> find(ObjectPath table, boolean ignoreIfMissing)
      throws TableNotExistException {
    Optional<Entry> entry = tarn.catalog().find(tables.nameOf(table));
    if (entry.isEmpty() && !ignoreIfMissing) {
      throw new TableNotExistException(getName(), table);
    }
    return entry;
  }

  @Override
  public CatalogBaseTable getTable(ObjectPath table) throws TableNotExistException {
    Entry entry = find(table, false).orElseThrow();
    return Declarations.of(entry, tarn.definition(entry));
  }

  /** Without these, the planner would ask for a list of the partitions. */
  @Override
  public CatalogTableStatistics getTableStatistics(ObjectPath path) throws TableNotExistException {
    Description table = tarn.table(find(path, false).orElseThrow()).describe();
    // Too low a count would have a large table broadcast in a join.
    long rows = table.uncountedFiles() == 0 ? table.rows() : Math.max(table.rows(), table.bytes());
    return new CatalogTableStatistics(rows, table.files(), table.bytes(), -1);
  }

  @Override
  public void createTable(ObjectPath path, CatalogBaseTable declared, boolean ignoreIfExists)
      throws TableAlreadyExistException, DatabaseNotExistException {
    ResolvedCatalogTable table = Declarations.storable(declared);
    Map<String, String> options = table.getOptions();
    Schema columns =
        FlinkTypes.toTarn(
            (RowType) table.getResolvedSchema().toPhysicalRowDataType().getLogicalType());
    TableOptions layout =
        ConnectorOptions.tableOptions(
            options,
            table
                .getResolvedSchema()
                .getPrimaryKey()
                .map(UniqueConstraint::getColumns)
                .orElse(List.of()),
            table.getPartitionKeys());
    Optional<Location> folder =
        Optional.ofNullable(options.get(ConnectorOptions.PATH.key())).map(Location::parse);
    Name name = tables.nameOf(path);
    requireDatabase(path.getDatabaseName());
    tarn.catalog().ensure(name.parent());
    try {
      tarn.create(
          name,
          folder,
          StagedLoad.forFormat(columns, layout),
          layout,
          content(table.getComment(), Declarations.stored(options)));
    } catch (TarnException e) {
      rethrowUnless(ErrorCode.TABLE_EXISTS, e);
      if (!tableExists(path)) {
        throw new TarnException(
            e.code(),
            "there is a table at that 'path' already. Name it with 'tarn catalog register'.",
            e);
      } else if (!ignoreIfExists) {
        throw new TableAlreadyExistException(getName(), path, e);
      }
    }
  }

  @Override
  public void dropTable(ObjectPath table, boolean ignoreIfMissing) throws TableNotExistException {
    find(table, ignoreIfMissing)
        .ifPresent(entry -> tarn.catalog().drop(entry.name(), DropMode.RESTRICT, Optional.empty()));
  }

  @Override
  public void renameTable(ObjectPath table, String name, boolean ignoreIfMissing)
      throws TableNotExistException, TableAlreadyExistException {
    ObjectPath next = new ObjectPath(table.getDatabaseName(), name);
    try {
      find(table, ignoreIfMissing)
          .ifPresent(
              entry ->
                  tarn.catalog()
                      .alter(
                          entry.name(),
                          List.of(new Edit.Rename(tables.nameOf(next))),
                          Optional.empty()));
    } catch (TarnException e) {
      rethrowUnless(ErrorCode.TABLE_EXISTS, e);
      throw new TableAlreadyExistException(getName(), next, e);
    }
  }

  @Override
  public void alterTable(
      ObjectPath table, CatalogBaseTable next, List<TableChange> changes, boolean ignoreIfMissing)
      throws TableNotExistException {
    find(table, ignoreIfMissing).ifPresent(entry -> TableChanges.apply(tarn, entry, changes));
  }

  @Override
  public void alterTable(ObjectPath table, CatalogBaseTable next, boolean ignoreIfMissing) {
    throw new TarnException(
        ErrorCode.UNSUPPORTED,
        "a whole new declaration does not say which columns were renamed. Give the changes, as ALTER TABLE does.");
  }
}
