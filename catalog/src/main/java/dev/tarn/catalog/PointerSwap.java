package dev.tarn.catalog;

import dev.tarn.core.Location;

/**
 * Makes another metadata file an Iceberg table's current one.
 *
 * @param id of the table that was read, which the name must still stand for
 * @param location the table's folder after the commit; a table that moves is no longer managed
 */
public record PointerSwap(Name table, long id, String expected, String next, Location location) {
  /** From the state that was read, in the same folder. */
  public static PointerSwap of(Entry table, String next) {
    return new PointerSwap(
        table.name(),
        table.revision().id(),
        table.table().metadata().orElseThrow(),
        next,
        table.table().location());
  }
}
