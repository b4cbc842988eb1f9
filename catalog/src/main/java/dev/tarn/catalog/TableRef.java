package dev.tarn.catalog;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import java.util.Optional;

/**
 * Where a named table is. Its schema, layout and properties are in the table itself.
 *
 * @param managed whether the catalog made the folder, without which a purge is refused
 * @param metadata the current metadata file of an Iceberg table that commits through the catalog;
 *     empty for a table that keeps its own log: Delta, Hudi, and Iceberg's file-system tables
 */
public record TableRef(
    Format format, Location location, boolean managed, Optional<String> metadata) {
  public TableRef {
    Texts.check("a location", location.toString(), Texts.MAX_LOCATION);
    metadata.ifPresent(file -> Texts.check("a location", file, Texts.MAX_LOCATION));
    if (metadata.isPresent() && format != Format.ICEBERG) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "a "
              + format.title()
              + " table has no metadata file to point at. Give its folder alone.");
    }
  }
}
