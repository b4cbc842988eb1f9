package dev.tarn.delta;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.schema.Schema;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnDefaultsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          bigint       | -42L                                | [Int[value=-42]]
          decimal(5,2) | 1.5BD                               | [Decimal[value=1.50]]
          boolean      | TRUE                                | [Bool[value=true]]
          string       | "it's"                              | [Text[value=it's]]
          date         | DATE '1970-01-03'                   | [Int[value=2]]
          timestamptz  | TIMESTAMP '1970-01-01 00:00:01Z'    | [Int[value=1000000]]
          int          | null                                | []
          timestamptz  | TIMESTAMP '1970-01-01 00:00:01'     |
          date         | current_date()                      |
          int          | 1.5                                 |
          string       | 12                                  |
          string       | 'a' 'b'                             |
          string       | 'a\\tb'                             |
          """)
  void onlyPlainLiteralsAreConstants(String type, String sql, @Nullable String expected) {
    ObjectNode schema = Json.object();
    schema
        .putArray("fields")
        .addObject()
        .put("name", "a")
        .putObject("metadata")
        .put("CURRENT_DEFAULT", sql);
    ColumnDefaults defaults = ColumnDefaults.of(schema, Schema.parse("a " + type));
    assertThat(defaults.computed() ? null : defaults.constants().values().toString())
        .isEqualTo(expected);
  }
}
