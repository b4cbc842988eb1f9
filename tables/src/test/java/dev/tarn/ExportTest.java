package dev.tarn;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.Format;
import dev.tarn.core.Input;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest extends Lake {
  @ParameterizedTest
  @ValueSource(strings = {"csv", "tsv", "jsonl"})
  void binaryAndNestedValuesLoadBackUnchanged(String ending) {
    String rows =
        """
        SELECT 1 AS id, 'ab\\x00\\xFF\\x5Cx41\\x22'::BLOB AS b, {'a': 1, 'b': 'x, "y"', 'c': ['\\xFE'::BLOB]} AS st,
          MAP {'\\x80'::BLOB: 1.25} AS m
        UNION ALL SELECT 2, ''::BLOB, NULL, NULL UNION ALL SELECT 3, NULL, NULL, MAP {}
        """;
    make(in(Format.DELTA), rows);
    Path file = folder.resolve("out." + ending);
    try (Rows result = table().query("FROM t")) {
      result.writeTo(file);
    }
    load(LoadOptions.Mode.APPEND, List.of(Input.path(file)));
    assertRows("(" + rows + ") UNION ALL (" + rows + ")");
  }

  @Test
  void aParquetFileTellsSparkItsCalendar() throws IOException {
    make(in(Format.DELTA), "SELECT DATE '1500-01-01' AS day");
    Path file = folder.resolve("out.parquet");
    try (Rows result = table().query("FROM t")) {
      result.writeTo(file);
    }
    assertThat(Files.readString(file, ISO_8859_1)).contains("org.apache.spark.version");
  }
}
