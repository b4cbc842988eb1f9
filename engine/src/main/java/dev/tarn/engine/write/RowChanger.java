package dev.tarn.engine.write;

import static java.util.Objects.requireNonNull;

import dev.tarn.core.Location;
import dev.tarn.engine.read.KeySet;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.read.TableScans;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.format.DataFile;
import dev.tarn.format.FileShape.Trait;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.plan.FileSizes;
import dev.tarn.schema.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds, replaces and removes rows, rewriting only the files that have to change. */
public final class RowChanger {
  /**
   * The files that a change adds and removes, and what it does to rows.
   *
   * @param stale input rows that lost to a stored row with a newer event time
   */
  public record Outcome(
      List<DataFile> added,
      List<DataFile> removed,
      long inserted,
      long updated,
      long deleted,
      long stale) {}

  private record Tally(long edits, long replaced) {}

  private final Database database;
  private final Snapshot snapshot;
  private final TableScans scans;
  private final Schema schema;

  private List<DataFile> candidates = List.of();
  private Source stored;
  private Edits.@Nullable Plan plan;
  private @Nullable KeySet keys;
  private @Nullable Source appended;
  private boolean overwrites;

  private RowChanger(Database database, Snapshot snapshot) {
    this.database = database;
    this.snapshot = snapshot;
    this.scans = new TableScans(database, snapshot);
    this.schema = snapshot.definition().schema();
    this.stored = scans.read(List.of());
  }

  /** Plans to add rows. */
  public static RowChanger append(Database database, Snapshot snapshot, Source input) {
    RowChanger changer = new RowChanger(database, snapshot);
    changer.appended = input;
    return changer;
  }

  /** Plans rows that take the place of all the table's, which the caller removes. */
  public static RowChanger overwrite(Database database, Snapshot snapshot, Source input) {
    RowChanger changer = append(database, snapshot, input);
    changer.overwrites = true;
    return changer;
  }

  /** Plans to replace the rows that have the input's keys, and to add the others. */
  public static RowChanger upsert(Database database, Snapshot snapshot, RowKey key, Source input) {
    Edits edits = new Edits(database, snapshot, key, StoredRows.completed(snapshot, input));
    edits.keepNewest();
    RowChanger changer = locate(database, snapshot, edits);
    changer.plan = edits.upsertInto(changer.stored, changer.candidates);
    return changer;
  }

  /** Plans the deletes and upserts that a changelog comes to. */
  public static RowChanger apply(Database database, Snapshot snapshot, RowKey key, Changelog log) {
    Edits edits = new Edits(database, snapshot, key, StoredRows.completed(snapshot, log.upserts()));
    if (log.deletes().rows() > 0) {
      edits.alsoDelete(log.deletes());
    }
    RowChanger changer = locate(database, snapshot, edits);
    changer.plan = edits.upsertInto(changer.stored, changer.candidates);
    return changer;
  }

  /** Plans to remove the rows that have the input's keys. */
  public static RowChanger delete(Database database, Snapshot snapshot, RowKey key, Source keys) {
    Edits edits = new Edits(database, snapshot, key, keys.sql());
    RowChanger changer = locate(database, snapshot, edits);
    changer.plan = edits.deleteFrom(changer.stored);
    return changer;
  }

  private static RowChanger locate(Database database, Snapshot snapshot, Edits edits) {
    database.listener().progress("Finding keys", 0);
    RowChanger changer = new RowChanger(database, snapshot);
    changer.keys = edits.keys();
    changer.candidates = changer.keys.candidates(changer.schema, snapshot.files());
    changer.stored = changer.scans.read(changer.candidates);
    return changer;
  }

  /** The keys that an upsert or delete names. */
  public Optional<KeySet> keys() {
    return Optional.ofNullable(keys);
  }

  public boolean changesNothing() {
    return plan != null
        ? plan.inserted() + plan.updated() + plan.deleted() == 0
        : requireNonNull(appended).rows() == 0;
  }

  /** The outcome before any file is written. */
  public Outcome counts() {
    return plan == null
        ? new Outcome(List.of(), List.of(), requireNonNull(appended).rows(), 0, 0, 0)
        : new Outcome(
            List.of(), List.of(), plan.inserted(), plan.updated(), plan.deleted(), plan.stale());
  }

  public Outcome write(TableWriter writer, FileSizes sizes) {
    Map<Location, Successor> successors = plan == null ? new LinkedHashMap<>() : edited(plan);
    Source inserts = appended != null ? appended : inserts(requireNonNull(plan));
    long nextRow = stored.span();
    if (!overwrites
        && snapshot.buckets().isPresent()
        && !snapshot.files().isEmpty()
        && inserts.rows() > 0) {
      long count = inserts.rows();
      inserts = joinBuckets(writer, inserts.numberedFrom(nextRow), successors);
      nextRow += count;
    }
    List<Successor> rewritten =
        successors.values().stream()
            .filter(next -> next.expected() > 0 || snapshot.shape().has(Trait.KEEPS_EMPTY_FILES))
            .toList();
    List<DataFile> added =
        new ArrayList<>(
            writer.run(new SuccessorTasks(database, snapshot, scans, writer).of(rewritten)));
    TableWriter.requireRows(added, rewritten.stream().mapToLong(Successor::expected).sum());
    added.addAll(
        writer.writeNew(
            new Job(
                inserts.numberedFrom(nextRow),
                snapshot.definition().layout().ordering(),
                sizes,
                Optional.empty())));
    Edits.Plan edits = plan;
    // Where no stored row changes, readers of a feed take the added files as its inserts.
    if (edits != null && !successors.isEmpty()) {
      writer.writeChanges(feed -> ChangeRows.of(database, stored, edits, feed), sizes);
    }
    Outcome counts = counts();
    return new Outcome(
        added,
        successors.values().stream().map(Successor::file).toList(),
        counts.inserted(),
        counts.updated(),
        counts.deleted(),
        counts.stale());
  }

  private Source inserts(Edits.Plan plan) {
    return plan.inserts().isEmpty()
        ? Source.of(List.of(), schema)
        : Source.stage(database, plan.inserts(), schema);
  }

  private Map<Location, Successor> edited(Edits.Plan plan) {
    Map<Integer, Tally> tallies = new HashMap<>();
    database.forEach(
        "SELECT %s, count(*), count(*) FILTER (%s) FROM %s GROUP BY 1"
            .formatted(Source.FILE, Edits.REPLACES, plan.edits()),
        row -> tallies.put(row.getInt(1), new Tally(row.getLong(2), row.getLong(3))));
    Map<Location, Successor> successors = new LinkedHashMap<>();
    Map<Integer, Long> spans = stored.spans();
    long firstRow = 0;
    for (int number = 0; number < candidates.size(); number++) {
      DataFile file = candidates.get(number);
      Tally tally = tallies.get(number);
      if (tally != null) {
        Source rows = scans.read(List.of(file));
        successors.put(
            file.location(),
            new Successor(
                file,
                rows.numberedFrom(firstRow),
                firstRow,
                Optional.of(
                    new Successor.Edited(plan.edits(), number, number, tally.replaced() > 0)),
                Optional.empty(),
                rows.rows() - tally.edits() + tally.replaced()));
      }
      firstRow += requireNonNull(spans.get(number));
    }
    return successors;
  }

  /** Hands rows to the files that their buckets already have, and returns the others. */
  private Source joinBuckets(
      TableWriter writer, Source inserts, Map<Location, Successor> successors) {
    Census census = writer.census(StoredRows.completed(snapshot, inserts), inserts.rows());
    String table = database.newName("bucketed");
    database.execute(
        "CREATE TABLE %s AS SELECT %s, %s, %s FROM (%s) ORDER BY %s"
            .formatted(
                table,
                Sql.names(schema.names()),
                Source.ROW,
                Census.PART,
                census.sql(),
                Census.PART));
    Map<Partition, DataFile> existing = TableWriter.byBucket(snapshot.files());
    List<Integer> fresh = new ArrayList<>(List.of(-1));
    for (int number = 0; number < census.parts().size(); number++) {
      Census.Part part = census.parts().get(number);
      DataFile file = existing.get(part.partition());
      if (file == null) {
        fresh.add(number);
        continue;
      }
      String added =
          "SELECT * EXCLUDE (%s) FROM %s WHERE %s = %d"
              .formatted(Census.PART, table, Census.PART, number);
      successors.put(
          file.location(),
          successors
              .getOrDefault(file.location(), Successor.unchanged(file, scans.read(List.of(file))))
              .plus(added, part.rows()));
    }
    return Source.stage(
        database,
        "FROM %s WHERE %s IN (SELECT unnest(CAST('%s' AS INT[])))"
            .formatted(table, Census.PART, fresh),
        schema);
  }
}
