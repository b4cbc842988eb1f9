package dev.tarn.server.iceberg;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.PointerSwap;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Moves pointers in the database. Commits that arrive together share a transaction. */
final class Pointers {
  private final Catalog catalog;
  private final Batcher<PointerSwap, Entry> batcher = new Batcher<>(this::moveTogether);

  Pointers(Catalog catalog) {
    this.catalog = catalog;
  }

  /** All or none; the new tables come last in the result. */
  List<Entry> move(List<PointerSwap> swaps, Map<Name, Content> newTables) {
    try {
      return swaps.size() == 1 && newTables.isEmpty()
          ? List.of(batcher.run(swaps.get(0)))
          : catalog.commit(swaps, newTables);
    } catch (TarnException e) {
      // A name came or went meanwhile. The next attempt finds out which.
      throw switch (e.code()) {
        case TABLE_EXISTS, TABLE_NOT_FOUND, SCHEMA_NOT_FOUND ->
            new TarnException(ErrorCode.CONFLICT, String.valueOf(e.getMessage()), e);
        default -> e;
      };
    }
  }

  void moveTogether(List<Batcher.Job<PointerSwap, Entry>> jobs) {
    try {
      Iterator<Entry> moved =
          catalog.commit(jobs.stream().map(Batcher.Job::input).toList()).iterator();
      jobs.forEach(job -> job.result().complete(moved.next()));
    } catch (TarnException e) {
      if (jobs.size() > 1 && Attempts.changedNothing(e)) {
        // One table's refusal is no reason to fail the others.
        jobs.forEach(job -> moveTogether(List.of(job)));
      } else {
        jobs.forEach(job -> job.result().completeExceptionally(e));
      }
    }
  }
}
