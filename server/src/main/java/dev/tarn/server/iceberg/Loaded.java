package dev.tarn.server.iceberg;

import dev.tarn.catalog.Entry;
import java.util.UUID;

/** A table's entry, and the metadata that it points at. */
record Loaded(Entry entry, Document document) {
  /** The text of an ETag. A file-system table changes without its entry. */
  String tag() {
    return entry.table().metadata().isPresent()
        ? entry.revision().toString()
        : entry.revision() + "-" + UUID.nameUUIDFromBytes(document.reply());
  }
}
