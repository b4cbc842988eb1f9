package dev.tarn;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.sql.SqlCatalog;
import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Input;
import dev.tarn.core.Listener;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.Workers;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Resources;
import dev.tarn.engine.sql.SqlFailure;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Schema;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Store;
import dev.tarn.storage.Stores;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Opens, makes and loads tables. It holds only settings, so it can be shared between threads and
 * needs no closing. A table is given by its path, or by its name in the catalog: {@code
 * schema.table}, with a catalog and a metalake in front unless they are the default ones.
 *
 * <pre>{@code
 * Tarn tarn = Tarn.open();
 * TableOptions layout = new TableOptions().format(Format.DELTA).clusteredBy("city", "at");
 * tarn.load("lake/trips", List.of(Input.path("trips.csv")), new LoadOptions().table(layout));
 * tarn.table("lake/trips").optimize(new OptimizeOptions());
 * }</pre>
 */
public final class Tarn {

  private final Resources resources;
  private final Listener listener;
  private final Storage storage;
  private final CatalogSettings catalogs;
  private final Optional<Workers> workers;

  private Tarn(
      Resources resources,
      Listener listener,
      Storage storage,
      CatalogSettings catalogs,
      Optional<Workers> workers) {
    this.workers = workers;
    this.catalogs = catalogs;
    this.storage = storage;
    this.resources = resources;
    this.listener = listener;
  }

  /** Uses every core, half of the machine's memory, and {@code TARN_HOME} or {@code ~/.tarn}. */
  public static Tarn open() {
    String home = System.getenv("TARN_HOME");
    Path scratch =
        (home == null || home.isEmpty()
                ? Path.of(System.getProperty("user.home"), ".tarn")
                : Path.of(home))
            .resolve("scratch");
    long memory =
        ((com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
            .getTotalMemorySize();
    return new Tarn(
        new Resources(
            scratch, new ByteSize(memory / 2), Runtime.getRuntime().availableProcessors()),
        Listener.SILENT,
        new Storage(),
        CatalogSettings.fromEnvironment(),
        Optional.empty());
  }

  /** Bounds the memory of each operation's engine; more rows than fit spill to disk. */
  public Tarn withMemoryLimit(ByteSize limit) {
    return new Tarn(
        new Resources(resources.scratch(), limit, resources.threads(), resources.scratchLimit()),
        listener,
        storage,
        catalogs,
        workers);
  }

  public Tarn withThreads(int threads) {
    return new Tarn(
        new Resources(
            resources.scratch(), resources.memoryLimit(), threads, resources.scratchLimit()),
        listener,
        storage,
        catalogs,
        workers);
  }

  /** Bounds the local copies of remote files; by default to half of the free scratch disk. */
  public Tarn withScratchLimit(ByteSize limit) {
    return new Tarn(
        new Resources(
            resources.scratch(), resources.memoryLimit(), resources.threads(), Optional.of(limit)),
        listener,
        storage,
        catalogs,
        workers);
  }

  /** Keeps state and scratch space under another folder. */
  public Tarn withHome(Path home) {
    return new Tarn(
        new Resources(
            home.resolve("scratch"),
            resources.memoryLimit(),
            resources.threads(),
            resources.scratchLimit()),
        listener,
        storage,
        catalogs,
        workers);
  }

  /** Reaches tables and input files through another store; see {@link Stores}. */
  public Tarn withStore(Store store) {
    return new Tarn(resources, listener, new Storage(store), catalogs, workers);
  }

  /**
   * Has other processes write the data files of loads and optimizes, which this one still plans and
   * commits. Each of their tasks gets one thread's share of the memory limit.
   */
  public Tarn withWorkers(Workers others) {
    return new Tarn(resources, listener, storage, catalogs, Optional.of(others));
  }

  public Tarn withListener(Listener other) {
    return new Tarn(resources, other, storage, catalogs, workers);
  }

  /**
   * Looks names up at a JDBC URL or in a server, whose token is {@code TARN_TOKEN}. The default is
   * {@code TARN_CATALOG}, or else an embedded database in the home folder.
   */
  public Tarn withCatalog(String address) {
    return new Tarn(
        resources, listener, storage, catalogs.withAddress(Optional.of(address)), workers);
  }

  /** Looks names up in a catalog that the caller has opened, and closes. */
  public Tarn withCatalog(Catalog catalog) {
    return new Tarn(resources, listener, storage, catalogs.withOpen(catalog), workers);
  }

  /**
   * Finds tables called {@code name.namespace.table} in an Iceberg catalog, and commits through it.
   *
   * @param properties Iceberg's usual ones, such as {@code type}, {@code uri} and {@code warehouse}
   */
  public Tarn withIcebergCatalog(String name, Map<String, String> properties) {
    return new Tarn(resources, listener, storage, catalogs.withIceberg(name, properties), workers);
  }

  /** Puts new named tables below this folder, unless their schema or catalog names another. */
  public Tarn withWarehouse(String folder) {
    return new Tarn(resources, listener, storage, catalogs.withWarehouse(folder), workers);
  }

  /** The catalog that names are looked up in. It is shared: do not close it. */
  public Catalog catalog() {
    return catalogs.open().orElseGet(() -> Catalogs.shared(this, catalogs.address()));
  }

  /** Opens a database, or else the embedded one, with a pool that the caller closes. */
  public SqlCatalog openCatalog(Optional<String> jdbcUrl) {
    return Catalogs.open(this, jdbcUrl);
  }

  /** Opens a table, whatever its format. */
  public Table table(String table) {
    return open(new Places(this).existing(table));
  }

  /** Opens a table that was read from {@link #catalog}. */
  public Table table(Entry entry) {
    return open(new NamedTables(this).place(entry));
  }

  /**
   * As {@link Table#definition}, without asking the catalog again: for a table that commits through
   * the catalog, it is that of the entry's own version.
   */
  public TableDefinition definition(Entry entry) {
    return open(new NamedPlace(storage, catalog(), entry).pinned()).definition();
  }

  /**
   * Alters a table and edits its entry, both or neither, and returns the entry afterwards. With
   * edits, it ends in CONFLICT if another writer has edited the entry since it was read.
   */
  public Entry alter(Entry table, Alteration alteration, List<Edit> edits) {
    return guarded(
        "altering " + table.name().brief(),
        () -> new NamedAlteration(this, table, edits).run(alteration));
  }

  /** The folder of new named tables whose schema and catalog name none. */
  public Location warehouse() {
    return catalogs
        .warehouse()
        .map(storage.store()::locate)
        .orElseGet(() -> Catalogs.defaultWarehouse(this, catalog()));
  }

  public boolean exists(String table) {
    return new Places(this).exists(table);
  }

  /** Makes an empty table, and its name's schema if that is missing. */
  public Table create(String table, Schema columns, TableOptions options) {
    new Places(this).writing(table, place -> createEmpty(place, columns, options));
    return table(table);
  }

  /**
   * Makes an empty table in a schema that exists.
   *
   * @param folder without one, the catalog makes the folder and may purge it
   * @param content the comment and properties of the name
   */
  public Entry create(
      Name name, Optional<Location> folder, Schema columns, TableOptions options, Content content) {
    return new NamedTables(this)
        .create(name, folder, content, place -> createEmpty(place, columns, options));
  }

  /** Names the table at a path, in a schema that exists. Nothing is written to the table. */
  public Entry register(Name name, String path, Content content) {
    return guarded(
        "registering " + name.brief(),
        () -> new NamedTables(this).register(name, new Places(this).folder(path), content));
  }

  /**
   * Has a registered Iceberg file-system table commit through the catalog, so that engines can
   * write to it over REST. Nobody may write to it by path any more.
   */
  public Entry adopt(Name name) {
    return guarded("adopting " + name.brief(), () -> new NamedTables(this).adopt(name));
  }

  /** Writes rows to a table in its layout, in one commit. A missing table is made for them. */
  public LoadResult load(String table, List<Input> inputs, LoadOptions options) {
    return load(inputs, options, work -> new Places(this).writing(table, work));
  }

  LoadResult load(
      List<Input> inputs,
      LoadOptions options,
      Function<Function<Place, LoadResult>, LoadResult> placing) {
    return withDatabase(
        "loading rows",
        database -> {
          // A stream cannot be read twice, and after a lost race the input may have to fit another
          // table.
          try (Replay replay = new Replay(database, inputs)) {
            return placing.apply(
                place ->
                    guarded(
                        "loading " + place,
                        () -> new Loader(this, database, place, options).load(replay)));
          }
        });
  }

  /**
   * Finds the layouts under which a workload would read least, and changes nothing.
   *
   * @param tableOrInput a table, or else a file, folder or glob as {@link #load} takes it
   * @param queries SQL statements or bare filters, which are never run
   */
  public Advice advise(String tableOrInput, Input queries, AdviseOptions options) {
    return withDatabase(
        "advising on " + tableOrInput,
        database -> Advisor.advise(this, database, tableOrInput, queries, options));
  }

  /**
   * Optimizes the tables of the catalog or a folder where that pays best, vacuums those that opt
   * in, and records the run. A table's failure is in the result, and stops no other.
   */
  public MaintenanceRun maintain(MaintainOptions options) {
    return maintain(options, () -> false);
  }

  /** The same, but it starts no further commit once {@code stop} is true. */
  public MaintenanceRun maintain(MaintainOptions options, BooleanSupplier stop) {
    return guarded("maintaining tables", () -> Maintainer.run(this, options, stop));
  }

  /** The newest runs of {@link #maintain} with this home folder, newest first. 200 are kept. */
  public List<MaintenanceRun> maintenanceRuns(int limit) {
    return new RunRecords(home()).newest(limit);
  }

  private Handle createEmpty(Place place, Schema columns, TableOptions options) {
    return guarded("making " + place, () -> NewTable.createEmpty(this, place, columns, options));
  }

  private Table open(Place place) {
    return new Table(this, place, require(place));
  }

  static Handle require(Place place) {
    return place
        .open()
        .orElseThrow(
            () ->
                new TarnException(
                    ErrorCode.TABLE_NOT_FOUND,
                    "there is no Iceberg, Delta or Hudi table at "
                        + place
                        + ". Check the path, or make one with 'tarn load' or 'tarn create'."));
  }

  /** The folder of scratch space and the embedded catalog. */
  public Path home() {
    return resources.scratch().resolve("..").normalize();
  }

  CatalogSettings catalogSettings() {
    return catalogs;
  }

  /** How this reaches files, with the store that {@link #withStore} gave it. */
  public Storage storage() {
    return storage;
  }

  Listener listener() {
    return listener;
  }

  Database newDatabase() {
    return new Database(resources, listener, storage, workers);
  }

  <T> T withDatabase(String doing, Function<Database, T> work) {
    return guarded(
        doing,
        () -> {
          try (Database database = newDatabase()) {
            return work.apply(database);
          }
        });
  }

  /** Lets only Tarn's own errors out. */
  static <T> T guarded(String doing, Supplier<T> work) {
    try {
      return work.get();
    } catch (SqlFailure e) {
      throw e.explained(doing);
    } catch (RuntimeException e) {
      throw TarnException.wrap(ErrorCode.INTERNAL, doing, e);
    }
  }
}
