package dev.tarn.catalog;

import dev.tarn.core.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;

/** Chooses folders for the tables that the catalog makes. */
public final class Warehouse {
  /** The property of a catalog that names the folder for its tables. */
  public static final String CATALOG_PROPERTY = "warehouse";

  /** The property of a schema that does, and wins. */
  public static final String SCHEMA_PROPERTY = "location";

  private static final int READABLE_LENGTH = 64;

  private Warehouse() {}

  /**
   * A folder that no table has had, since a dropped or renamed table keeps its own.
   *
   * @param fallback the warehouse, when neither the schema nor the catalog names one
   */
  public static Location newFolder(Catalog catalog, Name table, Location fallback) {
    Name schema = table.parent();
    Name owner = schema.parent();
    Location parent =
        property(catalog, schema, SCHEMA_PROPERTY)
            .orElseGet(
                () ->
                    property(catalog, owner, CATALOG_PROPERTY)
                        .orElseGet(
                            () ->
                                owner.equals(Name.DEFAULT_CATALOG)
                                    ? fallback
                                    : fallback.resolve(
                                        safe(owner.parent().last()) + "." + safe(owner.last())))
                        .resolve(safe(schema.last())));
    String unique = HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits(), 12);
    return parent.resolve(safe(table.last()) + "-" + unique);
  }

  /** The location with the links of its existing part resolved; empty for a dangling link. */
  public static Optional<Location> real(Location location) {
    if (!location.isLocal()) {
      return Optional.of(location);
    }
    Path path = location.toPath();
    Path existing = path;
    while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    try {
      return Optional.of(Location.of(existing.toRealPath().resolve(existing.relativize(path))));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private static Optional<Location> property(Catalog catalog, Name name, String key) {
    return catalog.find(name).map(entry -> entry.properties().get(key)).map(Location::parse);
  }

  private static String safe(String name) {
    String plain = name.replaceAll("[^A-Za-z0-9_-]", "_");
    return plain.substring(0, Math.min(plain.length(), READABLE_LENGTH));
  }
}
