package dev.tarn;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.iceberg.IcebergCatalog;
import dev.tarn.schema.Names;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * The user's own Iceberg catalogs, each under a name that {@code name.namespace.table} starts with.
 * Their properties are given in code, or stand in {@code iceberg/NAME.properties} in Tarn's home.
 */
final class IcebergCatalogs {
  private static final Pattern NAME = Pattern.compile("[\\w-]+");
  private static final Pattern PART = Pattern.compile("(?:`[^`]*+`)++|[^.`]++");

  private record Client(Storage storage, String name, Map<String, String> properties) {}

  private final Map<String, Map<String, String>> given;
  private final Map<Client, IcebergCatalog> clients = new ConcurrentHashMap<>();

  IcebergCatalogs(Map<String, Map<String, String>> given) {
    this.given = given;
  }

  IcebergCatalogs with(String name, Map<String, String> properties) {
    if (!NAME.matcher(name).matches()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "the name of an Iceberg catalog may hold only letters, digits, _ and -. Choose another.");
    }
    Map<String, Map<String, String>> more = new HashMap<>(given);
    more.put(name, Map.copyOf(properties));
    return new IcebergCatalogs(more);
  }

  /** Empty unless a table's name starts with that of one of these catalogs. */
  Optional<Listed> place(Tarn tarn, String table) {
    List<String> parts =
        PART.matcher(table).results().map(part -> Names.unquote(part.group())).toList();
    if (parts.size() < 3 || !NAME.matcher(parts.get(0)).matches()) {
      return Optional.empty();
    }
    String name = parts.get(0);
    Map<String, String> properties = stored(tarn.home().resolve("iceberg/" + name + ".properties"));
    if (properties.isEmpty() && !given.containsKey(name)) {
      return Optional.empty();
    }
    properties.putAll(given.getOrDefault(name, Map.of()));
    IcebergCatalog catalog =
        clients.computeIfAbsent(
            new Client(tarn.storage(), name, properties),
            client -> new IcebergCatalog(client.storage(), name, properties));
    Optional<Handle> handle =
        catalog
            .find(parts.subList(1, parts.size()))
            .map(
                found ->
                    new Handle(
                        found.location(),
                        Format.ICEBERG,
                        Formats.adapter(tarn.storage(), Format.ICEBERG),
                        found.store()));
    return Optional.of(new Listed(table, handle));
  }

  private static Map<String, String> stored(Path file) {
    Map<String, String> found = new HashMap<>();
    if (Files.exists(file)) {
      Properties properties = new Properties();
      try (Reader in = Files.newBufferedReader(file)) {
        properties.load(in);
      } catch (IOException | IllegalArgumentException e) {
        throw TarnException.wrap(ErrorCode.INVALID_USAGE, "reading " + file, e);
      }
      properties.stringPropertyNames().forEach(key -> found.put(key, properties.getProperty(key)));
    }
    return found;
  }

  /** A name in such a catalog. Tarn makes no table there, so a missing one has no folder. */
  record Listed(String name, Optional<Handle> open) implements Place {
    Listed required() {
      if (open.isEmpty()) {
        throw new TarnException(
            ErrorCode.TABLE_NOT_FOUND,
            "the Iceberg catalog has no table "
                + name
                + ". Check the name, or make the table with an engine of that catalog.");
      }
      return this;
    }

    @Override
    public Location location() {
      return required().open().orElseThrow().location();
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
