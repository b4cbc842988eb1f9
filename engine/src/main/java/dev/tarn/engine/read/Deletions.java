package dev.tarn.engine.read;

import static java.util.stream.Collectors.joining;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Scan;
import dev.tarn.engine.sql.Sql;
import dev.tarn.format.DataFile;
import dev.tarn.format.FileFacts;
import dev.tarn.format.Snapshot;
import dev.tarn.schema.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Works out which positions of data files their deletion vectors and delete files remove. */
final class Deletions {
  private final Database database;
  private final Snapshot snapshot;
  private final List<DataFile> files;
  private final List<FileFacts> facts;
  private final List<BitSet> deleted;

  private record Use(Location deletes, String dataPath) {
    Use {
      dataPath = dataPath.substring(FileFacts.PositionDeletes.rootOf(dataPath).length());
    }
  }

  private Deletions(
      Database database, Snapshot snapshot, List<DataFile> files, List<FileFacts> facts) {
    this.database = database;
    this.snapshot = snapshot;
    this.files = files;
    this.facts = facts;
    this.deleted = facts.stream().map(known -> (BitSet) known.deleted().clone()).toList();
  }

  /** The deleted positions of each file. */
  static List<BitSet> of(
      Database database, Snapshot snapshot, List<DataFile> files, List<FileFacts> facts) {
    Deletions deletions = new Deletions(database, snapshot, files, facts);
    deletions.applyPositions();
    facts.stream()
        .flatMap(known -> known.equalityDeletes().stream())
        .map(FileFacts.EqualityDeletes::columns)
        .distinct()
        .forEach(deletions::applyEquality);
    return deletions.deleted;
  }

  private void applyPositions() {
    Map<Location, Scan.File> sources = new LinkedHashMap<>();
    Map<Use, List<Integer>> users = new HashMap<>();
    for (int file = 0; file < files.size(); file++) {
      for (FileFacts.PositionDeletes some : facts.get(file).positionDeletes()) {
        sources.putIfAbsent(
            some.location(), database.tableFile(some.location(), some.rows(), some.bytes()));
        users
            .computeIfAbsent(new Use(some.location(), some.dataPath()), use -> new ArrayList<>(1))
            .add(file);
      }
    }
    if (sources.isEmpty()) {
      return;
    }
    List<Location> numbered = List.copyOf(sources.keySet());
    Scan scan =
        new Scan(
            List.copyOf(sources.values()),
            List.of(
                "schema = MAP {'file_path': {name: 'file_path', type: 'VARCHAR', default_value: NULL}, 'pos': {name: 'pos', type: 'BIGINT', default_value: NULL}}"),
            List.of());
    // Runs of positions cross to Java much faster as one text than as a row each.
    database.forEach(
        "SELECT file_index, file_path, string_agg(CAST(pos AS VARCHAR), ' ') FROM "
            + scan.from()
            + " GROUP BY 1, 2, pos >> 16",
        row -> {
          Location source = numbered.get(row.getInt(1));
          String path = row.getString(2);
          String positions = row.getString(3);
          if (path == null || positions == null) {
            throw new TarnException(
                ErrorCode.TABLE_DAMAGED,
                source + " lacks the file_path or pos of a deleted row. Restore it from a backup.");
          }
          for (int file : users.getOrDefault(new Use(source, path), List.of())) {
            for (String position : positions.split(" ", -1)) {
              delete(file, Long.parseLong(position));
            }
          }
        });
  }

  private void applyEquality(Schema columns) {
    Map<Location, Scan.File> sources = new LinkedHashMap<>();
    List<Integer> affected = new ArrayList<>();
    List<Set<Location>> applying = new ArrayList<>();
    for (int file = 0; file < files.size(); file++) {
      Set<Location> own = new HashSet<>();
      for (FileFacts.EqualityDeletes some : facts.get(file).equalityDeletes()) {
        if (some.columns().equals(columns)) {
          sources.putIfAbsent(
              some.location(), database.tableFile(some.location(), some.rows(), some.bytes()));
          own.add(some.location());
        }
      }
      if (!own.isEmpty()) {
        affected.add(file);
        applying.add(own);
      }
    }
    List<DataFile> data = affected.stream().map(files::get).toList();
    List<Location> numbered = List.copyOf(sources.keySet());
    FileScans scans = new FileScans(database, snapshot, columns);
    Source rows =
        Source.of(
            scans.of(data, data.stream().map(file -> FileScans.stored(database, file)).toList()),
            columns);
    Source keys = Source.of(scans.ofDeletes(List.copyOf(sources.values())), columns);
    long[] firstRows = new long[data.size()];
    for (int i = 1; i < firstRows.length; i++) {
      firstRows[i] = firstRows[i - 1] + data.get(i - 1).rows();
    }
    String equal =
        columns.leaves().keySet().stream()
            .map(path -> path.names().stream().map(Sql::name).collect(joining(".")))
            .map(path -> "d." + path + " IS NOT DISTINCT FROM k." + path)
            .collect(joining(" AND "));
    database.forEach(
        "SELECT d.%s, d.%s, k.%s FROM (%s) d JOIN (%s) k ON %s"
            .formatted(Source.FILE, Source.ROW, Source.FILE, rows.sql(), keys.sql(), equal),
        row -> {
          int file = row.getInt(1);
          if (applying.get(file).contains(numbered.get(row.getInt(3)))) {
            delete(affected.get(file), row.getLong(2) - firstRows[file]);
          }
        });
  }

  private void delete(int file, long position) {
    if (position >= 0 && position < files.get(file).rows()) {
      deleted.get(file).set(Math.toIntExact(position));
    }
  }
}
