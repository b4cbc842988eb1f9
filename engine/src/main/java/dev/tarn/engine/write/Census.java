package dev.tarn.engine.write;

import static java.util.stream.Collectors.joining;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.format.Buckets;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.PartitionField;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The partitions that some rows fall into.
 *
 * @param numbering makes of a query for any of the rows one that also gives {@link #PART}, the
 *     position of their partition in the list
 */
record Census(String rows, UnaryOperator<String> numbering, List<Part> parts) {
  static final String PART = "__tarn_part";

  /** A partition, and the numbers between which those of its rows lie. */
  record Part(Partition partition, long rows, long firstRow, long lastRow) {}

  private record Term(String sql, DataType type) {}

  /** Rows that are known to be of one partition. */
  static Census ofOne(String rows, Partition partition, long count) {
    return new Census(
        rows,
        some -> "SELECT *, 0 AS " + PART + " FROM (" + some + ")",
        List.of(new Part(partition, count, 0, Long.MAX_VALUE)));
  }

  /** All the rows, with {@link #PART}. */
  String sql() {
    return over(rows);
  }

  String over(String someRows) {
    return numbering.apply(someRows);
  }

  static Census take(
      Database database, Snapshot snapshot, StoredRows stored, String rows, long count) {
    Census census = byPartition(database, snapshot, rows, count);
    return snapshot
        .buckets()
        .map(buckets -> census.byBucket(database, buckets, stored))
        .orElse(census);
  }

  private static Census byPartition(Database database, Snapshot snapshot, String rows, long count) {
    List<PartitionField> fields = snapshot.partitionFields();
    if (fields.isEmpty()) {
      return ofOne(rows, Partition.NONE, count);
    }
    List<Term> terms = new ArrayList<>();
    for (PartitionField field : fields) {
      DataType type = snapshot.definition().schema().field(field.column()).type();
      terms.add(
          new Term(Transforms.sql(database, field, type), field.transform().resultType(type)));
    }
    return group(
        database,
        rows,
        UnaryOperator.identity(),
        terms,
        values ->
            Partition.of(
                IntStream.range(0, fields.size())
                    .mapToObj(i -> new Partition.Entry(fields.get(i), values.get(i).orElse(null)))
                    .toList()));
  }

  private Census byBucket(Database database, Buckets buckets, StoredRows stored) {
    String key = stored.text(buckets.key(), slot -> "CAST(" + Source.ROW + " AS VARCHAR)");
    String counts =
        Sql.pickNumber(
            parts.stream().map(part -> buckets.count(part.partition())).toList(), "__tarn_outer");
    List<Term> terms =
        List.of(
            new Term("__tarn_outer", DataType.Primitive.INT),
            new Term(
                Transforms.hash(database, key, buckets) + " % " + counts, DataType.Primitive.INT));
    return group(
        database,
        rows,
        some -> "SELECT * RENAME (" + PART + " AS __tarn_outer) FROM (" + over(some) + ")",
        terms,
        values ->
            new Partition(
                parts.get(number(values.get(0))).partition().entries(), number(values.get(1))));
  }

  private static int number(Optional<Value> value) {
    return (int) ((Value.Int) value.orElseThrow()).value();
  }

  private static Census group(
      Database database,
      String rows,
      UnaryOperator<String> prepared,
      List<Term> terms,
      Function<List<Optional<Value>>, Partition> partition) {
    List<String> keys = IntStream.range(0, terms.size()).mapToObj(i -> "__tarn_key" + i).toList();
    String keyList = String.join(", ", keys);
    UnaryOperator<String> keyed =
        some ->
            "SELECT *, "
                + IntStream.range(0, terms.size())
                    .mapToObj(i -> terms.get(i).sql() + " AS " + keys.get(i))
                    .collect(joining(", "))
                + " FROM ("
                + prepared.apply(some)
                + ")";
    Path file = database.newScratchPath(".parquet");
    database.execute(
        "COPY (SELECT %1$s, count(*) AS n, min(%2$s) AS low, max(%2$s) AS high, CAST(row_number() OVER (ORDER BY %1$s) - 1 AS INT) AS %3$s FROM (%4$s) GROUP BY %1$s) TO %5$s"
            .formatted(keyList, Source.ROW, PART, keyed.apply(rows), Sql.text(file.toString())));
    String census = "read_parquet(" + Sql.file(file.toString()) + ", hive_partitioning = false)";
    String readable =
        IntStream.range(0, terms.size())
            .mapToObj(i -> Sql.readable(keys.get(i), terms.get(i).type()))
            .collect(joining(", "));
    List<Part> parts =
        database.query(
            "SELECT n, low, high, "
                + readable
                + " FROM "
                + census
                + " ORDER BY "
                + PART
                + " LIMIT "
                + (TableWriter.MAX_PARTITIONS + 1),
            row -> {
              List<Optional<Value>> values = new ArrayList<>();
              for (int i = 0; i < terms.size(); i++) {
                values.add(Optional.ofNullable(Sql.value(row, i + 4, terms.get(i).type())));
              }
              return new Part(
                  partition.apply(values), row.getLong(1), row.getLong(2), row.getLong(3));
            });
    if (parts.size() > TableWriter.MAX_PARTITIONS) {
      throw new TarnException(
          ErrorCode.LIMIT_EXCEEDED,
          "the rows fall into more than "
              + TableWriter.MAX_PARTITIONS
              + " partitions. Partition by something coarser, or cluster on these columns instead.");
    }
    String matches =
        keys.stream()
            .map(key -> "r." + key + " IS NOT DISTINCT FROM c." + key)
            .collect(joining(" AND "));
    return new Census(
        rows,
        some ->
            "SELECT r.* EXCLUDE ("
                + keyList
                + "), c."
                + PART
                + " FROM ("
                + keyed.apply(some)
                + ") r JOIN "
                + census
                + " c ON "
                + matches,
        parts);
  }
}
