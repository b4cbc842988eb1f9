package dev.tarn.cli;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Event;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Page;
import dev.tarn.catalog.TableRef;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The actions of {@code tarn catalog} that change nothing. */
final class CatalogReads {
  private static final int PAGE = 1_000;

  private CatalogReads() {}

  @Command(
      name = "list",
      customSynopsis = {
        "tarn catalog list [SCHEMA]",
        "   or: tarn catalog list metalakes|catalogs|schemas|tables [PARENT]"
      },
      description = "Lists the default catalog's schemas and tables, or the entries of one kind.")
  static final class Listing extends CatalogAction {
    @Parameters(arity = "0..2", hidden = true)
    List<String> words = new ArrayList<>();

    @Override
    void act(Catalog catalog) {
      List<Entry> entries = entries(catalog);
      report(entries.stream().map(CatalogAction::json).toList(), () -> print(entries));
    }

    private List<Entry> entries(Catalog catalog) {
      Optional<Level> kind =
          words.stream().limit(1).flatMap(word -> kind(word, "s").stream()).findFirst();
      if (words.size() == 2) {
        Level level =
            kind.filter(known -> known != Level.METALAKE)
                .orElseThrow(
                    () -> usage("before a parent's name, say catalogs, schemas or tables."));
        return children(catalog, Name.parse(words.get(1), above(level)));
      } else if (words.size() == 1 && kind.isEmpty()) {
        return children(catalog, Name.parse(words.get(0), Level.SCHEMA));
      } else if (kind.isPresent() && kind.get() != Level.TABLE) {
        return childrenOfDefault(catalog, above(kind.get()));
      }
      List<Entry> entries = new ArrayList<>();
      for (Entry schema : childrenOfDefault(catalog, Level.CATALOG)) {
        if (kind.isEmpty()) {
          entries.add(schema);
        }
        entries.addAll(children(catalog, schema.name()));
      }
      return entries;
    }

    private static Level above(Level level) {
      return Level.values()[level.ordinal() - 1];
    }

    private static List<Entry> childrenOfDefault(Catalog catalog, Level level) {
      Name name = Name.DEFAULT_CATALOG.upTo(level);
      return level != Level.ROOT && catalog.find(name).isEmpty()
          ? List.of()
          : children(catalog, name);
    }

    private static List<Entry> children(Catalog catalog, Name parent) {
      List<Entry> all = new ArrayList<>();
      List<Entry> page;
      do {
        page =
            catalog.list(
                parent, new Page(all.isEmpty() ? "" : all.get(all.size() - 1).name().last(), PAGE));
        all.addAll(page);
      } while (page.size() == PAGE);
      return all;
    }

    private void print(List<Entry> entries) {
      if (entries.isEmpty()) {
        terminal()
            .notice(
                "There is nothing to list. 'tarn load sales.orders orders.csv' makes a named table.");
        return;
      }
      Grid grid = new Grid(terminal(), List.of("name", "kind", "revision", "location", "comment"));
      for (Entry entry : entries) {
        Optional<TableRef> table = entry.content().table();
        grid.add(
            List.of(
                entry.name().brief(),
                table.map(ref -> ref.format().id() + " ").orElse(entry.inUse() ? "" : "disabled ")
                    + entry.name().level().id(),
                entry.revision(),
                table.map(ref -> ref.location().toString()).orElse(""),
                entry.comment().orElse("")));
      }
      grid.finish();
    }
  }

  @Command(name = "show", description = "Shows all that the catalog keeps of one entry.")
  static final class Show extends CatalogAction {
    @Parameters(
        arity = "1..2",
        paramLabel = "[KIND] NAME",
        hideParamSyntax = true,
        description = KIND_AND_NAME)
    List<String> words = new ArrayList<>();

    @Override
    void act(Catalog catalog) {
      Json entry = json(catalog.load(name(words)));
      report(
          entry,
          () ->
              entry.forEachPresent(
                  (key, value) ->
                      say("%-12s %s".formatted(key.replace('_', ' '), Json.plain(value)))));
    }
  }

  @Command(name = "changes", description = "Prints the change log, oldest first.")
  static final class Changes extends CatalogAction {
    @Option(names = "--after", paramLabel = "CURSOR", description = "Starts after this change.")
    long after;

    @Option(names = "--limit", paramLabel = "N", description = "Stops after this many changes.")
    long limit = Long.MAX_VALUE;

    @Option(
        names = "--follow",
        description = "Waits for more. With --json, prints one object a line.")
    boolean follow;

    @Override
    void act(Catalog catalog) {
      if (limit < 1) {
        throw usage("--limit must be 1 or more.");
      }
      List<Json> all = new ArrayList<>();
      while (limit > 0) {
        List<Event> page = catalog.changes(after, (int) Math.min(limit, PAGE));
        for (Event event : page) {
          if (json && !follow) {
            all.add(json(event));
          } else {
            report(json(event), () -> say(line(event)));
          }
          after = event.cursor();
          limit--;
        }
        if (page.isEmpty() && !follow) {
          break;
        } else if (page.isEmpty()) {
          terminal().out().flush();
          LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
        }
      }
      if (!follow) {
        report(all, () -> {});
      }
    }

    private static String line(Event event) {
      return String.format(
          Locale.ROOT,
          "%6d  %-24s  %-6s  %s %s%s, version %d, by %s",
          event.cursor(),
          event.stamp().time(),
          event.action().id(),
          event.name().level().id(),
          event.name().brief(),
          event.formerName().map(name -> " (was " + name.brief() + ")").orElse(""),
          event.revision().version(),
          event.stamp().user());
    }

    private static Json json(Event event) {
      return new Json()
          .with("cursor", event.cursor())
          .with("time", event.stamp().time())
          .with("user", event.stamp().user())
          .with("action", event.action().id())
          .with("kind", event.name().level().id())
          .with("name", event.name().brief())
          .with("former_name", event.formerName().map(Name::brief))
          .with("id", event.revision().id())
          .with("parent_id", event.parentId())
          .with("version", event.revision().version());
    }
  }
}
