package dev.tarn.catalog.sql;

import dev.tarn.catalog.Name;
import dev.tarn.catalog.Revision;

/** Where an entry is in the tree, and at which version. */
record Node(Name name, long parentId, Revision revision, boolean inUse) {
  static final Node ROOT = new Node(Name.ROOT, 0, new Revision(1, 1), true);

  long id() {
    return revision.id();
  }

  boolean isAt(Node other) {
    return parentId == other.parentId && name.equals(other.name);
  }
}
