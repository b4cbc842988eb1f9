package dev.tarn.delta;

import static dev.tarn.delta.TestTable.clustered;
import static dev.tarn.delta.TestTable.columns;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.Location;
import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Micros;
import dev.tarn.schema.Value;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatsTest {
  private static final ColumnPath C = ColumnPath.of("c");

  @TempDir Path folder;

  private static String written(TableDefinition table, ColumnStats stats) {
    return new StatsWriter(table, Ordering.NONE)
        .write(
            new DataFile(
                new Location("/f"), 3, 1, Partition.NONE, Map.of(C, stats), DataFile.Pending.NONE));
  }

  private static ColumnStats read(TableDefinition table, String json, boolean widened) {
    return new StatsReader(table, widened)
        .read(StatsReader.parse(Optional.of(json)), 3, DataFile.Pending.NONE)
        .getOrDefault(C, ColumnStats.UNKNOWN);
  }

  private static ColumnStats read(String type, String min, String max) {
    return read(
        columns("c " + type),
        "{\"minValues\":{\"c\":%s},\"maxValues\":{\"c\":%s}}".formatted(min, max),
        false);
  }

  private static ColumnStats between(Value min, Value max) {
    return new ColumnStats(min, max, 0L, 0L);
  }

  private static Value micros(String instant) {
    return new Value.Int(Micros.of(Instant.parse(instant)));
  }

  @Tag("pitfall-01")
  @Test
  void nanLeavesNoBounds() {
    ColumnStats stats = new ColumnStats(new Value.Real(300), new Value.Real(301), 0L, 1L);

    assertThat(written(columns("c double"), stats))
        .isEqualTo("{\"numRecords\":3,\"nullCount\":{\"c\":0}}");
    assertThat(read("double", "1.5", "\"NaN\""))
        .isEqualTo(new ColumnStats(new Value.Real(1.5), null, null, null));
    assertThat(read("double", "1.5", "2").nans()).isZero();
  }

  @Tag("pitfall-02")
  @Test
  void infinityIsLeftOut() {
    String json =
        written(
            columns("c double"),
            between(new Value.Real(1), new Value.Real(Double.POSITIVE_INFINITY)));

    assertThat(json).contains("minValues").doesNotContain("maxValues");
    assertThat(read(columns("c double"), "{\"maxValues\":{\"c\":inf}}", false))
        .isEqualTo(ColumnStats.UNKNOWN);
  }

  @Tag("pitfall-04")
  @Test
  void timestampsRoundOutwards() {
    Value time = micros("2024-01-01T00:00:00.000900Z");

    assertThat(written(columns("c timestamptz"), between(time, time)))
        .contains("\"2024-01-01T00:00:00.000Z\"", "\"2024-01-01T00:00:00.001Z\"");
    assertThat(
            written(columns("c timestamp"), between(time, micros("9999-12-31T23:59:59.999999Z"))))
        .contains("\"2024-01-01T00:00:00.000\"")
        .doesNotContain("maxValues");
    assertThat(read("timestamptz", "null", "\"2024-01-01T01:00:00.000+01:00\"").max())
        .isEqualTo(micros("2024-01-01T00:00:00.000999Z"));
    assertThat(read("timestamptz", "\"1880-01-01T00:00:00.000+09:18\"", "null").min())
        .isLessThanOrEqualTo(micros("1879-12-31T14:41:01Z"));
  }

  @Test
  void layoutColumnsKeepLongTextBounds() {
    Value url = new Value.Text("x".repeat(31) + "€uro");

    assertThat(
            read(
                    columns("c string"),
                    written(clustered(columns("c string"), "c"), between(url, url)),
                    false)
                .max())
        .isEqualTo(url);
    assertThat(written(columns("c string"), between(url, url))).doesNotContain("uro");
  }

  @Test
  void cutTextMaximumCoversEmoji() {
    assertThat(read("string", "null", "\"abc\\ufffd\"").max())
        .isGreaterThan(new Value.Text("abc😀"));
    assertThat(read("string", "null", "\"abc?\\ufffd\"").max())
        .isGreaterThan(new Value.Text("abc😀"));
    assertThat(read("string", "\"abc\\ud83d\"", "null").min()).isEqualTo(new Value.Text("abc"));
  }

  @Test
  void numbersFromOtherWritersExcludeNothing() {
    assertThat(read("float", "0.1", "0.1").max()).isEqualTo(new Value.Real(0.1f));
    assertThat(read(columns("c double"), "{\"maxValues\":{\"c\":0.1}}", true).max())
        .isEqualTo(new Value.Real(0.1f));
    assertThat(read("decimal(38,18)", "1.0", "1.0").max())
        .isGreaterThanOrEqualTo(new Value.Decimal(new BigDecimal("1.000000000000000100")));
    assertThat(read("decimal(10,2)", "0.30000000000000004", "1e999999999"))
        .isEqualTo(new ColumnStats(new Value.Decimal(new BigDecimal("0.30")), null, null, null));
  }

  @Test
  void nestedStatisticsUseStoredNames() {
    TestTable table = TestTable.create(folder, columns("`s t` struct<`a.b`: int>"));
    ColumnPath path = ColumnPath.of("s t", "a.b");
    ColumnStats stats = new ColumnStats(new Value.Int(1), new Value.Int(2), 1L, null);
    table.append(Partition.NONE, Map.of(path, stats));

    assertThat(table.action(0, "add").get("stats").asText())
        .contains("col-")
        .doesNotContain("a.b", "s t");
    assertThat(table.reread().files().get(0).statsOf(path)).isEqualTo(stats);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "bigint",
        "float",
        "double",
        "decimal(38,9)",
        "string",
        "date",
        "timestamp",
        "timestamptz"
      })
  void boundsReadBackHoldTheValue(String type) {
    TableDefinition table = columns("c " + type);
    Random random = new Random(7);
    int bounded = 0;
    for (int i = 0; i < 500; i++) {
      Value value = RandomValues.of(table.schema().field("c").type(), random);
      ColumnStats stats = read(table, written(table, between(value, value)), false);
      if (stats.min() != null && stats.max() != null) {
        assertThat(value).isBetween(stats.min(), stats.max());
        bounded++;
      }
    }
    assertThat(bounded).isGreaterThan(400);
  }
}
