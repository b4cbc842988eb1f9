package dev.tarn.server.iceberg;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.PointerSwap;
import dev.tarn.core.Location;
import dev.tarn.server.http.Warehouses;
import io.javalin.http.BadRequestResponse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/** Commits to one table, or to several at once. */
final class Commits {
  private static final int MAX_TABLES = 100;

  private final Pointers pointers;
  private final Tables tables;
  private final Creations creations;
  private final MetadataFiles files;
  private final Warehouses warehouses;

  /**
   * Lets this server's writers of a table take turns, so that they write no files in vain. What
   * keeps a commit right is the database's compare-and-set.
   */
  private final LoadingCache<Name, Batcher<UpdateTableRequest, Loaded>> turns =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .weakValues()
          .build(name -> new Batcher<>(jobs -> commitInOrder(name, jobs)));

  Commits(
      Catalog catalog,
      Tables tables,
      Creations creations,
      MetadataFiles files,
      Warehouses warehouses) {
    this.pointers = new Pointers(catalog);
    this.tables = tables;
    this.creations = creations;
    this.files = files;
    this.warehouses = warehouses;
  }

  /**
   * Applies all of the changes or none. After a lost race, requirements are checked anew. New
   * tables come last in the result.
   */
  List<Loaded> commit(Map<Name, UpdateTableRequest> changes) {
    if (changes.size() > MAX_TABLES) {
      throw new BadRequestResponse(
          "a transaction can change " + MAX_TABLES + " tables at most. Split it.");
    }
    List<Name> names =
        changes.keySet().stream().sorted(Comparator.comparing(Name::toString)).toList();
    List<Batcher<UpdateTableRequest, Loaded>> held = names.stream().map(turns::get).toList();
    held.forEach(table -> table.turn().lock());
    try {
      return Attempts.on(names.get(0), () -> attempt(changes));
    } finally {
      held.forEach(table -> table.turn().unlock());
    }
  }

  Loaded commit(Name table, UpdateTableRequest request) {
    return Updates.creates(request)
        ? commit(Map.of(table, request)).get(0)
        : turns.get(table).run(request);
  }

  /** Applies each request to the result of the one before, and writes only the last result. */
  void commitInOrder(Name table, List<Batcher.Job<UpdateTableRequest, Loaded>> jobs) {
    IdentityHashMap<Batcher.Job<UpdateTableRequest, Loaded>, RuntimeException> refused =
        new IdentityHashMap<>();
    Loaded result =
        Attempts.on(
            table,
            () -> {
              refused.clear();
              Loaded base = writable(table);
              TableMetadata next = base.document().metadata();
              for (Batcher.Job<UpdateTableRequest, Loaded> job : jobs) {
                try {
                  next = Updates.apply(settled(next), job.input(), warehouses);
                } catch (RuntimeException e) {
                  refused.put(job, e);
                }
              }
              return land(List.of(Step.of(base, next)), List.of()).get(0);
            });
    refused.forEach((job, refusal) -> job.result().completeExceptionally(refusal));
    jobs.forEach(job -> job.result().complete(result));
  }

  /**
   * Iceberg would take two requests' changes for one, and leave the first out of the snapshot log.
   */
  private static TableMetadata settled(TableMetadata metadata) {
    return metadata.changes().isEmpty()
        ? metadata
        : TableMetadata.buildFrom(metadata).discardChanges().build();
  }

  private Loaded writable(Name name) {
    Loaded base = tables.load(name);
    if (base.entry().table().metadata().isEmpty()) {
      throw new BadRequestResponse(
          "the table keeps its own log and is only read here. Write to it by its path, or register it with 'tarn catalog register --adopt'.");
    }
    return base;
  }

  private List<Loaded> attempt(Map<Name, UpdateTableRequest> changes) {
    List<Step> steps = new ArrayList<>();
    List<Creations.NewTable> made = new ArrayList<>();
    changes.forEach(
        (name, request) -> {
          if (Updates.creates(request)) {
            made.add(creations.finish(name, request));
          } else {
            Loaded base = writable(name);
            steps.add(
                Step.of(base, Updates.apply(base.document().metadata(), request, warehouses)));
          }
        });
    return land(steps, made);
  }

  private List<Loaded> land(List<Step> steps, List<Creations.NewTable> made) {
    List<Document> written = new ArrayList<>();
    steps.stream().filter(Step::changes).forEach(step -> written.add(step.next()));
    made.forEach(table -> written.add(table.first()));
    if (written.isEmpty()) {
      return steps.stream().map(Step::base).toList();
    }
    Iterator<Entry> entries = files.publish(written, () -> point(steps, made)).iterator();
    List<Loaded> results = new ArrayList<>();
    for (Step step : steps) {
      results.add(files.remember(entries.next(), step.next()));
      files.tidy(step.base().document().metadata(), step.next().metadata());
    }
    for (Creations.NewTable table : made) {
      results.add(files.remember(entries.next(), table.first()));
      files.unmarkStaged(table.first().metadata());
    }
    return results;
  }

  /** A table with only requirements is swapped for itself, so that they hold at the commit. */
  private List<Entry> point(List<Step> steps, List<Creations.NewTable> made) {
    Map<Name, Content> newTables = new LinkedHashMap<>();
    made.forEach(table -> newTables.put(table.name(), table.content()));
    return pointers.move(steps.stream().map(Step::swap).toList(), newTables);
  }

  private record Step(Loaded base, Document next) {
    /** Changed metadata has no file yet. */
    static Step of(Loaded base, TableMetadata next) {
      return new Step(
          base,
          next.metadataFileLocation() == null
              ? MetadataFiles.named(next, Optional.of(base.document().file()))
              : base.document());
    }

    boolean changes() {
      return !next.file().equals(base.document().file());
    }

    PointerSwap swap() {
      Entry entry = base.entry();
      String folder = next.metadata().location();
      boolean moves = !folder.equals(base.document().metadata().location());
      return new PointerSwap(
          entry.name(),
          entry.revision().id(),
          base.document().file(),
          next.file(),
          moves ? Location.parse(folder) : entry.table().location());
    }
  }
}
