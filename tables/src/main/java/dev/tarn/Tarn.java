package dev.tarn;

import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Input;
import dev.tarn.core.Listener;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Resources;
import dev.tarn.engine.sql.SqlFailure;
import dev.tarn.schema.Schema;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Store;
import dev.tarn.storage.Stores;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Opens, makes and loads tables. It holds only settings, so it can be shared between threads and
 * needs no closing.
 *
 * <pre>{@code
 * Tarn tarn = Tarn.open();
 * TableOptions layout = new TableOptions().format(Format.DELTA).clusteredBy("city", "at");
 * tarn.load("lake/trips", List.of(Input.path("trips.csv")), new LoadOptions().table(layout));
 * tarn.table("lake/trips").optimize(new OptimizeOptions());
 * }</pre>
 */
public final class Tarn {
  private static final Pattern CATALOG_NAME = Pattern.compile("[^/.:]+(\\.[^/.:]+)+");

  private final Resources resources;
  private final Listener listener;
  private final Storage storage;

  private Tarn(Resources resources, Listener listener, Storage storage) {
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
        new Storage());
  }

  /** Bounds the memory of each operation's engine; more rows than fit spill to disk. */
  public Tarn withMemoryLimit(ByteSize limit) {
    return new Tarn(
        new Resources(resources.scratch(), limit, resources.threads(), resources.scratchLimit()),
        listener,
        storage);
  }

  public Tarn withThreads(int threads) {
    return new Tarn(
        new Resources(
            resources.scratch(), resources.memoryLimit(), threads, resources.scratchLimit()),
        listener,
        storage);
  }

  /** Bounds the local copies of remote files; by default to half of the free scratch disk. */
  public Tarn withScratchLimit(ByteSize limit) {
    return new Tarn(
        new Resources(
            resources.scratch(), resources.memoryLimit(), resources.threads(), Optional.of(limit)),
        listener,
        storage);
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
        storage);
  }

  /** Reaches tables and input files through another store; see {@link Stores}. */
  public Tarn withStore(Store store) {
    return new Tarn(resources, listener, new Storage(store));
  }

  public Tarn withListener(Listener other) {
    return new Tarn(resources, other, storage);
  }

  /** Opens the table at a path, whatever its format. */
  public Table table(String path) {
    Location location = locate(path);
    return new Table(
        this,
        Formats.open(storage, location)
            .orElseThrow(
                () ->
                    new TarnException(
                        ErrorCode.TABLE_NOT_FOUND,
                        "there is no Iceberg, Delta or Hudi table at "
                            + location
                            + ". Check the path, or make one with 'tarn load' or 'tarn create'.")));
  }

  /** Whether there is a table at a path. */
  public boolean exists(String path) {
    return Formats.detect(storage, storage.store().locate(path)).isPresent();
  }

  /** Makes an empty table. */
  public Table create(String path, Schema columns, TableOptions options) {
    Location location = locate(path);
    return new Table(
        this,
        guarded(
            "making " + location, () -> NewTable.createEmpty(this, location, columns, options)));
  }

  /** Writes rows to a table in its layout, in one commit. A missing table is made for them. */
  public LoadResult load(String path, List<Input> inputs, LoadOptions options) {
    Location location = locate(path);
    return withDatabase(
        "loading " + location,
        database -> new Loader(this, database, location, options).load(inputs));
  }

  private Location locate(String path) {
    if (path.isBlank()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE, "the table's path is empty. Give a folder, such as lake/trips.");
    } else if (CATALOG_NAME.matcher(path).matches()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "'"
              + path
              + "' reads as a catalog name, and tables are opened by path only. For a folder of that name, write ./"
              + path);
    }
    return storage.store().locate(path);
  }

  Storage storage() {
    return storage;
  }

  Listener listener() {
    return listener;
  }

  Database newDatabase() {
    return new Database(resources, listener, storage);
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
      boolean badValue =
          e.reason().startsWith("Conversion Error") || e.reason().startsWith("Out of Range");
      throw new TarnException(
          badValue ? ErrorCode.INVALID_INPUT : ErrorCode.STORAGE_FAILED,
          "failed while " + doing + ": " + e.reason(),
          e);
    } catch (RuntimeException e) {
      throw TarnException.wrap(ErrorCode.INTERNAL, doing, e);
    }
  }
}
