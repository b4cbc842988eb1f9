package dev.tarn.metadata;

import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.format.TableFormat;
import dev.tarn.storage.Storage;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the adapter for a table. Only the one in use loads its library. Not a stable API. */
public final class Adapters {
  private Adapters() {}

  public static TableFormat of(Storage storage, Format format) {
    return switch (format) {
      case ICEBERG -> new dev.tarn.iceberg.IcebergFormat(storage);
      case DELTA -> new dev.tarn.delta.DeltaFormat(storage);
      case HUDI -> new dev.tarn.hudi.HudiFormat(storage);
    };
  }

  public static Optional<Format> detect(Storage storage, Location location) {
    // Delta and Hudi tables can carry Iceberg metadata as a read-only mirror, so they come first.
    return Stream.of(Format.DELTA, Format.HUDI, Format.ICEBERG)
        .filter(format -> of(storage, format).holdsTable(location))
        .findFirst();
  }
}
