package dev.tarn.storage;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Picks a store by a location's scheme. A remote store's classes load when it is first used. */
final class StandardStore extends ForwardingStore {
  private final Store local = new LocalStore();
  private final Map<Location.Scheme, Store> remote = new ConcurrentHashMap<>();
  private final Supplier<StoreOptions> options;
  private final Optional<Location> root;

  StandardStore(Supplier<StoreOptions> options, Optional<Location> root) {
    this.options = options;
    this.root = root;
  }

  @Override
  public Location locate(String text) {
    if (root.isEmpty() || text.startsWith("/") || text.matches("(?s)[a-zA-Z][\\w+.-]*:/.*")) {
      return admit(Location.parse(text));
    }
    Location location = root.get().resolve(text);
    if (!root.get().equals(location) && !root.get().contains(location)) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          text + " leads out of " + root.get() + ". Give a path below it.");
    }
    return location;
  }

  private Location admit(Location location) {
    if (location.scheme() == Location.Scheme.S3
        && root.isPresent()
        && !root.get().sharesStoreWith(location)) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          location + " is not in the bucket " + root.get().authority() + ", the only one allowed.");
    }
    return location;
  }

  @Override
  protected Store delegate(Location location) {
    return admit(location).isLocal()
        ? local
        : remote.computeIfAbsent(
            location.scheme(),
            scheme ->
                scheme == Location.Scheme.S3
                    ? new S3Store(options.get())
                    : new WebHdfsStore(options.get()));
  }
}
