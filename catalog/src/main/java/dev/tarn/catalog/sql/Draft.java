package dev.tarn.catalog.sql;

import dev.tarn.catalog.Content;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An entry with edits applied, before it is written. */
final class Draft {
  private final Entry base;
  private final Map<String, String> properties;
  private Content content;
  private Name name;
  private boolean inUse;

  Draft(Entry base, List<Edit> edits) {
    this.base = base;
    this.properties = new HashMap<>(base.properties());
    this.content = base.content();
    this.name = base.name();
    this.inUse = base.inUse();
    edits.forEach(this::apply);
    content = content.withProperties(properties);
    check(name, content);
  }

  static void check(Name name, Content content) {
    if (name.level() == Level.ROOT
        || content.table().isPresent() != (name.level() == Level.TABLE)) {
      throw Refusals.invalid(
          "a table, and nothing else, has a format and a location. Check the name's parts: metalake.catalog.schema.table.");
    }
  }

  private void apply(Edit edit) {
    if (edit instanceof Edit.SetInUse set) {
      if (!name.level().hasSwitch()) {
        throw Refusals.invalid(
            "only metalakes and catalogs can be enabled and disabled. Name one of those.");
      }
      inUse = set.inUse();
    } else if (!base.inUse() && !inUse) {
      throw Refusals.notInUse(base.name());
    } else if (edit instanceof Edit.SetProperty set) {
      properties.put(set.key(), set.value());
    } else if (edit instanceof Edit.RemoveProperty remove) {
      properties.remove(remove.key());
    } else if (edit instanceof Edit.SetComment set) {
      content = content.withComment(set.comment());
    } else if (edit instanceof Edit.SetTable set) {
      content = content.withTable(set.table());
    } else {
      rename(((Edit.Rename) edit).to());
    }
  }

  private void rename(Name to) {
    Level fixed = name.level() == Level.TABLE ? Level.CATALOG : name.parent().level();
    if (to.level() != name.level() || !to.upTo(fixed).equals(name.upTo(fixed))) {
      throw Refusals.invalid(
          "the "
              + Refusals.title(name)
              + " cannot become the "
              + Refusals.title(to)
              + ". Change only the last part of a name, or move a table to another schema of its catalog.");
    }
    name = to;
  }

  Name name() {
    return name;
  }

  boolean inUse() {
    return inUse;
  }

  Content content() {
    return content;
  }
}
