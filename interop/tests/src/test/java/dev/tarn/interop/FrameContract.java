package dev.tarn.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.Format;
import dev.tarn.core.Listener;
import dev.tarn.flink.frame.DataFrame;
import dev.tarn.flink.frame.DataFrames;
import dev.tarn.flink.frame.ReadSpec;
import dev.tarn.flink.frame.StatementSet;
import dev.tarn.flink.frame.TableSpec;
import dev.tarn.flink.frame.WriteSpec;
import dev.tarn.flink.run.FlinkCluster;
import dev.tarn.flink.run.FlinkSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Spark reads what one DataFrame job wrote to JSON, Parquet and a table of each format. */
abstract class FrameContract extends RaceContract {
  private static final String COLUMNS =
      "CAST(id AS BIGINT), city, CAST(fare AS DECIMAL(10,2)), CAST(CAST(ts AS TIMESTAMP) AS STRING), tags[0]";

  /** The same rows, worked out by Spark alone. */
  private static final String EXPECTED =
      "(SELECT id, concat('c', id % 3) AS city, id * 0.25 AS fare, timestamp_millis(1710055800000 + id) AS ts, array(id + 1) AS tags FROM range(11, 301))";

  private static @Nullable Path written;

  FrameContract(Format format) {
    super(format);
  }

  @Test
  void readsABatchOfFrames() throws IOException {
    assertSparkReads(output().resolve("batch"));
  }

  @Test
  void readsAStreamOfFrames() throws IOException {
    assertSparkReads(output().resolve("stream"));
  }

  private void assertSparkReads(Path folder) throws IOException {
    Files.createDirectories(table.path().getParent());
    Files.createSymbolicLink(table.path(), folder.resolve(format.id()));
    assertThat(table.tarn().format()).isEqualTo(format);
    List<String> expected = read(EXPECTED);
    assertThat(expected).hasSize(290);
    assertThat(read("$t")).isEqualTo(expected);
    if (format == Format.DELTA) {
      assertThat(read("json.`" + folder.resolve("json") + "`")).isEqualTo(expected);
      assertThat(read("parquet.`" + folder.resolve("parquet") + "`")).isEqualTo(expected);
    }
    Files.delete(table.path());
  }

  private List<String> read(String from) {
    return table.spark("SELECT " + COLUMNS + " FROM " + from).texts();
  }

  /** The two jobs run once, for the tests of all formats. */
  private static synchronized Path output() throws IOException {
    if (written == null) {
      Path folder = Files.createTempDirectory(Peer.INTEROP.resolve("tests/target"), "frames");
      FlinkCluster cluster =
          FlinkCluster.embedded().withSlots(2).withSetting("table.local-time-zone", "UTC");
      try (FlinkSession session = cluster.open(Listener.SILENT);
          DataFrames batch = DataFrames.batch(session);
          DataFrames stream = DataFrames.streaming(session, Duration.ofMillis(700))) {
        write(batch, 1_000_000, "TIMESTAMP_LTZ(6)", folder.resolve("batch"));
        write(stream, 100, "TIMESTAMP(6)", folder.resolve("stream"));
      }
      written = folder;
    }
    return written;
  }

  private static void write(DataFrames frames, int rowsASecond, String timeType, Path folder) {
    DataFrame trips =
        frames
            .readGeneric(
                "datagen",
                new ReadSpec()
                    .schema("id BIGINT")
                    .option("fields.id.kind", "sequence")
                    .option("fields.id.start", "1")
                    .option("fields.id.end", "300")
                    .option("number-of-rows", "300")
                    .option("rows-per-second", Integer.toString(rowsASecond)))
            .filter("id > 10")
            .withColumn("city", "'c' || CAST(MOD(id, 3) AS STRING)")
            .withColumn("fare", "CAST(id * 0.25 AS DECIMAL(10,2))")
            .withColumn("ts", "CAST(TO_TIMESTAMP_LTZ(1710055800000 + id, 3) AS " + timeType + ")")
            .withColumn("tags", "ARRAY[id + 1]");
    StatementSet set = frames.createStatementSet();
    trips.writeJson(folder.resolve("json").toString(), set);
    trips.writeParquet(
        folder.resolve("parquet").toString(), new WriteSpec().partitionBy("city"), set);
    Map.of(
            Format.ICEBERG, new TableSpec().partitionedBy("day(ts)").zorderBy("id", "city"),
            Format.DELTA, new TableSpec().clusteredBy("city"),
            Format.HUDI, new TableSpec().key("id").partitionKey("city"))
        .forEach(
            (format, spec) ->
                trips.writeTable(folder.resolve(format.id()).toString(), spec.format(format), set));
    assertThat(set.execute().sinks()).hasSize(5).allMatch(sink -> sink.rows().orElse(-1) == 290);
  }
}
