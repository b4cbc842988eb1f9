package dev.tarn.flink;

import dev.tarn.Table;
import dev.tarn.Tarn;
import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.flink.configuration.ReadableConfig;
import org.jspecify.annotations.Nullable;

/**
 * How any process of a job reaches a table.
 *
 * @param table an absolute path, an address or a name in the catalog
 * @param defaultCatalog for a name without the option {@code catalog}
 */
public record TableAddress(
    String table,
    @Nullable String catalog,
    @Nullable String warehouse,
    @Nullable String home,
    ByteSize memoryLimit,
    int threads,
    @Nullable DefaultCatalog defaultCatalog)
    implements Serializable {

  /** Reads {@link ConnectorOptions}. A relative path is resolved here, where the job is planned. */
  public static TableAddress of(ReadableConfig options) {
    Optional<String> path = options.getOptional(ConnectorOptions.PATH).filter(t -> !t.isBlank());
    Optional<String> name = options.getOptional(ConnectorOptions.TABLE);
    if (path.isPresent() == name.isPresent()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "give either 'path', such as lake/trips, or 'table', such as sales.orders.");
    } else if (name.isPresent() && !name.get().matches("(?s)[^./].*\\..+")) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "'" + name.get() + "' is not a name such as sales.orders. For a folder, use 'path'.");
    }
    String home = options.getOptional(ConnectorOptions.HOME).orElse(null);
    boolean usesDefault =
        name.isPresent() && options.getOptional(ConnectorOptions.CATALOG).isEmpty();
    return new TableAddress(
        name.orElseGet(() -> Location.parse(path.orElseThrow()).path()),
        options.getOptional(ConnectorOptions.CATALOG).orElse(null),
        options
            .getOptional(ConnectorOptions.WAREHOUSE)
            .map(t -> Location.parse(t).path())
            .orElse(null),
        home,
        ByteSize.parse(options.get(ConnectorOptions.MEMORY_LIMIT)),
        options.get(ConnectorOptions.THREADS),
        usesDefault ? DefaultCatalog.of(at(Tarn.open(), home)) : null);
  }

  private static Tarn at(Tarn tarn, @Nullable String home) {
    return home == null ? tarn : tarn.withHome(Path.of(home));
  }

  /** The same share of the machine, for the table in a folder. */
  public TableAddress withPath(String path) {
    return new TableAddress(path, null, null, home, memoryLimit, threads, null);
  }

  /** Tarn with one subtask's share of the machine. */
  public Tarn tarn() {
    Tarn tarn = Tarn.open().withMemoryLimit(memoryLimit).withThreads(threads);
    tarn = defaultCatalog == null ? at(tarn, home) : defaultCatalog.reach(at(tarn, home));
    tarn = catalog == null ? tarn : tarn.withCatalog(catalog);
    return warehouse == null ? tarn : tarn.withWarehouse(warehouse);
  }

  public Table open() {
    return tarn().table(table);
  }

  /** Leaves out the catalog's address, which may hold a password. */
  @Override
  public String toString() {
    return table;
  }
}
