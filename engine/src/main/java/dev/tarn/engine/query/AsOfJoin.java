package dev.tarn.engine.query;

import static java.util.stream.Collectors.joining;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.engine.read.KeySet;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.read.TableScans;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.filter.Comparison;
import dev.tarn.filter.Filter;
import dev.tarn.filter.Pruner;
import dev.tarn.format.DataFile;
import dev.tarn.format.Snapshot;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import dev.tarn.schema.Micros;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Joins each label to the newest feature row of its key at or before its time.
 *
 * @param sql gives the labels in their order, each with the features' other columns
 * @param read the files that had to be opened
 */
public record AsOfJoin(String sql, Schema schema, List<DataFile> read) {
  /** The start of a feature column's name, where the labels have a column of that name too. */
  public static final String CLASH_PREFIX = "feature_";

  /** A column of the labels, and the one of the features that it is compared with. */
  public record Pair(Field label, Field feature) {}

  public static AsOfJoin plan(
      Database database,
      Snapshot snapshot,
      Source labels,
      List<Pair> keys,
      Pair time,
      Optional<Duration> lookback) {
    List<Field> featureKeys = keys.stream().map(Pair::feature).toList();
    String keyList = Sql.names(featureKeys.stream().map(Field::name).toList());
    String asked = database.newName("labels");
    database.execute(
        "CREATE TABLE %s AS SELECT %s, %s AS __tarn_time, %s AS __tarn_label FROM (%s)"
            .formatted(
                asked,
                keys.stream().map(AsOfJoin::key).collect(joining(", ")),
                moment(time.label(), time),
                Source.ROW,
                labels.sql()));

    long reach = lookback.map(duration -> reach(duration, time)).orElse(Long.MAX_VALUE);
    Schema table = snapshot.definition().schema();
    List<DataFile> inTime =
        new Pruner(table)
            .matching(window(database, asked, time.feature(), reach), snapshot.files());
    List<DataFile> files =
        new KeySet(database, "FROM " + asked, featureKeys).candidates(table, inTime);
    String features = new TableScans(database, snapshot).read(files).sql();

    // Matching on keys and times alone keeps the sort small; the other columns are fetched after.
    database.keepJoinSides();
    String matches = database.newName("matches");
    String sameKey =
        featureKeys.stream()
            .map(field -> "l.%s = f.%s".formatted(Sql.name(field.name()), Sql.name(field.name())))
            .collect(joining(" AND "));
    database.execute(
        """
        CREATE TABLE %s AS SELECT l.__tarn_label, f.%s AS __tarn_match
        FROM %s l ASOF JOIN (SELECT %s, %s AS __tarn_time, %s FROM (%s) SEMI JOIN %s USING (%s)) f
          ON %s AND l.__tarn_time >= f.__tarn_time
        WHERE CAST(l.__tarn_time AS HUGEINT) - f.__tarn_time <= %s
        """
            .formatted(
                matches,
                Source.ROW,
                asked,
                keyList,
                moment(time.feature(), time),
                Source.ROW,
                features,
                asked,
                keyList,
                sameKey,
                lookback.isPresent() ? BigInteger.valueOf(reach) : BigInteger.TWO.pow(Long.SIZE)),
        fraction -> database.listener().progress("Joining", fraction));

    List<Field> fields = new ArrayList<>(labels.schema().fields());
    List<String> columns =
        new ArrayList<>(fields.stream().map(field -> "l." + Sql.name(field.name())).toList());
    for (Field feature : table.fields()) {
      if (!featureKeys.contains(feature)) {
        String name = feature.name();
        while (new Schema(fields).find(name).isPresent()
            || (!name.equals(feature.name()) && table.find(name).isPresent())) {
          name = CLASH_PREFIX + name;
        }
        fields.add(Field.of(name, feature.type()));
        columns.add("f." + Sql.name(feature.name()) + " AS " + Sql.name(name));
      }
    }
    String sql =
        "SELECT %s FROM (%s) l LEFT JOIN (SELECT m.__tarn_label, f.* FROM (%s) f JOIN %s m ON f.%s = m.__tarn_match) f ON l.%s = f.__tarn_label ORDER BY l.%s"
            .formatted(
                String.join(", ", columns),
                labels.sql(),
                features,
                matches,
                Source.ROW,
                Source.ROW,
                Source.ROW);
    return new AsOfJoin(sql, new Schema(fields), files);
  }

  private static String key(Pair pair) {
    DataType label = pair.label().type();
    DataType feature = pair.feature().type();
    boolean exact =
        label.equals(feature)
            || (label.isInteger()
                && (feature.isInteger()
                    || feature == Primitive.STRING
                    || feature instanceof DataType.Decimal));
    if (!exact || !feature.isScalar()) {
      throw mismatch(pair);
    }
    // A number that the table's type cannot hold is a key that the table does not have.
    return "TRY_CAST("
        + Sql.name(pair.label().name())
        + " AS "
        + Sql.type(feature)
        + ") AS "
        + Sql.name(pair.feature().name());
  }

  /** A time as a number: microseconds, with dates at midnight and zoneless times in UTC. */
  private static String moment(Field field, Pair time) {
    DataType label = time.label().type();
    DataType feature = time.feature().type();
    if (!(label.isTemporal() && feature.isTemporal())
        && !(label.isInteger() && feature.isInteger())) {
      throw mismatch(time);
    }
    return field.type().isInteger()
        ? "CAST(" + Sql.name(field.name()) + " AS BIGINT)"
        : "epoch_us(" + Sql.name(field.name()) + ")";
  }

  private static long reach(Duration lookback, Pair time) {
    if (!time.feature().type().isTemporal()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "a lookback needs a date or timestamp, but "
              + time.feature()
              + " is not one. Leave it out.");
    }
    return TimeUnit.MICROSECONDS.convert(lookback);
  }

  /** The feature times that some label can reach. */
  private static Filter window(Database database, String asked, Field time, long reach) {
    long unit = time.type() == Primitive.DATE ? Micros.PER_DAY : 1;
    ColumnPath column = ColumnPath.of(time.name());
    // One range for each day that has labels, so that the gaps between far-apart labels prune too.
    String groups = reach == Long.MAX_VALUE ? "()" : "__tarn_time // " + Micros.PER_DAY;
    return new Filter.Or(
        database.query(
            "SELECT min(__tarn_time), max(__tarn_time) FROM "
                + asked
                + " WHERE __tarn_time IS NOT NULL GROUP BY "
                + groups,
            row -> {
              Value last = new Value.Int(Math.floorDiv(row.getLong(2), unit));
              return reach >= Long.MAX_VALUE / 64
                  ? new Filter.Compare(column, Comparison.AT_MOST, last)
                  : Filter.between(
                      column, new Value.Int(Math.floorDiv(row.getLong(1) - reach, unit)), last);
            }));
  }

  private static TarnException mismatch(Pair pair) {
    return new TarnException(
        ErrorCode.SCHEMA_MISMATCH,
        "the labels' "
            + pair.label()
            + " cannot be compared with the table's "
            + pair.feature()
            + ". Name other columns, or set the label's type with --types.");
  }
}
