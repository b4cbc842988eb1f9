package dev.tarn.catalog.sql;

import dev.tarn.catalog.Content;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Revision;
import dev.tarn.catalog.Stamp;
import java.util.Optional;

/** An entry as it is stored. */
record Row(long parentId, Entry entry) {
  Node node() {
    return new Node(entry.name(), parentId, entry.revision(), entry.inUse());
  }

  /** The next version, in the same place. */
  Row next(Content content, Stamp stamp) {
    return next(parentId, entry.name(), entry.inUse(), content, stamp);
  }

  Row next(long parent, Name name, boolean inUse, Content content, Stamp stamp) {
    Revision revision = new Revision(entry.revision().id(), entry.revision().version() + 1);
    return new Row(
        parent, new Entry(name, revision, inUse, content, entry.created(), Optional.of(stamp)));
  }
}
