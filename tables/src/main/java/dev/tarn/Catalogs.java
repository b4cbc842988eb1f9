package dev.tarn;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.remote.RemoteCatalog;
import dev.tarn.catalog.sql.SqlCatalog;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Opens catalogs by address. */
final class Catalogs {
  /** Pools are costly and {@link Tarn} is never closed, so a process has one for each address. */
  private static final Map<String, SqlCatalog> POOLS = new ConcurrentHashMap<>();

  private Catalogs() {}

  static Catalog shared(Tarn tarn, Optional<String> address) {
    if (address.filter(text -> text.matches("(?is)https?://.*")).isPresent()) {
      Optional<String> token =
          Optional.ofNullable(System.getenv("TARN_TOKEN")).filter(text -> !text.isEmpty());
      return RemoteCatalog.connect(server(address.get()), token);
    }
    return POOLS
        .computeIfAbsent(
            address.orElseGet(() -> "home " + tarn.home().toAbsolutePath()),
            key -> open(tarn, address))
        .erasingWith(tarn.storage()::deleteTree);
  }

  static SqlCatalog open(Tarn tarn, Optional<String> jdbcUrl) {
    return jdbcUrl.isPresent()
        ? SqlCatalog.open(jdbcUrl.get(), tarn.storage()::deleteTree)
        : SqlCatalog.open(tarn.home().resolve("catalog.db"), tarn.storage()::deleteTree);
  }

  static Location defaultWarehouse(Tarn tarn, Catalog catalog) {
    return catalog instanceof RemoteCatalog remote
        ? remote.warehouse()
        : Location.of(tarn.home().resolve("warehouse"));
  }

  private static URI server(String address) {
    try {
      return new URI(address);
    } catch (URISyntaxException e) {
      // The address itself is left out, as it may hold credentials.
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "the catalog's address is not a URL. Write one such as http://localhost:8090.");
    }
  }
}
