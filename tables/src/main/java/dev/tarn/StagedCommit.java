package dev.tarn;

import dev.tarn.LoadResult.Status;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.format.Change;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.format.Snapshot;
import dev.tarn.format.StreamPosition;
import dev.tarn.layout.Ordering;
import dev.tarn.plan.FileSizes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Commits staged parts, once however often it is tried. */
final class StagedCommit {
  private final Tarn tarn;
  private final Handle table;
  private final StagedLoad.Options options;
  private final Parts parts;

  StagedCommit(Tarn tarn, Handle table, StagedLoad.Options options) {
    this.tarn = tarn;
    this.table = table;
    this.options = options;
    this.parts = new Parts(tarn.storage(), table.location());
  }

  LoadResult once(List<String> names, String batchId) {
    Terms terms = terms(Optional.of(batchId), Optional.empty());
    return run(
        names,
        snapshot ->
            snapshot.hasBatch(batchId)
                ? LoadResult.nothing(Status.REPEATED, snapshot)
                : commit(snapshot, parts.map(names, parts::read), names, terms));
  }

  LoadResult step(List<String> names, StagedLoad.Step step) {
    Terms terms =
        terms(Optional.empty(), Optional.of(new StreamPosition(step.stream(), step.to())));
    return run(
        names,
        snapshot -> {
          long stored = snapshot.positionOf(step.stream());
          if (stored == step.to()) {
            return LoadResult.nothing(Status.REPEATED, snapshot);
          }
          List<Optional<byte[]>> records = parts.map(names, parts::read);
          // A stream goes on only after it has released the parts of its last step.
          if (stored > step.to() && records.stream().allMatch(Optional::isEmpty)) {
            return LoadResult.nothing(Status.REPEATED, snapshot);
          }
          requireAt(snapshot, step.stream(), step.from());
          return commit(snapshot, records, names, terms);
        });
  }

  /** Upserts may be made again, as they end in the same rows. */
  void requireAt(Snapshot snapshot, String stream, long position) {
    long stored = snapshot.positionOf(stream);
    if (stored != position
        && stored != StreamPosition.NONE
        && !options.allowsReplay()
        && new StagedTarget(table, snapshot, options).operation() != Operation.UPSERT) {
      throw new TarnException(
          ErrorCode.CONFLICT,
          "this job's last commit to "
              + table.location()
              + " is not the one that its state knows, so going on could double or lose rows. Resume from its newest checkpoint or savepoint, and run it only once; or accept that with 'sink.allow-replay'.");
    }
  }

  private Terms terms(Optional<String> batchId, Optional<StreamPosition> position) {
    return new Terms(batchId, position, options.replaces() == StagedLoad.Replaces.PARTITIONS);
  }

  private LoadResult run(List<String> names, Function<Snapshot, LoadResult> attempt) {
    LoadResult result =
        Commits.replanning(
            tarn.storage(), table.location(), () -> attempt.apply(table.store().current()));
    parts.release(names);
    return result;
  }

  private LoadResult commit(
      Snapshot base, List<Optional<byte[]>> stored, List<String> names, Terms terms) {
    StagedTarget target = new StagedTarget(table, base, options);
    List<PartRecord> records =
        stored.stream()
            .map(bytes -> PartRecord.read(bytes.orElseThrow(this::gone), table, base))
            .toList();
    boolean rows = records.stream().anyMatch(PartRecord::holdsRows);
    List<DataFile> files = records.stream().flatMap(record -> record.files().stream()).toList();
    if (!files.isEmpty() && (rows || (target.needsAllRows() && table.adapter().stampsFiles()))) {
      throw PartRecord.changed(table, "the key");
    } else if (names.isEmpty()
        && (target.operation() != Operation.OVERWRITE || terms.replaced(base, files).isEmpty())) {
      return LoadResult.nothing(Status.UNCHANGED, base);
    }
    try (Database database = tarn.newDatabase()) {
      if (rows) {
        List<Path> local = parts.map(names, name -> fetch(database, parts.aside(name, 0)));
        return target.commit(tarn, database, target.read(database, local), terms);
      }
      if (parts.map(files, file -> tarn.storage().exists(file.location())).contains(false)) {
        throw gone();
      }
      Ordering ordering =
          records.stream().allMatch(PartRecord::ordered)
              ? base.definition().layout().ordering()
              : Ordering.NONE;
      // Files that were staged for an append stay one, also if the job now upserts.
      Operation operation =
          target.operation() == Operation.OVERWRITE ? Operation.OVERWRITE : Operation.APPEND;
      return commitFiles(database, base, operation, files, ordering, terms);
    }
  }

  private LoadResult commitFiles(
      Database database,
      Snapshot base,
      Operation operation,
      List<DataFile> files,
      Ordering ordering,
      Terms terms) {
    Commits.Committed done =
        new Commits(tarn.storage(), table)
            .write(
                database,
                base,
                operation,
                List.of(),
                writer -> {
                  List<DataFile> added =
                      table.adapter().stampsFiles() ? writer.stamp(files) : files;
                  return newest -> {
                    terms.requireOpen(base, newest);
                    return terms.change(
                        added,
                        operation == Operation.OVERWRITE
                            ? terms.replaced(newest, added)
                            : List.of(),
                        ordering);
                  };
                });
    Change change = done.change();
    long rows = FileSizes.rows(change.added());
    return new LoadResult(
        Status.COMMITTED,
        rows,
        rows,
        0,
        FileSizes.rows(change.removed()),
        0,
        change.added().size(),
        change.removed().size(),
        FileSizes.bytes(change.added()),
        done.version());
  }

  private Path fetch(Database database, Location file) {
    if (!tarn.storage().exists(file)) {
      throw gone();
    } else if (file.isLocal()) {
      return file.toPath();
    }
    Path copy = database.newScratchPath(".parquet");
    try {
      tarn.storage().download(file, copy);
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "reading " + file, e);
    }
    return copy;
  }

  private TarnException gone() {
    return new TarnException(
        ErrorCode.TABLE_DAMAGED,
        "files that were staged for "
            + table.location()
            + " are gone, so their rows were not committed. Another engine's clean-up removes such files, and Tarn's after "
            + Parts.LIFETIME.toDays()
            + " days. Check that every worker sees the same table, or resume from before these rows were read.");
  }
}
