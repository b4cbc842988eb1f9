package dev.tarn;

import dev.tarn.catalog.Catalog;
import java.util.Optional;

/**
 * Which catalog names are looked up in, and where its new tables go.
 *
 * @param open one that the caller has opened, which wins over the address
 * @param address a JDBC URL or a server's; without one, the catalog is the embedded one
 */
record CatalogSettings(
    Optional<Catalog> open, Optional<String> address, Optional<String> warehouse) {
  static CatalogSettings fromEnvironment() {
    return new CatalogSettings(
        Optional.empty(),
        Optional.ofNullable(System.getenv("TARN_CATALOG")).filter(text -> !text.isEmpty()),
        Optional.empty());
  }

  CatalogSettings withOpen(Catalog catalog) {
    return new CatalogSettings(Optional.of(catalog), Optional.empty(), warehouse);
  }

  CatalogSettings withAddress(Optional<String> other) {
    return new CatalogSettings(Optional.empty(), other, warehouse);
  }

  CatalogSettings withWarehouse(String other) {
    return new CatalogSettings(open, address, Optional.of(other));
  }
}
