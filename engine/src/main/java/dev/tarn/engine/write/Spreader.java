package dev.tarn.engine.write;

import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.Workers;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Parallel;
import dev.tarn.engine.sql.Transfers;
import dev.tarn.format.DataFile;
import dev.tarn.format.Snapshot;
import dev.tarn.storage.Storage;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs plans on workers: first all routes, then all write tasks. */
final class Spreader {
  private final Database database;
  private final Workers workers;
  private final Location table;
  private final Snapshot snapshot;
  private final Optional<Location> witness;

  Spreader(
      Database database,
      Workers workers,
      Location table,
      Snapshot snapshot,
      Optional<Location> witness) {
    this.witness = witness;
    this.database = database;
    this.workers = workers;
    this.table = table;
    this.snapshot = snapshot;
  }

  /** Returns the files in the order of their targets. */
  List<DataFile> run(Plan plan) {
    try (Spill spill = new Spill(database, table)) {
      Errand.NEARBY.put(spill.permit(), database);
      try {
        route(plan.routes(), spill);
        return write(plan.tasks(), spill);
      } finally {
        Errand.NEARBY.remove(spill.permit());
      }
    }
  }

  private Errand.Terms terms(Spill spill) {
    long memory = database.resources().memoryLimit().bytes() / database.resources().threads();
    return new Errand.Terms(spill.permit(), witness.orElse(null), new ByteSize(memory));
  }

  private void route(List<Plan.Route> routes, Spill spill) {
    List<Errand.Routing.Pieces> results =
        run(
            "Routing",
            routes.stream()
                .map(
                    route ->
                        new Errand.Routing(
                            Parcel.of(route.query(), spill), terms(spill), route.ranges().size()))
                .toList(),
            routes.stream().map(Plan.Route::rows).toList());
    for (int i = 0; i < routes.size(); i++) {
      List<String> ranges = routes.get(i).ranges();
      for (int range = 0; range < ranges.size(); range++) {
        spill
            .range(ranges.get(range))
            .addAll(results.get(i).byRange().getOrDefault(range, List.of()));
      }
    }
  }

  private List<DataFile> write(List<WriteTask> tasks, Spill spill) {
    List<Errand.Writing> errands = new ArrayList<>();
    List<Long> rows = new ArrayList<>();
    for (WriteTask task : tasks) {
      Parcel query = Parcel.of(task.query(), spill);
      if (!query.isEmpty()) {
        errands.add(new Errand.Writing(query, terms(spill), task, snapshot));
        rows.add(task.rows());
      }
    }
    return Parallel.map(
        run("Writing", errands, rows).stream().flatMap(done -> done.files().stream()).toList(),
        table.isLocal() ? 1 : Transfers.THREADS,
        this::requireAsReported);
  }

  private <R extends Serializable> List<R> run(
      String step, List<? extends Errand<R>> errands, List<Long> rows) {
    if (errands.isEmpty()) {
      return List.of();
    }
    Meter meter =
        new Meter(database.listener(), step, rows.stream().mapToLong(Long::longValue).sum());
    return workers.run(
        step + " rows of " + table, errands, task -> meter.part(rows.get(task)).accept(1));
  }

  private DataFile requireAsReported(DataFile file) {
    if (database.storage().stat(file.location()).map(Storage.Entry::bytes).orElse(-1L)
        != file.bytes()) {
      throw new TarnException(
          ErrorCode.STORAGE_FAILED,
          file.location()
              + " is not as the worker that wrote it reported, so nothing was committed. Try again.");
    }
    return file;
  }
}
