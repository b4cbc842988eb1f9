package dev.tarn.engine.write;

import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Listener;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.Workers;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Resources;
import dev.tarn.engine.sql.Scan;
import dev.tarn.engine.sql.Sql;
import dev.tarn.engine.sql.SqlFailure;
import dev.tarn.engine.sql.Transfers;
import dev.tarn.format.DataFile;
import dev.tarn.format.FileShape;
import dev.tarn.format.Snapshot;
import dev.tarn.schema.Schema;
import dev.tarn.storage.Storage;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** A task as a worker gets it. It carries no credentials: a worker reaches stores with its own. */
abstract class Errand<R extends Serializable> implements Workers.Task<R> {
  private static final long serialVersionUID = 1L;

  /** The planners in this process, by permit. Workers beside them use their store and scratch. */
  static final Map<Location, Database> NEARBY = new ConcurrentHashMap<>();

  private final Parcel query;
  private final Location permit;
  private final ByteSize memory;

  /** Takes the memory that the plan counted on for one thread. */
  Errand(Parcel query, Location permit, ByteSize memory) {
    this.query = query;
    this.permit = permit;
    this.memory = memory;
  }

  abstract R run(Database database, String rows);

  @Override
  public final R run(Workers.Site site) {
    Database planner = NEARBY.get(permit);
    long limit = planner == null ? Math.min(memory.bytes(), site.memory().bytes()) : memory.bytes();
    Resources resources =
        new Resources(
            planner == null ? site.scratch() : planner.resources().scratch(),
            new ByteSize(Math.max(Resources.MIN_MEMORY.bytes(), limit)),
            1,
            planner == null ? Optional.empty() : planner.resources().scratchLimit());
    Storage storage = planner == null ? new Storage() : planner.storage();
    requirePermit(storage);
    try (Database database = new Database(resources, Listener.SILENT, storage)) {
      return run(database, query.unpack(database));
    } catch (SqlFailure e) {
      throw e.explained("writing rows");
    }
  }

  /** Stops a worker that has another disk under the same path, or that was given up for lost. */
  final void requirePermit(Storage storage) {
    if (!storage.exists(permit)) {
      throw new TarnException(
          ErrorCode.STORAGE_FAILED,
          "a worker does not see what was just written to "
              + folder().parent().parent()
              + ". Nothing was committed. The table must be in a place that all workers reach under that name: S3, WebHDFS or a shared disk.");
    }
  }

  final Location folder() {
    return permit.parent();
  }

  /** Runs a {@link Plan.Route}. Every attempt's files have names of their own. */
  static final class Routing extends Errand<Routing.Pieces> {
    private static final long serialVersionUID = 1L;

    record Pieces(Map<Integer, List<Scan.File>> byRange) implements Serializable {}

    Routing(Parcel query, Location permit, ByteSize memory) {
      super(query, permit, memory);
    }

    @Override
    Pieces run(Database database, String rows) {
      boolean local = folder().isLocal();
      Path output =
          local ? folder().resolve(Storage.draftName()).toPath() : database.newScratchPath("");
      database.execute(TaskRunner.ONE_FLUSH);
      database.execute(
          "COPY (%s) TO %s (%s, PARTITION_BY (%s))"
              .formatted(rows, Sql.text(output.toString()), Spill.OPTIONS, Plan.RANGE),
          fraction -> {});
      Map<Integer, List<Scan.File>> pieces = new HashMap<>();
      try (Transfers uploads = new Transfers()) {
        for (Storage.Entry piece : TaskRunner.SCRATCH.walk(Location.of(output))) {
          Path path = piece.location().toPath();
          Location place = folder().resolve(Storage.draftName());
          // Not flushed to a local disk: the rows are still in the source, and they are counted.
          uploads.add(
              "writing " + place,
              local
                  ? () -> Files.move(path, place.toPath())
                  : () -> database.storage().upload(path, place));
          int range =
              Integer.parseInt(piece.location().parent().name().substring(Plan.RANGE.length() + 1));
          pieces
              .computeIfAbsent(range, unseen -> new ArrayList<>())
              .add(new Scan.File(place, 0, piece.bytes()));
        }
        uploads.finish();
      }
      return new Pieces(pieces);
    }
  }

  /**
   * Runs a {@link WriteTask}. Every attempt gives a file the same name and the same rows, and one
   * that finds the file published leaves it as it is.
   */
  static final class Writing extends Errand<Writing.Written> {
    private static final long serialVersionUID = 1L;

    record Written(List<DataFile> files) implements Serializable {}

    private final WriteTask task;
    private final Schema schema;
    private final FileShape shape;

    Writing(Parcel query, Location permit, ByteSize memory, WriteTask task, Snapshot snapshot) {
      super(query, permit, memory);
      this.task = task.withQuery("");
      this.schema = snapshot.definition().schema();
      this.shape = snapshot.shape();
    }

    @Override
    Written run(Database database, String rows) {
      Predicate<Location> published =
          file -> {
            requirePermit(database.storage());
            return database.storage().exists(file);
          };
      return new Written(
          new TaskRunner(database, schema, shape, published).run(List.of(task.withQuery(rows))));
    }
  }
}
