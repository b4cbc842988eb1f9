package dev.tarn;

import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.format.TableFormat;
import dev.tarn.metadata.Adapters;
import dev.tarn.storage.Storage;
import java.util.Optional;

/** Opens tables with the adapter of their format. */
final class Formats {
  private Formats() {}

  static TableFormat adapter(Storage storage, Format format) {
    return Adapters.of(storage, format);
  }

  static Optional<Format> detect(Storage storage, Location location) {
    return Adapters.detect(storage, location);
  }

  static Optional<Handle> open(Storage storage, Location location) {
    return detect(storage, location)
        .map(
            format -> {
              TableFormat adapter = adapter(storage, format);
              return new Handle(location, format, adapter, adapter.open(location));
            });
  }
}
