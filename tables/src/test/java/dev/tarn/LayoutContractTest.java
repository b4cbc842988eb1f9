package dev.tarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.filter.Comparison;
import dev.tarn.filter.Filter;
import dev.tarn.filter.Pruner;
import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import dev.tarn.layout.Layout;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TransformValues;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Field;
import dev.tarn.schema.Micros;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutContractTest extends Lake {
  private static final Schema COLUMNS =
      Schema.parse(
          "id bigint, ts timestamptz, d date, price double, `Unit Name` string, tags list<string>");
  private static final String DAYS =
      "SELECT i AS id, TIMESTAMPTZ '2023-12-30 00:00:00Z' + to_hours(i * 6) AS ts FROM range(16) r(i)";

  private static Stream<org.junit.jupiter.params.provider.Arguments> faults() {
    return Stream.of(
        fault(in(Format.DELTA).zorderBy("id"), "Use --clustered-by"),
        fault(in(Format.DELTA).partitionedBy("day(ts)"), "--clustered-by, or --partition-key"),
        fault(in(Format.DELTA).partitionKey("d").clusteredBy("id"), "exclude each other"),
        fault(
            in(Format.HUDI).clusteredBy("id").sortOrder("id"),
            "cannot express --clustered-by",
            "cannot express --sort-order",
            "Use --zorder-by"),
        fault(in(Format.ICEBERG).bucketIndex("id:4"), "bucket(16, id)"),
        fault(
            in(Format.ICEBERG).sortOrder("id", "ID desc", "day(ts)").zorderBy("id"),
            "twice",
            "no transform",
            "exclude each other"),
        fault(
            in(Format.ICEBERG).zorderBy("id", "ts", "d", "price", "nope"),
            "5 columns",
            "no column nope"),
        fault(
            in(Format.ICEBERG).partitionedBy("day", "days(ts)", "bucket(0, id)", "bucket(id)", ""),
            "day(<event time column>)",
            "unknown transform",
            "whole number",
            "wrong arguments",
            "cannot read"),
        fault(
            in(Format.ICEBERG).partitionedBy("bucket(8,id)", "bucket(8,id) as b", "bucket(16,id)"),
            "twice",
            "alias"),
        fault(
            in(Format.ICEBERG).partitionedBy("day(ts)", "month(ts)", "week(d)"),
            "one time transform",
            "no week"),
        fault(
            in(Format.ICEBERG)
                .partitionedBy(
                    "hour(d)", "year(id)", "bucket(4, price)", "truncate(4, ts)", "tags"),
            "needs a timestamp",
            "needs a date",
            "price is double",
            "ts is timestamptz",
            "simple type"),
        fault(
            in(Format.ICEBERG).partitionKey("d").partitionedBy("day(ts) as price"),
            "exclude each other",
            "named like the column"),
        fault(
            in(Format.HUDI).partitionedBy("day(ts) as x", "bucket(4, id)", "void(d)"),
            "no alias",
            "--event-time ts",
            "--bucket-index id:4",
            "cannot express void"),
        fault(in(Format.HUDI).key("ts").bucketIndex("id:4"), "Add id to --key"),
        fault(in(Format.HUDI).key("id").bucketIndex("id:4:consistent_hashing"), "Use simple"),
        fault(
            in(Format.HUDI)
                .key("id")
                .bucketIndex("id:4")
                .property("hoodie.bucket.index.num.buckets", "8"),
            "hoodie.bucket.index.num.buckets"),
        fault(
            in(Format.ICEBERG).property("tarn.key", "id").eventTime("price"),
            "layout flags",
            "--event-time needs"));
  }

  private static org.junit.jupiter.params.provider.Arguments fault(
      TableOptions options, String... words) {
    return org.junit.jupiter.params.provider.Arguments.of(options, words);
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("faults")
  void allFaultsAreReportedBeforeAnythingIsMade(TableOptions options, String[] words) {
    assertRefused(ErrorCode.INVALID_LAYOUT, () -> tarn.create(path(), COLUMNS, options), words);
    assertThat(Path.of(path())).doesNotExist();
  }

  @Test
  void namesAreResolvedAndStoredInCanonicalForm() {
    tarn.create(
        path(),
        COLUMNS,
        in(Format.ICEBERG)
            .partitionedBy(" BUCKET( 16 , ID ) AS Shard", "truncate(2, unit name)", "Day(TS)")
            .sortOrder("`unit name` DESC", "id nulls last"));
    assertThat(table().describe().definition().layout())
        .hasToString(
            "--partitioned-by 'bucket(16,id) as Shard,truncate(2,`Unit Name`),day(ts)' --sort-order '`Unit Name` desc nulls last,id asc nulls last'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "bucket(5, n), bucket(5, s), bucket(5, m), bucket(5, b), bucket(5, d), bucket(5, ts)",
        "truncate(7, n), truncate(2, s), truncate(30, m), truncate(2, b), void(d)",
        "year(d), month(ts), hour(local)",
        "day(d), hour(ts), day(local)",
        "n, s, m, b, d, ts, local"
      })
  void theEnginesPartitionValuesEqualThoseOfTheTransforms(String fields) {
    String rows =
        """
        SELECT i AS id, (i - 9) * 1001 AS n, 'é😀' || i AS s, CAST((i - 9) * 0.37 AS DECIMAL(9, 2)) AS m, encode(i || 'abc') AS b,
          DATE '1969-01-01' + CAST(i * 40 AS INT) AS d, make_timestamp((i - 9) * 999999999999) AS local, CAST(local AS TIMESTAMPTZ) AS ts
        FROM range(18) r(i) UNION ALL BY NAME SELECT 99 AS id
        """;
    make(in(Format.ICEBERG).partitionedBy(Names.split(fields).toArray(String[]::new)), rows);
    Schema schema = table().describe().definition().schema();
    try (Database database = tarn.newDatabase()) {
      for (DataFile file : files()) {
        for (Partition.Entry entry : file.partition().entries()) {
          Field source = schema.field(entry.field().column());
          database.forEach(
              "SELECT "
                  + Sql.readable(source.name(), source.type())
                  + " FROM read_parquet("
                  + reader(file)
                  + ", hive_partitioning = false)",
              row -> {
                Value value = Sql.value(row, 1, source.type());
                assertThat(entry.value())
                    .isEqualTo(
                        value == null
                            ? null
                            : TransformValues.apply(
                                entry.field().transform(), source.type(), value));
              });
        }
      }
    }
    assertRows(rows);
  }

  @Test
  void oldFilesStayReadableAndOptimizeMovesThem() {
    make(in(Format.ICEBERG).partitionedBy("month(ts)"), DAYS);
    Description altered =
        table()
            .alter(
                new Alteration()
                    .dropPartition("month(TS)")
                    .addPartition("day(ts)")
                    .sortOrder("id desc")
                    .addColumn("note string"));
    assertThat(altered.pastPartitioning())
        .containsExactly(List.of(PartitionField.parse("month(ts)")));
    assertThat(altered.health().oldLayoutFiles()).isEqualTo(2);
    append("SELECT 99 AS id, TIMESTAMPTZ '2024-01-01 01:00:00Z' AS ts, 'new' AS note");
    assertThat(query("SELECT count(*) FROM t WHERE ts >= '2024-01-01' AND ts < '2024-01-02'"))
        .containsExactly("5");
    optimize();
    assertThat(table().describe().health().oldLayoutFiles()).isZero();
    assertThat(table().explain("ts >= '2024-01-01' AND ts < '2024-01-02'").rowsRead()).isEqualTo(5);
    assertThat(optimize().rewrittenFiles()).isZero();
  }

  @Contract
  void clusteringCanChangeAndEnd(Format format) {
    make(
        clustered(format, "a").targetFileSize(SMALL_FILES),
        "SELECT i AS a, CAST(hash(i) // 2 AS BIGINT) AS b FROM range(30000) r(i)");
    table()
        .alter(
            format == Format.DELTA
                ? new Alteration().clusteredBy("B")
                : new Alteration().zorderBy("B"));
    assertThat(table().explain("b = 4000000000000000000").readShare()).isOne();
    optimize();
    assertThat(table().explain("b = 4000000000000000000").filesRead()).isOne();
    assertThat(
            table().alter(new Alteration().noClustering().addColumn("c int")).definition().layout())
        .isEqualTo(Layout.NONE);
    assertThat(query("SELECT count(*), count(c) FROM t")).containsExactly("30000|0");
    if (format != Format.ICEBERG) {
      assertRefused(
          ErrorCode.INVALID_LAYOUT,
          () -> table().alter(new Alteration().addPartition("a")),
          "cannot change a table's partitions");
    }
  }

  @Test
  void hudiDerivesGrainColumnsInUtc() {
    make(in(Format.HUDI).eventTime("ts").partitionedBy("year(ts)", "month(ts)", "day(ts)"), DAYS);
    append("SELECT 99 AS id, TIMESTAMPTZ '2024-01-01 08:30:00+09' AS ts");
    assertThat(query("SELECT year, month, day FROM t WHERE id = 99")).containsExactly("2023|12|31");
    List<DataFile> withoutStats =
        files().stream()
            .map(
                file ->
                    new DataFile(
                        file.location(),
                        file.rows(),
                        file.bytes(),
                        file.partition(),
                        Map.of(),
                        file.pending()))
            .toList();
    Filter newYear =
        new Filter.Compare(
            ColumnPath.of("ts"),
            Comparison.AT_LEAST,
            new Value.Int(Micros.of(Instant.parse("2024-01-02T03:00:00Z"))));
    assertThat(new Pruner(table().describe().definition().schema()).matching(newYear, withoutStats))
        .hasSize(1);
  }

  @Test
  void aBucketHasOneFileThroughEveryWrite() {
    make(
        in(Format.HUDI).key("id").partitionKey("p").bucketIndex("id:4"),
        "SELECT i AS id, i % 2 AS p, 'old' AS v FROM range(3) r(i)");
    append("SELECT i AS id, i % 2 AS p, 'old' AS v FROM range(3, 100) r(i)");
    load(
        LoadOptions.Mode.UPSERT,
        parquet("SELECT i AS id, 0 AS p, 'new' AS v FROM range(90, 110) r(i)"));
    rewriteAll();
    assertThat(files()).extracting(DataFile::partition).doesNotHaveDuplicates().hasSize(8);
    assertRows("SELECT i, if(i < 90, i % 2, 0), if(i < 90, 'old', 'new') FROM range(110) r(i)");
    assertThat(optimize().rewrittenFiles()).isZero();
    load(LoadOptions.Mode.OVERWRITE, parquet("SELECT 1 AS id, 1 AS p, 'only' AS v"));
    assertThat(query("FROM t")).containsExactly("1|1|only");
  }

  /** The days run backwards, some rows come late, and some have no day. */
  @Contract
  void partitionsThatExceedMemoryAreLoadedInPasses(Format format) {
    String rows =
        "SELECT i AS id, if(i % 997 = 0 AND i < 200000, NULL, 20 - i // 90000 + (i % 50 = 0)::INT) AS day, md5(i::VARCHAR) AS x FROM range(900000) r(i)";
    List<Input> halves =
        Stream.of("id < 400000", "id >= 400000")
            .flatMap(half -> parquet(rows + " WHERE " + half).stream())
            .toList();

    tarn.withMemoryLimit(ByteSize.megabytes(128))
        .load(path(), halves, new LoadOptions().table(in(format).partitionKey("day")));

    assertRows(rows);
    assertThat(files()).extracting(DataFile::partition).doesNotHaveDuplicates().hasSize(12);
  }

  @Test
  void aScatteredLoadSuggestsABetterLayout() {
    make(
        in(Format.ICEBERG).partitionedBy("bucket(64, id)"), "SELECT i AS id FROM range(1000) r(i)");
    assertThat(notices).singleElement().asString().contains("64 partitions", "--zorder-by id");
  }
}
