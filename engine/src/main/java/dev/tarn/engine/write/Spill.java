package dev.tarn.engine.write;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.JavaFunction;
import dev.tarn.engine.sql.Parallel;
import dev.tarn.engine.sql.Scan;
import dev.tarn.engine.sql.Sql;
import dev.tarn.engine.sql.Transfers;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * A folder inside a table, through which one plan's tasks get the rows that are not in the table's
 * own files. Its files are named as drafts, so vacuum sweeps those of a killed run.
 */
final class Spill implements Parcel.Supplies, AutoCloseable {
  /** For files that are read once: quick to write, and exact for every type. */
  static final String OPTIONS =
      "FORMAT parquet, COMPRESSION lz4, DICTIONARY_SIZE_LIMIT 0, WRITE_BLOOM_FILTER false";

  private final Database database;
  private final Storage storage;
  private final Location table;
  private final Location folder;
  private final Location permit;
  private final Map<Location, Scan.File> shared = new HashMap<>();
  private final Map<String, List<Scan.File>> tables = new HashMap<>();
  private final Set<String> inMemory;

  Spill(Database database, Location table) {
    this.database = database;
    this.storage = database.storage();
    this.table = table;
    this.folder = table.resolve(".tarn/spill-" + UUID.randomUUID());
    this.permit = folder.resolve(Storage.draftName());
    this.inMemory =
        Set.copyOf(
            database.query("SELECT table_name FROM duckdb_tables()", row -> row.getString(1)));
    try {
      storage.putNew(permit, new byte[] {1});
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "making " + folder, e);
    }
  }

  /** A file in the folder that is there for as long as the tasks' work is wanted. */
  Location permit() {
    return permit;
  }

  /** The files that hold the rows of a range so far, to be added to. */
  List<Scan.File> range(String name) {
    return tables.computeIfAbsent(name, unseen -> new ArrayList<>());
  }

  @Override
  public Scan.File file(Location local) {
    return database
        .originOf(local)
        .orElseGet(
            () ->
                table.contains(local) && !database.isScratch(local)
                    ? new Scan.File(local, 0, 0)
                    : shared.computeIfAbsent(local, this::share));
  }

  @Override
  public Optional<List<Scan.File>> table(String name) {
    if (inMemory.contains(name) && !tables.containsKey(name)) {
      Path file = database.newScratchPath(".parquet");
      database.execute("COPY %s TO %s (%s)".formatted(name, Sql.text(file.toString()), OPTIONS));
      tables.put(name, List.of(share(Location.of(file))));
      database.discard(file);
    }
    return Optional.ofNullable(tables.get(name));
  }

  @Override
  public Optional<JavaFunction> function(String name) {
    return database.function(name);
  }

  private Scan.File share(Location local) {
    Location place = folder.resolve(Storage.draftName());
    // An upload uses its source up.
    Path copy = place.isLocal() ? place.toPath() : database.newScratchPath(".parquet");
    try {
      long bytes = Files.size(Files.copy(local.toPath(), copy));
      if (!place.isLocal()) {
        storage.upload(copy, place);
      }
      return new Scan.File(place, 0, bytes);
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "copying " + local + " for workers", e);
    }
  }

  @Override
  public void close() {
    storage.delete(permit);
    try {
      Parallel.map(
          storage.walk(folder),
          folder.isLocal() ? 1 : Transfers.THREADS,
          file -> {
            storage.delete(file.location());
            return file;
          });
      storage.deleteTree(folder);
    } catch (TarnException e) {
      // What is left is swept by vacuum; an error here would hide how the tasks ended.
    }
  }
}
