package dev.tarn.hudi;

import static dev.tarn.hudi.TestTable.change;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.format.Transaction;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hudi.stats.HoodieColumnRangeMetadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatsTest {
  private static final Partition PLACE = TestTable.partition("a");

  @TempDir Path folder;

  private TestTable table(String columns) {
    return new TestTable(
        folder,
        TestTable.PARTITIONED.withSchema(
            TestTable.PLAIN.schema().plus(Schema.parse(columns).fields())));
  }

  /** Commits a file of two rows with the given statistics, and returns those read back. */
  private static Map<ColumnPath, ColumnStats> commit(
      TestTable table, Map<String, ColumnStats> stats) {
    Transaction transaction = table.begin(Operation.APPEND);
    DataFile file = table.write(transaction.newFile(PLACE), PLACE, 1, 2);
    Map<ColumnPath, ColumnStats> byPath =
        stats.entrySet().stream()
            .collect(toMap(entry -> ColumnPath.of(entry.getKey()), Map.Entry::getValue));
    table.land(
        transaction,
        change(
            List.of(
                new DataFile(
                    file.location(), 2, file.bytes(), PLACE, byPath, DataFile.Pending.NONE)),
            List.of()));
    List<DataFile> files = table.store.current().files();
    return files.get(files.size() - 1).stats();
  }

  private static ColumnStats between(Value min, Value max) {
    return new ColumnStats(min, max, 0L, min instanceof Value.Real ? 0L : null);
  }

  private static HoodieColumnRangeMetadata<?> ofPartition(TestTable table, String column) {
    List<HoodieColumnRangeMetadata<?>> ranges =
        new HudiItself(table).stats(MetadataTable.PARTITION_STATS, column);
    assertThat(ranges).hasSize(1);
    return ranges.get(0);
  }

  @Test
  void boundsOfEveryTypeComeBack() {
    ColumnStats numbers = between(new Value.Int(-1_000_001), new Value.Int(19_000));
    ColumnStats reals = between(new Value.Real(Double.NEGATIVE_INFINITY), new Value.Real(1.5));
    Map<String, ColumnStats> stats =
        Map.of(
            "b",
            between(new Value.Bool(false), new Value.Bool(true)),
            "i",
            numbers,
            "day",
            numbers,
            "wall",
            numbers,
            "ts",
            numbers,
            "f",
            reals,
            "d",
            reals,
            "money",
            between(
                new Value.Decimal(new BigDecimal("-1.75")),
                new Value.Decimal(new BigDecimal("123456789012345678.00"))),
            "raw",
            between(new Value.Bytes("00"), new Value.Bytes("ff01")),
            "name",
            between(new Value.Text(""), new Value.Text("é😀")));

    Map<ColumnPath, ColumnStats> read =
        commit(
            table(
                "b boolean, i int, day date, wall timestamp, ts timestamptz, f float, d double, money decimal(20,2), raw binary"),
            stats);

    stats.forEach(
        (column, expected) -> assertThat(read).containsEntry(ColumnPath.of(column), expected));
  }

  @Test
  void aNanTakesItsColumnOutOfSparksSkipping() {
    TestTable table = table("d double");
    commit(table, Map.of("d", between(new Value.Real(1), new Value.Real(2))));

    Map<ColumnPath, ColumnStats> read =
        commit(
            table, Map.of("d", new ColumnStats(new Value.Real(300), new Value.Real(301), 0L, 1L)));

    assertThat(read)
        .containsEntry(ColumnPath.of("d"), new ColumnStats(new Value.Real(300), null, 0L, null));
    assertThat((Object) ofPartition(table, "d").getMinValue()).isEqualTo(1.0);
    assertThat((Object) ofPartition(table, "d").getMaxValue()).isEqualTo(Double.POSITIVE_INFINITY);
    assertThat(
            table
                .folder
                .metaClient()
                .getIndexMetadata()
                .get()
                .getIndex("column_stats")
                .get()
                .getSourceFields())
        .contains("id")
        .doesNotContain("d");
  }

  @Test
  void everyIndexedColumnHasBoundsUnlessItIsAllNull() {
    TestTable table = table("unknown int, empty int");
    commit(table, Map.of("empty", new ColumnStats(null, null, 2L, null)));

    for (String column :
        List.of(
            "unknown",
            AvroSchemas.RECORD_KEY,
            AvroSchemas.COMMIT_TIME,
            AvroSchemas.PARTITION_PATH)) {
      assertThat((Object) ofPartition(table, column).getMaxValue()).as(column).isNotNull();
    }
    assertThat(ofPartition(table, "empty").getNullCount()).isEqualTo(2);
  }

  @Test
  void onlyLayoutColumnsKeepLongTextBounds() {
    Value.Text text = new Value.Text("x".repeat(100) + "€uro");

    Map<ColumnPath, ColumnStats> read =
        commit(table("i int"), Map.of("name", between(text, text), "p", between(text, text)));

    assertThat(read.get(ColumnPath.of("p")).max()).isEqualTo(text);
    assertThat(read.get(ColumnPath.of("name")).max())
        .isEqualTo(new Value.Text("x".repeat(31) + "y"));
  }

  @Test
  void partitionBoundsHoldTextThatJavaOrdersDifferently() {
    TestTable table = table("i int");
    for (String text : List.of("a😀", "a\uFFFD")) {
      commit(table, Map.of("name", between(new Value.Text(text), new Value.Text(text))));
    }

    assertThat(
            new Value.Text(ofPartition(table, "name").getMaxValue().toString())
                .compareTo(new Value.Text("a😀")))
        .isNotNegative();
  }

  @Test
  void partitionBoundsSurviveAWiderType() {
    TestTable table = table("n int");
    commit(table, Map.of("n", between(new Value.Int(1), new Value.Int(2))));
    Snapshot base = table.store.current();
    table.store.alter(
        base,
        base.definition()
            .withSchema(TestTable.PLAIN.schema().plus(Schema.parse("n bigint").fields())));

    commit(table, Map.of("n", between(new Value.Int(5), new Value.Int(1L << 40))));

    assertThat((Object) ofPartition(table, "n").getMinValue()).isEqualTo(1L);
    assertThat((Object) ofPartition(table, "n").getMaxValue()).isEqualTo(1L << 40);
  }

  @Test
  void boundsThatMayHideAnotherWritersNanAreDropped() {
    ColumnStats touchesZero = new ColumnStats(new Value.Real(0), new Value.Real(5), 0L, null);
    ColumnStats clear = new ColumnStats(new Value.Real(1), new Value.Real(5), 0L, null);

    assertThat(StoredStats.trusted(touchesZero, 3, DataType.Primitive.DOUBLE, false))
        .isEqualTo(new ColumnStats(null, null, 0L, null));
    assertThat(StoredStats.trusted(clear, 3, DataType.Primitive.DOUBLE, false))
        .isEqualTo(between(new Value.Real(1), new Value.Real(5)));
  }
}
