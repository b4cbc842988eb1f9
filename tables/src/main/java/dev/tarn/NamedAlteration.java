package dev.tarn;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.PointerSwap;
import dev.tarn.catalog.TableRef;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.MetadataPointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One change of a table and of its entry: both or neither. A table with a pointer moves it in the
 * entry's own update. Any other commits while the catalog holds the updated entry.
 */
final class NamedAlteration implements MetadataPointer {
  private final Tarn tarn;
  private final Catalog catalog;
  private final Entry read;
  private final List<Edit> edits;
  private final NamedPlace place;

  /** Once it is there, the name is not looked up again, as another writer may have changed it. */
  private Optional<Entry> landed = Optional.empty();

  NamedAlteration(Tarn tarn, Entry read, List<Edit> edits) {
    this.tarn = tarn;
    this.catalog = tarn.catalog();
    this.read = read;
    this.edits = edits;
    this.place = new NamedPlace(tarn.storage(), catalog, read);
  }

  Entry run(Alteration alteration) {
    Handle table = place.open(this);
    if (!edits.isEmpty() && read.table().metadata().isEmpty()) {
      return catalog.alterAround(
          read.name(), edits, read.revision(), () -> alteration.commit(tarn, table));
    }
    alteration.commit(tarn, table);
    // With edits and no swap, the table was as asked already, and a refusal is still the truth.
    return landed.orElseGet(() -> edits.isEmpty() ? advanced() : edit(read, edits));
  }

  /** All that was asked for is done, so nothing that goes wrong here fails the change. */
  private Entry advanced() {
    try {
      Entry now = catalog.load(read.name());
      if (now.revision().equals(read.revision())) {
        return edit(read, List.of());
      }
      return now.revision().id() == read.revision().id() ? now : read;
    } catch (TarnException e) {
      return read;
    }
  }

  @Override
  public Optional<Location> current() {
    Entry now = landed.orElseGet(place::reload);
    if (landed.isEmpty() && isOvertaken(now)) {
      throw new TarnException(
          ErrorCode.CONFLICT,
          "another writer has changed "
              + place
              + ". Nothing was changed; read it again and retry.");
    }
    return NamedPlace.file(now);
  }

  @Override
  public boolean swap(Optional<Location> expected, Location next) {
    Entry now = place.reload();
    if (!NamedPlace.file(now).equals(expected) || isOvertaken(now)) {
      return false;
    }
    try {
      landed = Optional.of(repoint(now, next.address()));
      return true;
    } catch (TarnException e) {
      if (e.code() == ErrorCode.CONFLICT) {
        return false;
      }
      throw e;
    }
  }

  private Entry repoint(Entry now, String file) {
    if (edits.isEmpty()) {
      return catalog.commit(List.of(PointerSwap.of(now, file))).get(0);
    }
    TableRef table = now.table();
    List<Edit> all = new ArrayList<>(edits);
    all.add(
        new Edit.SetTable(
            new TableRef(table.format(), table.location(), table.managed(), Optional.of(file))));
    return edit(now, all);
  }

  private Entry edit(Entry base, List<Edit> changes) {
    return catalog.alter(base.name(), changes, Optional.of(base.revision()));
  }

  /** Whether what the edits were worked out from has changed. Commits alone do not count. */
  private boolean isOvertaken(Entry now) {
    return !edits.isEmpty()
        && !(now.comment().equals(read.comment()) && now.properties().equals(read.properties()));
  }

  @Override
  public String toString() {
    return place.toString();
  }
}
