package dev.tarn.server.iceberg;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.PointerSwap;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.server.http.Warehouses;
import io.javalin.http.BadRequestResponse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/** Commits to one table, or to several at once. */
final class Commits {
  private static final int MAX_TABLES = 100;

  private final Catalog catalog;
  private final Tables tables;
  private final Creations creations;
  private final MetadataFiles files;
  private final Warehouses warehouses;

  /**
   * Lets this server's writers of a table take turns, so that they write no files in vain. What
   * keeps a commit right is the database's compare-and-set.
   */
  private final LoadingCache<Name, Lock> turns =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .weakValues()
          .build(name -> new ReentrantLock(true));

  Commits(
      Catalog catalog,
      Tables tables,
      Creations creations,
      MetadataFiles files,
      Warehouses warehouses) {
    this.catalog = catalog;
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
    List<Lock> locks = names.stream().map(turns::get).toList();
    locks.forEach(Lock::lock);
    try {
      return Attempts.on(names.get(0), () -> attempt(changes));
    } finally {
      locks.forEach(Lock::unlock);
    }
  }

  private Step plan(Name name, UpdateTableRequest request) {
    Loaded base = tables.load(name);
    if (base.entry().table().metadata().isEmpty()) {
      throw new BadRequestResponse(
          "the table keeps its own log and is only read here. Write to it by its path, or register it with 'tarn catalog register --adopt'.");
    }
    TableMetadata next = Updates.apply(base.document().metadata(), request, warehouses);
    return new Step(
        base,
        next.changes().isEmpty()
            ? base.document()
            : MetadataFiles.named(next, Optional.of(base.document().file())));
  }

  private List<Loaded> attempt(Map<Name, UpdateTableRequest> changes) {
    List<Step> steps = new ArrayList<>();
    List<Creations.NewTable> made = new ArrayList<>();
    changes.forEach(
        (name, request) -> {
          if (Updates.creates(request)) {
            made.add(creations.finish(name, request));
          } else {
            steps.add(plan(name, request));
          }
        });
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
    try {
      return catalog.commit(steps.stream().map(Step::swap).toList(), newTables);
    } catch (TarnException e) {
      // A name came or went meanwhile. The next attempt finds out which.
      throw switch (e.code()) {
        case TABLE_EXISTS, TABLE_NOT_FOUND, SCHEMA_NOT_FOUND ->
            new TarnException(ErrorCode.CONFLICT, String.valueOf(e.getMessage()), e);
        default -> e;
      };
    }
  }

  private record Step(Loaded base, Document next) {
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
