package dev.tarn.catalog;

/** What a drop does about an entry that is in use or has children. No mode deletes data. */
public enum DropMode {
  /** Refuses with IN_USE (metalakes and catalogs), then with NOT_EMPTY. */
  RESTRICT,
  /** Drops the entry and all below it: Gravitino's {@code force} and {@code cascade}. */
  CASCADE
}
