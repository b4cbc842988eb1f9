package dev.tarn.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.apache.iceberg.expressions.Expressions.greaterThan;
import static org.apache.iceberg.expressions.Expressions.isNaN;
import static org.apache.iceberg.expressions.Expressions.lessThan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.layout.Layout;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatisticsTest {
  @TempDir Path folder;

  private static ColumnStats between(Value min, Value max) {
    return new ColumnStats(min, max, 0L, null);
  }

  @Test
  void boundsOfEveryTypeReadBack() {
    Fixture table =
        new Fixture(
            folder,
            "b boolean, i tinyint, f float, n decimal(20,2), x binary, d date, `a.b $` timestamp, s struct<t timestamptz>");
    ColumnStats numbers = between(new Value.Int(-5), new Value.Int(901));
    Map<ColumnPath, ColumnStats> stats =
        Map.of(
            ColumnPath.of("b"),
            between(new Value.Bool(false), new Value.Bool(true)),
            ColumnPath.of("i"),
            numbers,
            ColumnPath.of("f"),
            new ColumnStats(new Value.Real(0.1f), new Value.Real(Double.POSITIVE_INFINITY), 1L, 0L),
            ColumnPath.of("n"),
            between(
                new Value.Decimal(new BigDecimal("-1.50")),
                new Value.Decimal(new BigDecimal("123456789012345678.00"))),
            ColumnPath.of("x"),
            between(new Value.Bytes(""), new Value.Bytes("ff00")),
            ColumnPath.of("d"),
            numbers,
            ColumnPath.of("a.b $"),
            numbers,
            ColumnPath.of("s", "t"),
            numbers);

    assertThat(table.append(stats).stats()).isEqualTo(stats);
  }

  @Test
  void nanAndNegativeZeroAreFound() throws IOException {
    Fixture table = new Fixture(folder, "d double");
    table.append(
        Map.of(
            ColumnPath.of("d"), new ColumnStats(new Value.Real(0), new Value.Real(301), 0L, 1L)));

    assertThat(table.planned(isNaN("d"))).hasSize(1);
    assertThat(table.planned(equal("d", -0.0))).hasSize(1);
    assertThat(table.planned(greaterThan("d", 250.0))).hasSize(1);
    assertThat(table.planned(lessThan("d", -1.0))).isEmpty();
  }

  @Test
  void shortenedBoundsStillHoldTheValue() throws IOException {
    Fixture table = new Fixture(folder, "s string, x binary");
    Value.Text text = new Value.Text("x".repeat(15) + "€uro");
    Value.Bytes bytes = new Value.Bytes("ff".repeat(20));
    DataFile file =
        table.append(
            Map.of(
                ColumnPath.of("s"),
                between(text, text),
                ColumnPath.of("x"),
                between(bytes, bytes)));

    assertThat(file.statsOf(ColumnPath.of("s")).min())
        .isEqualTo(new Value.Text("x".repeat(15) + "€"));
    assertThat(file.statsOf(ColumnPath.of("x")).max()).isNull();
    assertThat(table.planned(equal("s", text.value()))).hasSize(1);
  }

  @Test
  void layoutColumnPastTheHundredthKeepsLongBounds() {
    String columns =
        IntStream.range(0, 120).mapToObj(i -> "c" + i + " string").collect(joining(","));
    Fixture table =
        new Fixture(
            folder,
            Fixture.definition(columns).withLayout(Layout.NONE.withZorderBy(List.of("c119"))));
    ColumnStats wide =
        between(new Value.Text("p".repeat(200) + "a"), new Value.Text("p".repeat(200) + "b"));

    DataFile file = table.append(Map.of(ColumnPath.of("c118"), wide, ColumnPath.of("c119"), wide));

    assertThat(file.stats()).isEqualTo(Map.of(ColumnPath.of("c119"), wide));
    assertThat(table.outside().properties())
        .containsEntry("write.metadata.metrics.column.c119", "truncate(256)");
  }

  @Test
  void boundsOfWidenedColumnsKeepTheirValue() {
    Fixture table = new Fixture(folder, "i int, f float");
    Map<ColumnPath, ColumnStats> stats =
        Map.of(
            ColumnPath.of("i"), between(new Value.Int(-1), new Value.Int(7)),
            ColumnPath.of("f"), between(new Value.Real(0.1f), new Value.Real(2)));
    table.append(stats);
    table.alter(definition -> definition.withSchema(Schema.parse("i bigint, f double")));

    assertThat(table.stored().schema()).hasToString("i bigint, f double");
    assertThat(table.files().get(0).stats()).isEqualTo(stats);
  }

  @Test
  void unsoundBoundsOfOtherWritersAreDropped() {
    Fixture table = new Fixture(folder, "d double, s string");
    ByteBuffer cut = ByteBuffer.wrap("a€".getBytes(UTF_8), 0, 3).slice();
    Types.DoubleType type = Types.DoubleType.get();
    Map<Integer, ByteBuffer> lower = Map.of(1, Conversions.toByteBuffer(type, 5.0), 2, cut);
    Map<Integer, ByteBuffer> upper = Map.of(1, Conversions.toByteBuffer(type, Double.NaN), 2, cut);
    table
        .outside()
        .newAppend()
        .appendFile(
            DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath(folder + "/data/a.parquet")
                .withFileSizeInBytes(1)
                .withMetrics(new Metrics(2L, null, null, null, null, lower, upper))
                .build())
        .commit();

    assertThat(table.files().get(0).stats()).isEmpty();
  }
}
