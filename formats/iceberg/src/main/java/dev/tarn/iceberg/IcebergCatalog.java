package dev.tarn.iceberg;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.TableStore;
import dev.tarn.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/**
 * A user's own Iceberg catalog, set up by Iceberg's usual properties. Its connections are closed
 * once neither it nor a table from it is in use.
 */
public final class IcebergCatalog {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final Pattern PUBLIC_PROPERTY =
      Pattern.compile(
          "type|catalog-impl|io-impl|warehouse|prefix|scope|rest\\.(auth\\.type|client\\..*)|.*(enabled|-ms|version)");

  private final Storage storage;
  private final String name;
  private final Map<String, String> properties;
  private @Nullable Catalog client;

  /** A table and its folder. */
  public record Found(Location location, TableStore store) {}

  /** Connects only when a table is asked for. Without a type, the catalog is a REST one. */
  public IcebergCatalog(Storage storage, String name, Map<String, String> properties) {
    this.storage = storage;
    this.name = name;
    this.properties = new HashMap<>(properties);
    if (!properties.containsKey(CatalogProperties.CATALOG_IMPL)) {
      this.properties.putIfAbsent(CatalogUtil.ICEBERG_CATALOG_TYPE, "rest");
    }
    // Otherwise every scan and commit is reported to the server.
    this.properties.putIfAbsent("rest-metrics-reporting-enabled", "false");
  }

  /**
   * Finds a table.
   *
   * @param names its namespace and then its own name
   */
  public Optional<Found> find(List<String> names) {
    if (is("hadoop", "org.apache.iceberg.hadoop.HadoopCatalog")) {
      return inWarehouse(names);
    }
    TableIdentifier id = TableIdentifier.of(names.toArray(String[]::new));
    return asking(
        () -> {
          try {
            return client().loadTable(id) instanceof BaseTable table
                ? Optional.of(found(table))
                : Optional.empty();
          } catch (NoSuchTableException | NoSuchNamespaceException e) {
            return Optional.empty();
          }
        });
  }

  private Found found(BaseTable table) {
    Location location = Location.parse(table.location());
    MetadataFolder folder = new MetadataFolder(storage, location);
    return new Found(
        location, new IcebergStore(new CatalogLedger(folder, this, table.operations())));
  }

  /**
   * A Hadoop catalog is only a folder, and Tarn's commit by path is atomic where Hadoop's is not.
   */
  private Optional<Found> inWarehouse(List<String> names) {
    Location warehouse = Location.parse(required(CatalogProperties.WAREHOUSE_LOCATION));
    Location location = warehouse.resolve(String.join("/", names));
    IcebergFormat format = new IcebergFormat(storage);
    return warehouse.contains(location) && format.holdsTable(location)
        ? Optional.of(new Found(location, format.open(location)))
        : Optional.empty();
  }

  private String required(String property) {
    String value = properties.get(property);
    if (value == null) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "the Iceberg catalog %s has no %s. Give that property.".formatted(name, property));
    }
    return value;
  }

  private boolean is(String type, String implementation) {
    return type.equalsIgnoreCase(properties.get(CatalogUtil.ICEBERG_CATALOG_TYPE))
        || implementation.equals(properties.get(CatalogProperties.CATALOG_IMPL));
  }

  private synchronized Catalog client() {
    if (client == null) {
      client = connect();
    }
    return client;
  }

  /** Where Iceberg lets the caller choose, a client reaches files through Tarn's storage. */
  private Catalog connect() {
    // The clients must not refer back to this object, or it would never be cleaned.
    FileIO io = new StorageIo(storage, Location::parse, UnaryOperator.identity());
    if (is("rest", "org.apache.iceberg.rest.RESTCatalog")) {
      required(CatalogProperties.URI);
      RESTSessionCatalog rest =
          closing(new RESTSessionCatalog(IcebergCatalog::http, (context, settings) -> io));
      rest.initialize(name, properties);
      return rest.asCatalog(SessionCatalog.SessionContext.createEmpty());
    } else if (is("jdbc", "org.apache.iceberg.jdbc.JdbcCatalog")) {
      JdbcCatalog jdbc = closing(new JdbcCatalog(settings -> io, null, false));
      jdbc.initialize(name, properties);
      return jdbc;
    }
    return closing(CatalogUtil.buildIcebergCatalog(name, properties, storage.hadoop()));
  }

  private static RESTClient http(Map<String, String> settings) {
    return HTTPClient.builder(settings)
        .uri(settings.get(CatalogProperties.URI))
        .withHeaders(RESTUtil.configHeaders(settings))
        .build();
  }

  private <T> T closing(T opened) {
    if (opened instanceof Closeable closeable) {
      CLEANER.register(this, () -> close(closeable));
    }
    return opened;
  }

  private static void close(Closeable client) {
    try {
      client.close();
    } catch (IOException e) {
      // Nobody is left to tell.
    }
  }

  <T> T asking(Supplier<T> request) {
    try {
      return request.get();
    } catch (RuntimeException | LinkageError e) {
      throw explain(e);
    }
  }

  /** The cause is left out, as a client's messages may repeat the catalog's secrets. */
  TarnException explain(Throwable failure) {
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof TarnException known) {
        return known;
      } else if (cause instanceof ClassNotFoundException
          || String.valueOf(cause.getMessage()).contains("ClassNotFoundException")) {
        return new TarnException(
            ErrorCode.UNSUPPORTED,
            "the Iceberg catalog %s needs a library that is not on the class path (%s). Add its jars, or name them in TARN_CLASSPATH."
                .formatted(name, reason(cause)));
      }
      root = cause;
    }
    if (failure instanceof NoSuchTableException) {
      return new TarnException(
          ErrorCode.TABLE_NOT_FOUND,
          "the Iceberg catalog " + name + " no longer has the table. Check its name.");
    }
    boolean denied =
        failure instanceof NotAuthorizedException || failure instanceof ForbiddenException;
    boolean misuse =
        failure instanceof IllegalArgumentException
            || failure instanceof UnsupportedOperationException;
    return new TarnException(
        misuse ? ErrorCode.INVALID_USAGE : ErrorCode.STORAGE_FAILED,
        "the Iceberg catalog %s %s: %s. Check its %s."
            .formatted(
                name,
                denied ? "refused access" : "failed",
                reason(root),
                denied ? "token or credential" : "properties, and that it can be reached"));
  }

  private String reason(Throwable cause) {
    String text = Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    for (Map.Entry<String, String> property : properties.entrySet()) {
      if (!PUBLIC_PROPERTY.matcher(property.getKey()).matches()) {
        for (String secret : secretsIn(property.getKey(), property.getValue())) {
          text = secret.length() < 4 ? text : text.replace(secret, "(hidden)");
        }
      }
    }
    return text.lines().findFirst().orElse("").replaceFirst("\\.$", "");
  }

  /** A credential is an id and a secret around a colon, and a header has its scheme in front. */
  private static List<String> secretsIn(String key, String value) {
    if (key.equals(CatalogProperties.URI)) {
      return value.matches("(?s).*[@=].*") ? List.of(value) : List.of();
    }
    return List.of(value, value.substring(Math.max(value.indexOf(':'), value.indexOf(' ')) + 1));
  }
}
