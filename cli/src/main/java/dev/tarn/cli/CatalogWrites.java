package dev.tarn.cli;

import dev.tarn.Table;
import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.DropMode;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Revision;
import dev.tarn.catalog.Warehouse;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The actions of {@code tarn catalog} that change it. */
final class CatalogWrites {
  private CatalogWrites() {}

  /** What an entry can say. */
  static final class ContentFlags {
    @Option(
        names = "--comment",
        paramLabel = "TEXT",
        description = "A comment; an empty one is none.")
    @Nullable String comment;

    @Option(
        names = "--property",
        paramLabel = "KEY=VALUE",
        description = "Sets a property of the entry. Repeatable.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Option(
        names = "--location",
        paramLabel = "FOLDER",
        description = "Where the new tables of a catalog or schema go.")
    @Nullable String location;

    Content content(Level level) {
      Map<String, String> all = new LinkedHashMap<>(properties);
      String key = level == Level.CATALOG ? Warehouse.CATALOG_PROPERTY : Warehouse.SCHEMA_PROPERTY;
      TableCommand.ifGiven(location, folder -> all.put(key, folder));
      if (level == Level.CATALOG || level == Level.SCHEMA) {
        // A relative path would mean another folder to each later command.
        all.computeIfPresent(key, (same, folder) -> Location.parse(folder).toString());
      } else if (location != null) {
        throw TableCommand.usage("only a catalog or a schema takes --location. Leave it out.");
      }
      return Content.EMPTY
          .withProperties(all)
          .withComment(Optional.ofNullable(comment).filter(text -> !text.isEmpty()));
    }
  }

  /** An action on an entry that exists. */
  abstract static class Change extends CatalogAction {
    @Option(
        names = "--if-match",
        paramLabel = "REVISION",
        description = "Changes nothing, with exit status 3, unless the entry is at this revision.")
    @Nullable String ifMatch;

    final Optional<Revision> expected() {
      return Optional.ofNullable(ifMatch)
          .map(
              text ->
                  Revision.parse(text)
                      .orElseThrow(
                          () ->
                              usage(
                                  "--if-match takes a revision such as 12-3, as 'tarn catalog show' prints it.")));
    }
  }

  @Command(name = "create", description = "Makes a metalake, catalog or schema.")
  static final class Create extends CatalogAction {
    @Parameters(
        arity = "1..2",
        paramLabel = "[KIND] NAME",
        hideParamSyntax = true,
        description = "KIND is metalake, catalog or, by default, schema.")
    List<String> words = new ArrayList<>();

    @Mixin ContentFlags flags = new ContentFlags();

    @Override
    void act(Catalog catalog) {
      Name name = name(words);
      if (name.level() == Level.TABLE) {
        throw usage(
            "that names a table, which 'tarn create' or 'tarn load' makes. For a schema of another catalog, write 'tarn catalog create schema CATALOG.SCHEMA'.");
      }
      Content content = flags.content(name.level());
      prepareParent(catalog, name);
      report(catalog.create(name, content), "Made " + title(name));
    }
  }

  @Command(name = "register", description = "Gives a name to a table that exists.")
  static final class Register extends CatalogAction {
    @Parameters(index = "0", paramLabel = "NAME", description = "[catalog.]schema.table")
    String table = "";

    @Parameters(index = "1", paramLabel = "PATH", description = "The table's folder or address.")
    String path = "";

    @Option(
        names = "--adopt",
        description =
            "Has an Iceberg file-system table commit through the catalog, so that engines can write to it over REST. Nobody may write to it by path afterwards.")
    boolean adopt;

    @Mixin ContentFlags flags = new ContentFlags();

    @Override
    void act(Catalog catalog) {
      Name name = Name.parse(table, Level.TABLE);
      Content content = flags.content(Level.TABLE);
      // A wrong path must not leave a new schema behind.
      Table found = tarn().table(path.contains("/") ? path : "./" + path);
      prepareParent(catalog, name);
      Entry entry = tarn().register(name, path, content);
      report(
          adopt && found.format() == Format.ICEBERG ? tarn().adopt(name) : entry,
          "Registered the "
              + found.format().title()
              + " table at "
              + found.location()
              + " as "
              + name.brief());
    }
  }

  @Command(
      name = "alter",
      description =
          "Changes an entry's comment, properties or use. For a table's own, see 'tarn alter'.")
  static final class Alter extends Change {
    @Parameters(
        arity = "1..2",
        paramLabel = "[KIND] NAME",
        hideParamSyntax = true,
        description = KIND_AND_NAME)
    List<String> words = new ArrayList<>();

    @Mixin ContentFlags flags = new ContentFlags();

    @Option(names = "--remove-property", paramLabel = "KEY", description = "Repeatable.")
    List<String> removed = new ArrayList<>();

    @Option(names = "--enable", description = "Puts a metalake or catalog back in use.")
    boolean enable;

    @Option(
        names = "--disable",
        description = "Takes a metalake or catalog out of use, with all that it holds.")
    boolean disable;

    @Override
    void act(Catalog catalog) {
      Name name = name(words);
      Content content = flags.content(name.level());
      List<Edit> edits = new ArrayList<>();
      if (enable && disable) {
        throw usage("--enable contradicts --disable. Keep one of them.");
      } else if (enable || disable) {
        edits.add(new Edit.SetInUse(enable));
      }
      ifGiven(flags.comment, text -> edits.add(new Edit.SetComment(content.comment())));
      removed.forEach(key -> edits.add(new Edit.RemoveProperty(key)));
      content.properties().forEach((key, value) -> edits.add(new Edit.SetProperty(key, value)));
      if (edits.isEmpty()) {
        throw usage("there is nothing to change. See 'tarn catalog alter --help'.");
      }
      if (name.equals(Name.DEFAULT_CATALOG) && catalog.find(name).isEmpty()) {
        catalog.ensure(name);
      }
      report(catalog.alter(name, edits, expected()), "Altered " + title(name));
    }
  }

  @Command(
      name = "rename",
      description = "Renames an entry, or moves a table to another schema. No file moves.")
  static final class Rename extends Change {
    @Parameters(
        arity = "2..3",
        paramLabel = "[KIND] NAME NEW",
        hideParamSyntax = true,
        description = KIND_AND_NAME + " What NEW leaves out in front stays as it is.")
    List<String> words = new ArrayList<>();

    @Override
    void act(Catalog catalog) {
      Name name = name(words.subList(0, words.size() - 1));
      Name to = name.sibling(words.get(words.size() - 1));
      report(
          catalog.alter(name, List.of(new Edit.Rename(to)), expected()),
          "Renamed " + title(name) + " to " + to.brief());
    }
  }

  /** An action that removes a name. */
  abstract static class Removal extends Change {
    @Option(names = "--if-exists", description = "Takes a missing entry for no fault.")
    boolean ifExists;

    final void report(Name name, boolean dropped, String done) {
      if (!dropped && !ifExists) {
        throw new TarnException(
            name.level().notFound(),
            title(name) + " does not exist. See what does with 'tarn catalog list'.");
      }
      report(
          new Json().with("name", name.brief()).with("dropped", dropped),
          () -> say(dropped ? done : "There was nothing to drop."));
    }
  }

  @Command(name = "drop", description = "Removes a name, and leaves all data.")
  static final class Drop extends Removal {
    @Parameters(
        arity = "1..2",
        paramLabel = "[KIND] NAME",
        hideParamSyntax = true,
        description = KIND_AND_NAME)
    List<String> words = new ArrayList<>();

    @Option(
        names = {"--cascade", "--force"},
        description = "Also drops the names below it, and an entry that is in use.")
    boolean cascade;

    @Override
    void act(Catalog catalog) {
      Name name = name(words);
      String data =
          catalog
              .find(name)
              .flatMap(entry -> entry.content().table())
              .map(table -> "Its data stays at " + table.location() + ".")
              .orElse("No data was deleted.");
      report(
          name,
          catalog.drop(name, cascade ? DropMode.CASCADE : DropMode.RESTRICT, expected()),
          "Dropped " + title(name) + ". " + data);
    }
  }

  @Command(
      name = "purge",
      description = "Drops a table that the catalog made, and deletes its files for good.")
  static final class Purge extends Removal {
    @Parameters(paramLabel = "NAME", description = "[catalog.]schema.table")
    String table = "";

    @Override
    void act(Catalog catalog) {
      Name name = Name.parse(table, Level.TABLE);
      report(
          name,
          catalog.purge(name, expected()),
          "Dropped " + title(name) + " and deleted its files.");
    }
  }
}
