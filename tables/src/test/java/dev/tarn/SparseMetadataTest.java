package dev.tarn;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.engine.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tables whose writers left things out of the metadata that only the data files tell. */
class SparseMetadataTest extends Lake {
  private void edit(String folder, String ending, UnaryOperator<String> change) throws IOException {
    try (Stream<Path> files = Files.list(Path.of(path(), folder))) {
      for (Path file : files.filter(each -> each.toString().endsWith(ending)).toList()) {
        Files.writeString(file, change.apply(Files.readString(file, ISO_8859_1)), ISO_8859_1);
      }
    }
  }

  private void dropDeltaStatistics() throws IOException {
    edit("_delta_log", ".json", log -> log.replaceAll(",\"stats\":\"\\{.*?\\}\"", ""));
  }

  private Description describeWithoutOpeningFiles() throws IOException {
    edit("", ".parquet", content -> "not Parquet");
    return table().describe();
  }

  @Test
  void deltaFilesWithoutARowCountAreReportedAndStillRead() throws IOException {
    make(in(Format.DELTA), "SELECT i FROM range(3) r(i)");
    dropDeltaStatistics();
    append("SELECT 9::BIGINT AS i");
    Table table = table();
    assertThat(table.describe().uncountedFiles()).isOne();
    assertThat(lines(table.query("SELECT count(*) FROM t"))).containsExactly("4");

    assertThat(describeWithoutOpeningFiles())
        .extracting(
            Description::rows,
            Description::rowsExact,
            Description::uncountedFiles,
            Description::files)
        .containsExactly(1L, false, 1, 2);
  }

  @Test
  void hudiFilesWithoutARowCountOrBoundsAreReportedAndStillRead() throws IOException {
    make(clustered(Format.HUDI, "i", "j"), "SELECT i, -i AS j FROM range(3) r(i)");
    edit(".hoodie/timeline", ".commit", body -> "");
    append("SELECT 9::BIGINT AS i, 9::BIGINT AS j");
    edit(
        ".hoodie",
        "hoodie.properties",
        text -> text.replaceAll("(?m)^hoodie.table.metadata.partitions=.*$", ""));
    assertThat(query("SELECT count(*) FROM t")).containsExactly("4");

    assertThat(describeWithoutOpeningFiles())
        .extracting(
            Description::rows,
            Description::rowsExact,
            Description::uncountedFiles,
            Description::files)
        .containsExactly(1L, false, 1, 2);
  }

  /** Puts a file as Spark 2 would mark it in the place of the table's only one. */
  private void markAsSpark2(String rows) throws IOException {
    dropDeltaStatistics();
    Path file = files().get(0).location().toPath();
    duck(
        "COPY ("
            + rows
            + ") TO "
            + Sql.text(file.toString())
            + " (KV_METADATA {'org.apache.spark.version': '2.4.8'})");
  }

  @Test
  void oldTimesOfAnUnknownZoneAreRefusedAndOldDatesAreRead() throws IOException {
    String rows =
        "SELECT MAP {'k': [{'day': DATE '1582-10-14', 'time': TIMESTAMPTZ '%s-01-01 00:00:00Z'}]} AS m";
    make(in(Format.DELTA), rows.formatted(1900));
    markAsSpark2(rows.formatted(1900));
    assertThat(query("SELECT m['k'][1].day FROM t")).containsExactly("1582-10-04");

    markAsSpark2(rows.formatted(1899));
    assertRefused(ErrorCode.UNSUPPORTED, () -> query("FROM t"), "legacy calendar");
    assertRefused(ErrorCode.UNSUPPORTED, this::rewriteAll, "legacy calendar");
  }
}
