package dev.tarn;

import dev.tarn.core.Format;
import dev.tarn.core.Input;
import java.nio.file.Path;
import java.util.List;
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
}
