package dev.tarn.format;

import dev.tarn.core.Location;
import java.util.Optional;

/** A catalog's record of which metadata file is a table's current one. */
public interface MetadataPointer {
  /** Empty while the table has yet to be made. */
  Optional<Location> current();

  /**
   * Moves the pointer if it is still at {@code expected}, and says whether it did. Any exception
   * but a {@link dev.tarn.core.TarnException} that ends in a refusal leaves the outcome unknown.
   */
  boolean swap(Optional<Location> expected, Location next);
}
