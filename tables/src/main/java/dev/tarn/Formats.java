package dev.tarn;

import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.format.TableFormat;
import dev.tarn.storage.Storage;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the adapter for a table. Only the one in use loads its library. */
final class Formats {
  private Formats() {}

  static TableFormat adapter(Storage storage, Format format) {
    return switch (format) {
      case ICEBERG -> new dev.tarn.iceberg.IcebergFormat(storage);
      case DELTA -> new dev.tarn.delta.DeltaFormat(storage);
      case HUDI -> new dev.tarn.hudi.HudiFormat(storage);
    };
  }

  static Optional<Format> detect(Storage storage, Location location) {
    // Delta and Hudi tables can carry Iceberg metadata as a read-only mirror, so they come first.
    return Stream.of(Format.DELTA, Format.HUDI, Format.ICEBERG)
        .filter(format -> adapter(storage, format).holdsTable(location))
        .findFirst();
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
