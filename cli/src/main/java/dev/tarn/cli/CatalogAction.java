package dev.tarn.cli;

import static java.util.Objects.requireNonNull;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Stamp;
import dev.tarn.core.Secrets;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;

/** What the actions of {@code tarn catalog} share: reading names, and showing entries. */
abstract class CatalogAction extends TableCommand {
  static final String KIND_AND_NAME =
      "KIND is metalake, catalog, schema or table. Without it, a name of one part is a schema, and a longer one a table.";
  private static final List<Level> KINDS =
      List.of(Level.METALAKE, Level.CATALOG, Level.SCHEMA, Level.TABLE);

  @ParentCommand @Nullable CatalogCommand parent;

  abstract void act(Catalog catalog);

  @Override
  final void execute() {
    // Flags count on either side of the action's name.
    CatalogCommand outer = requireNonNull(parent);
    json |= outer.json;
    catalogUrl = catalogUrl == null ? outer.catalogUrl : catalogUrl;
    act(tarn().catalog());
  }

  static Optional<Level> kind(String word, String ending) {
    return KINDS.stream().filter(level -> word.equals(level.id() + ending)).findFirst();
  }

  /** Reads {@code [KIND] NAME}. */
  static Name name(List<String> words) {
    String text = words.get(words.size() - 1);
    if (words.size() == 1) {
      return Name.parse(
          text, text.replaceAll("`[^`]*`", "").contains(".") ? Level.TABLE : Level.SCHEMA);
    }
    return Name.parse(
        text,
        kind(words.get(0), "")
            .orElseThrow(
                () -> usage("'" + words.get(0) + "' is not a kind of entry. " + KIND_AND_NAME)));
  }

  /** The default catalog is made at its first use; any other is made on purpose. */
  static void prepareParent(Catalog catalog, Name name) {
    if (name.level() == Level.METALAKE) {
      return;
    }
    Name owner = name.level() == Level.CATALOG ? name.parent() : name.upTo(Level.CATALOG);
    if (!owner.equals(Name.DEFAULT_CATALOG.upTo(owner.level()))) {
      catalog.load(owner);
    }
    catalog.ensure(name.parent());
  }

  static String title(Name name) {
    return "the " + name.level().id() + " " + name.brief();
  }

  final void report(Entry entry, String done) {
    report(json(entry), () -> say(done + "; revision " + entry.revision() + "."));
  }

  static Json json(Entry entry) {
    Json json =
        new Json()
            .with("kind", entry.name().level().id())
            .with("name", entry.name().brief())
            .with("full_name", entry.name().parts())
            .with("version", entry.revision().version())
            .with("revision", entry.revision());
    if (entry.name().level().hasSwitch()) {
      json.with("in_use", entry.inUse());
    }
    entry
        .content()
        .table()
        .ifPresent(
            table ->
                json.with("format", table.format().id())
                    .with("location", table.location())
                    .with("managed", table.managed())
                    .with("metadata", table.metadata()));
    return json.with("comment", entry.comment())
        .with("properties", Secrets.hidden(entry.properties()))
        .with("created_by", entry.created().user())
        .with("created_at", entry.created().time())
        .with("modified_by", entry.modified().map(Stamp::user))
        .with("modified_at", entry.modified().map(Stamp::time));
  }
}
