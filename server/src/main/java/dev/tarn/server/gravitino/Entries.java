package dev.tarn.server.gravitino;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.remote.Encoding;
import dev.tarn.catalog.remote.Members;
import dev.tarn.core.Secrets;
import dev.tarn.core.TarnException;
import java.util.List;
import java.util.Map;

/** What all four levels share: their names, audit and common updates. */
final class Entries {
  static final String IN_USE = "in-use";

  private Entries() {}

  /** A new name, under Gravitino's rules, which are narrower than the catalog's. */
  static Name child(Name parent, String name) {
    Level level = Level.values()[parent.level().ordinal() + 1];
    String more =
        switch (level) {
          case METALAKE -> "";
          case CATALOG -> "-";
          default -> "/=-";
        };
    if (!name.matches("\\w[\\w" + more + "]{0,63}")) {
      throw Errors.invalid(
          "the name of a "
              + level.id()
              + " has 1 to 64 letters, digits and underscores"
              + (more.isEmpty() ? "" : ", and after the first also any of " + more)
              + ". Choose another.");
    } else if (level.hasSwitch() && name.equalsIgnoreCase("system")) {
      throw Errors.invalid("the name 'system' is reserved. Choose another.");
    }
    return parent.child(name);
  }

  static List<Members> updates(Members body) {
    body.required("updates");
    return body.objects("updates");
  }

  static Edit comment(Members update) {
    return new Edit.SetComment(update.optionalText("newComment"));
  }

  static String propertyName(Members update) {
    String name = update.text("property");
    if (name.isBlank()) {
      throw Members.wrong("property", "a name");
    }
    return name;
  }

  static TarnException unknown(Level level) {
    return Members.wrong("@type", "an update that a " + level.id() + " has");
  }

  static ObjectNode json(Entry entry, Map<String, String> properties) {
    ObjectNode json = Encoding.object().put("name", entry.name().last());
    entry.comment().ifPresent(comment -> json.put("comment", comment));
    json.set("properties", Encoding.textMap(Secrets.hidden(properties)));
    ObjectNode audit =
        json.putObject("audit")
            .put("creator", entry.created().user())
            .put("createTime", entry.created().time().toString());
    entry
        .modified()
        .ifPresent(
            last ->
                audit
                    .put("lastModifier", last.user())
                    .put("lastModifiedTime", last.time().toString()));
    return json;
  }
}
