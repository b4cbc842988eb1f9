package dev.tarn.engine.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Parallel;
import dev.tarn.engine.sql.Scan;
import dev.tarn.engine.sql.Sql;
import dev.tarn.format.DataFile;
import dev.tarn.format.FileFacts;
import dev.tarn.format.Snapshot;
import dev.tarn.format.SparkCalendar;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds where the live rows of a snapshot's data files are, and remembers it. */
final class Parts {
  private final Database database;
  private final Snapshot snapshot;
  private final Map<Location, List<Part>> known = new HashMap<>();
  private final Set<Location> withLogs = new HashSet<>();

  /** A Parquet file with rows of a data file: that file itself, or what its log files add. */
  record Part(DataFile file, Scan.File stored, BitSet deleted, FileFacts facts, Rebase rebase) {}

  /**
   * What a data file's log files make of it.
   *
   * @param superseded the positions of its own rows that no longer count; empty if none counts
   */
  private record Merged(Optional<BitSet> superseded, Optional<Scan.File> rows) {}

  Parts(Database database, Snapshot snapshot) {
    this.database = database;
    this.snapshot = snapshot;
  }

  /** The one or two parts of each file. */
  List<List<Part>> of(List<DataFile> files) {
    List<DataFile> fresh =
        files.stream().filter(file -> !known.containsKey(file.location())).toList();
    if (!fresh.isEmpty()) {
      resolve(fresh);
    }
    return files.stream().map(file -> requireNonNull(known.get(file.location()))).toList();
  }

  /** Whether log files bring some of the files' rows. */
  boolean anyMerged(List<DataFile> files) {
    of(files);
    return files.stream().map(DataFile::location).anyMatch(withLogs::contains);
  }

  private void resolve(List<DataFile> files) {
    List<DataFile> pending = files.stream().filter(file -> !file.pending().isEmpty()).toList();
    Iterator<Optional<Merged>> results =
        Parallel.map(pending, database.resources().threads(), this::merge).iterator();
    Map<Location, Merged> merged = new HashMap<>();
    pending.forEach(
        file -> results.next().ifPresent(result -> merged.put(file.location(), result)));
    Map<Location, Rebase> rebases = rebases(files, merged);
    boolean hasLineage = snapshot.lineage().isPresent();
    List<DataFile> special = new ArrayList<>();
    for (DataFile file : files) {
      Merged logs = merged.get(file.location());
      Rebase rebase = rebases.getOrDefault(file.location(), Rebase.NONE);
      if (logs != null) {
        List<Part> parts = new ArrayList<>();
        logs.superseded()
            .ifPresent(deleted -> parts.add(own(file, deleted, FileFacts.none(), rebase)));
        logs.rows()
            .ifPresent(
                rows ->
                    parts.add(new Part(file, rows, new BitSet(), FileFacts.none(), Rebase.NONE)));
        known.put(file.location(), parts);
        withLogs.add(file.location());
      } else if (hasLineage || !file.pending().isEmpty()) {
        special.add(file);
      } else {
        known.put(file.location(), List.of(own(file, new BitSet(), FileFacts.none(), rebase)));
      }
    }
    if (!special.isEmpty()) {
      List<FileFacts> facts = snapshot.factsOf(special);
      List<BitSet> deleted = Deletions.of(database, snapshot, special, facts);
      for (int i = 0; i < special.size(); i++) {
        DataFile file = special.get(i);
        known.put(
            file.location(),
            List.of(
                own(
                    file,
                    deleted.get(i),
                    facts.get(i),
                    rebases.getOrDefault(file.location(), Rebase.NONE))));
      }
    }
  }

  private Part own(DataFile file, BitSet deleted, FileFacts facts, Rebase rebase) {
    return new Part(file, FileScans.stored(database, file), deleted, facts, rebase);
  }

  private Optional<Merged> merge(DataFile file) {
    Path path = database.newScratchPath(".parquet");
    Optional<BitSet> superseded = snapshot.mergeApart(file, path);
    if (superseded.isEmpty() && !snapshot.merge(file, path)) {
      return Optional.empty();
    }
    return Optional.of(
        new Merged(
            superseded, Optional.of(path).filter(Files::exists).map(database::describeFile)));
  }

  /** Refuses a file with old values that cannot be put into today's calendar. */
  private Map<Location, Rebase> rebases(List<DataFile> files, Map<Location, Merged> merged) {
    if (storedFields().noneMatch(field -> SparkCalendar.affects(field.type()))) {
      return Map.of();
    }
    List<DataFile> suspects =
        files.stream()
            .filter(file -> file.rows() > 0 && snapshot.mayUseSparkCalendar(file))
            .toList();
    Iterator<Rebase> found =
        Rebase.of(
                database, suspects.stream().map(file -> FileScans.stored(database, file)).toList())
            .iterator();
    Map<Location, Rebase> rebases = new HashMap<>();
    Map<Rebase, List<DataFile>> unsure = new HashMap<>();
    for (DataFile file : suspects) {
      Rebase rebase = found.next();
      rebases.put(file.location(), rebase);
      Merged logs = merged.get(file.location());
      // A whole merge mixes the file's values with those of its logs.
      Rebase doubt = logs != null && logs.superseded().isEmpty() ? rebase : rebase.unsure();
      if (!doubt.equals(Rebase.NONE)) {
        unsure.computeIfAbsent(doubt, unseen -> new ArrayList<>()).add(file);
      }
    }
    unsure.forEach(this::refuseOldValues);
    return rebases;
  }

  private Stream<Field> storedFields() {
    return snapshot.definition().schema().fields().stream()
        .filter(field -> !TableScans.isOmitted(snapshot, field));
  }

  private void refuseOldValues(Rebase doubt, List<DataFile> files) {
    Schema schema = new Schema(storedFields().toList());
    List<Scan.File> stored = files.stream().map(file -> FileScans.stored(database, file)).toList();
    Source rows = Source.of(new FileScans(database, snapshot, schema).of(files, stored), schema);
    String isOld =
        schema.fields().stream()
            .map(field -> doubt.holdsOld(Sql.name(field.name()), field.type()))
            .collect(joining(" OR "));
    List<Integer> old =
        database.query(
            "SELECT " + Source.FILE + " FROM (" + rows.sql() + ") WHERE " + isOld + " LIMIT 1",
            row -> row.getInt(1));
    if (!old.isEmpty()) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          files.get(old.get(0)).location()
              + " has dates before 1582 or times before 1900 in Spark's legacy calendar, and Tarn cannot tell which they mean. Nothing was changed. Rewrite the file once with Spark 3.2 or later.");
    }
  }
}
