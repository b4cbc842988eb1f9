package dev.tarn.engine.write;

import static java.util.stream.Collectors.joining;

import dev.tarn.engine.read.KeySet;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.format.DataFile;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.TableDefinition;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Works out what changes by key do to a table's rows. A changed row keeps its place when its
 * partition and layout columns stay the same; otherwise it is dropped there and added anew.
 */
final class Edits {
  /** The {@link Source#ROW} of the stored row that an edit applies to. */
  static final String AT = "__tarn_at";

  /** Whether the edit replaces that row rather than dropping it. */
  static final String REPLACES = "__tarn_replaces";

  private final Database database;

  private final TableDefinition table;
  private final String changes;
  private final List<String> key;
  private final Optional<String> eventTime;

  /** A query for keys whose stored rows go, before the changes apply. */
  private Optional<String> gone = Optional.empty();

  /**
   * What to do.
   *
   * @param edits a table with {@link Source#FILE}, {@link #AT}, {@link #REPLACES} and the new row,
   *     which is all null where an upsert only deletes
   * @param inserts a query for the rows that need a new place
   */
  record Plan(
      String edits, String inserts, long inserted, long updated, long deleted, long stale) {}

  /** Loads the changes, which have a {@link Source#ROW}. */
  Edits(Database database, Snapshot snapshot, RowKey rowKey, String rows) {
    this.database = database;

    this.table = snapshot.definition();
    this.key = rowKey.columns();
    this.eventTime = rowKey.eventTime();
    this.changes = database.newName("changes");
    database.keepJoinSides();
    database.execute("CREATE TABLE " + changes + " AS " + rows);
  }

  /** Has an upsert first drop the stored rows with these keys. */
  void alsoDelete(Source keys) {
    gone = Optional.of("SELECT " + Sql.names(key) + " FROM (" + keys.sql() + ")");
  }

  KeySet keys() {
    String rows = "SELECT " + Sql.names(key) + " FROM " + changes;
    return new KeySet(
        database,
        rows + gone.map(keys -> " UNION ALL " + keys).orElse(""),
        key.stream().map(table.schema()::field).toList());
  }

  /** Keeps the newest row of each key; {@link RowKey#requireOrdered} has ruled out ties. */
  void keepNewest() {
    if (eventTime.isPresent() && keys().repeated().isPresent()) {
      database.execute(
          "CREATE OR REPLACE TABLE "
              + changes
              + " AS "
              + RowKey.newest("FROM " + changes, key, eventTime.get()));
    }
  }

  Plan upsertInto(Source stored, List<DataFile> files) {
    List<String> place = placeTerms(files);
    String placed =
        IntStream.range(0, place.size())
            .mapToObj(i -> ", " + place.get(i) + " AS __tarn_place" + i)
            .collect(joining());
    String same =
        IntStream.range(0, place.size())
            .mapToObj(
                i -> " AND o.__tarn_place%d IS NOT DISTINCT FROM c.__tarn_place%d".formatted(i, i))
            .collect(joining("", "true", ""));
    String newer =
        eventTime
            .map(Sql::name)
            .map(time -> "coalesce(o.%s > c.%s, o.%s IS NOT NULL)".formatted(time, time, time))
            .orElse("false");
    String hits = database.newName("hits");
    database.execute(
        """
        CREATE TABLE %s AS
        SELECT file, place, change, bool_or(newer) OVER (PARTITION BY change) AS stale,
          same AND row_number() OVER (PARTITION BY change ORDER BY same DESC, place) = 1 AS replaces
        FROM (SELECT o.%s AS file, o.%s AS place, c.%s AS change, %s AS newer, %s AS same
          FROM (SELECT *%s FROM (%s)) o JOIN (SELECT *%s FROM %s) c USING (%s))
        """
            .formatted(
                hits,
                Source.FILE,
                Source.ROW,
                Source.ROW,
                newer,
                same,
                placed,
                gone.map(keys -> join(stored, "ANTI", keys)).orElse(stored.sql()),
                placed,
                changes,
                Sql.names(key)));
    String edits = database.newName("edits");
    database.execute(
        "CREATE TABLE %s AS SELECT h.file AS %s, h.place AS %s, h.replaces AS %s, c.* FROM %s h JOIN %s c ON h.change = c.%s WHERE NOT h.stale ORDER BY h.place"
            .formatted(edits, Source.FILE, AT, REPLACES, hits, changes, Source.ROW));
    gone.ifPresent(
        keys ->
            database.execute(
                "INSERT INTO %s BY NAME SELECT %s, %s AS %s, false AS %s FROM (%s)"
                    .formatted(
                        edits, Source.FILE, Source.ROW, AT, REPLACES, join(stored, "SEMI", keys))));
    String inserts =
        "FROM %s WHERE %s NOT IN (SELECT change FROM %s WHERE stale OR replaces)"
            .formatted(changes, Source.ROW, hits);
    long stale = database.count("SELECT count(DISTINCT change) FROM " + hits + " WHERE stale");
    long updated =
        database.count("SELECT count(DISTINCT change) FROM " + hits + " WHERE NOT stale");
    long inserted = database.count("SELECT count(*) FROM " + changes) - stale - updated;
    return new Plan(
        edits,
        inserts,
        inserted,
        updated,
        database.count("SELECT count(*) FROM " + edits) - updated,
        stale);
  }

  private String join(Source stored, String kind, String keys) {
    return "FROM (%s) %s JOIN (%s) USING (%s)".formatted(stored.sql(), kind, keys, Sql.names(key));
  }

  Plan deleteFrom(Source stored) {
    String edits = database.newName("edits");
    database.execute(
        "CREATE TABLE %s AS SELECT %s, %s AS %s, false AS %s FROM (%s) SEMI JOIN %s USING (%s) ORDER BY 2"
            .formatted(
                edits,
                Source.FILE,
                Source.ROW,
                AT,
                REPLACES,
                stored.sql(),
                changes,
                Sql.names(key)));
    return new Plan(edits, "", 0, 0, database.count("SELECT count(*) FROM " + edits), 0);
  }

  /** What must stay equal for a row to stay where it is, under today's and earlier partitioning. */
  private List<String> placeTerms(List<DataFile> files) {
    Stream<String> partitions =
        files.stream()
            .flatMap(file -> file.partition().fields().stream())
            .distinct()
            .filter(field -> !key.contains(field.column()))
            .map(
                field ->
                    Transforms.sql(database, field, table.schema().field(field.column()).type()));
    return Stream.concat(
            partitions,
            table.layout().ordering().columns().stream()
                .filter(column -> !key.contains(column))
                .map(Sql::name))
        .toList();
  }
}
