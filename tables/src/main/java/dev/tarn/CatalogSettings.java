package dev.tarn;

import dev.tarn.catalog.Catalog;
import java.util.Map;
import java.util.Optional;

/**
 * Which catalog names are looked up in, and where its new tables go.
 *
 * @param open one that the caller has opened, which wins over the address
 * @param address a JDBC URL or a server's; without one, the catalog is the embedded one
 */
record CatalogSettings(
    Optional<Catalog> open,
    Optional<String> address,
    Optional<String> warehouse,
    IcebergCatalogs iceberg) {
  static CatalogSettings fromEnvironment() {
    return new CatalogSettings(
        Optional.empty(),
        Optional.ofNullable(System.getenv("TARN_CATALOG")).filter(text -> !text.isEmpty()),
        Optional.empty(),
        new IcebergCatalogs(Map.of()));
  }

  CatalogSettings withOpen(Catalog catalog) {
    return new CatalogSettings(Optional.of(catalog), Optional.empty(), warehouse, iceberg);
  }

  CatalogSettings withAddress(Optional<String> other) {
    return new CatalogSettings(Optional.empty(), other, warehouse, iceberg);
  }

  CatalogSettings withWarehouse(String other) {
    return new CatalogSettings(open, address, Optional.of(other), iceberg);
  }

  CatalogSettings withIceberg(String name, Map<String, String> properties) {
    return new CatalogSettings(open, address, warehouse, iceberg.with(name, properties));
  }
}
