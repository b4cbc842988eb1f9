package dev.tarn.engine.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.ErrorCode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetInputTest extends InputFixture {
  private static final String AS_INT96 = "WRITE_TIMESTAMP_AS_INT96 true";

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
      255::UTINYINT => smallint => 255
      4294967295::UINTEGER => bigint => 4294967295
      18446744073709551615::UBIGINT => decimal(20,0) => 18446744073709551615
      '00000000-0000-0000-0000-0000000000ab'::UUID => string => 00000000-0000-0000-0000-0000000000ab
      'b'::ENUM('a', 'b') => string => b
      '01:02:03.123456789'::TIME_NS => string => 01:02:03.123456789
      '{"a": 1}'::JSON => string => {"a": 1}
      '1960-01-02 03:04:05.123456'::TIMESTAMP_NS => timestamp => 1960-01-02 03:04:05.123456
      '2024-01-02 03:04:05.123456+00'::TIMESTAMPTZ_NS => timestamptz => 2024-01-02 03:04:05.123456+00
      '2024-01-02 03:04:05.123'::TIMESTAMP_MS => timestamp => 2024-01-02 03:04:05.123
      NULL => string => -
      {'a "b': [MAP {1::UTINYINT: 2.5}]} => struct<`a "b` list<map<smallint, decimal(2,1)>>> => {'a "b': [{1=2.5}]}
      """)
  void everyTypeMapsWithoutLoss(String value, String type, String expected) {
    assertThat(show(stage(NEW_TABLE, parquet("in.parquet", "SELECT " + value + " AS x"))))
        .containsExactly("x " + type, expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
      int => 2::DOUBLE => 1.5::DOUBLE => x: '1.5'
      int => 2::BIGINT => 2147483648 => x: '2147483648'
      bigint => 2::UBIGINT => 9223372036854775808::UBIGINT => x: '9223372036854775808'
      bigint => 2::DECIMAL(38,0) => 9223372036854775808::DECIMAL(38,0) => x: '9223372036854775808'
      decimal(10,2) => 1.230 => 1.234 => x: '1.234'
      decimal(38,30) => 1::BIGINT => 1000000000::BIGINT => x: '1000000000'
      decimal(10,2) => 0.1::DOUBLE => 'nan'::DOUBLE => x: 'nan'
      float => 'nan'::DOUBLE => 0.1::DOUBLE => x: '0.1'
      double => 2::BIGINT => 9007199254740993 => x: '9007199254740993'
      double => 0.10::DECIMAL(18,2) => 99999999999999.99 => x: '99999999999999.99'
      date => TIMESTAMP '2024-01-02' => TIMESTAMP '2024-01-02 03:00' => time of day
      date => DATE '2024-01-02' => DATE 'infinity' => infinite
      timestamptz => DATE '2024-01-02' => DATE '-infinity' => infinite
      timestamp => '2024-01-02'::TIMESTAMP_NS => '2024-01-02 00:00:00.000000001'::TIMESTAMP_NS => nanoseconds
      int not null => 1 => NULL::INT => missing
      list<struct<a int not null>> => [NULL, {a: 1}] => [{a: NULL::INT}] => x.element.a
      map<string, tinyint> => MAP {'a': 1} => MAP {'a': 1, 'b': 300} => x.value: '300'
      """)
  void valuesAreCheckedWhereTypesDoNotProveTheFit(
      String type, String good, String bad, String message) {
    Target target = table("x " + type);
    Path first = parquet("a.parquet", "SELECT " + good + " AS x");
    assertThat(show(stage(target, first))).hasSize(2).doesNotContain("-");
    Path second = parquet("b.parquet", "FROM (VALUES (" + good + "), (" + bad + ")) t(x)");
    assertInvalid(() -> stage(target, first, second, first), "b.parquet, row 2, column x", message);
  }

  @Test
  void int96IsAnInstantOfAnyYear() throws IOException {
    Path file =
        parquet(
            "in.parquet",
            "SELECT [x] AS l, x FROM (VALUES (TIMESTAMP '9999-12-31 23:59:59.999999'), (NULL)) t(x)",
            AS_INT96);
    assertThat(show(stage(NEW_TABLE, file)))
        .containsExactly(
            "l list<timestamptz>, x timestamptz",
            "['9999-12-31 23:59:59.999999+00']|9999-12-31 23:59:59.999999+00",
            "[NULL]|-");
    // DuckDB writes no nanoseconds, so the time of day is patched in the file.
    byte[] bytes =
        Files.readAllBytes(
            parquet(
                "ns.parquet",
                "SELECT TIMESTAMP '2024-01-02 00:00:01' AS x",
                AS_INT96,
                "COMPRESSION uncompressed"));
    byte[] second =
        ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(1_000_000_000).array();
    bytes[
        new String(bytes, StandardCharsets.ISO_8859_1)
            .indexOf(new String(second, StandardCharsets.ISO_8859_1))]++;
    assertInvalid(
        () -> stage(NEW_TABLE, write("ns.parquet", bytes)),
        "row 1",
        "00:00:01.000000001",
        "nanoseconds");
  }

  @Test
  void fittingFilesAreScannedInPlaceWhateverTheirColumnOrder() {
    Path first = parquet("a.parquet", "SELECT 1 AS a, 'x' AS b");
    Path second = parquet("b.parquet", "SELECT 'y' AS b, 2 AS a");
    parquet("c.parquet", "SELECT 'z' AS b, 3 AS a WHERE false");
    StagedInput staged = stage(table("B string, A int"), folder);
    assertThat(show(staged)).containsExactly("B string, A int", "x|1", "y|2");
    assertThat(staged.scans())
        .singleElement()
        .satisfies(
            scan ->
                assertThat(scan.files())
                    .extracting(file -> file.location().toPath())
                    .containsExactly(first, second));
  }

  @Test
  void otherKindsOfTypeAreADifferentSchema() {
    Path file = parquet("in.parquet", "SELECT '1' AS a, now() AS t");
    assertRefused(ErrorCode.SCHEMA_MISMATCH, () -> stage(table("a int, t timestamp"), file))
        .hasMessageContainingAll("a is string in the input, not int", "t is timestamptz");
    assertRefused(
            ErrorCode.UNSUPPORTED,
            () -> stage(NEW_TABLE, parquet("v.parquet", "SELECT 1::VARIANT AS v")))
        .hasMessageContaining("column v");
  }

  @Test
  void conversionsInsideManyListsAreRefused() {
    UnaryOperator<String> nested =
        value -> "SELECT " + "[".repeat(9) + value + "]".repeat(9) + " AS x";
    assertThat(show(stage(NEW_TABLE, parquet("a.parquet", nested.apply("1"))))).hasSize(2);
    assertRefused(
        ErrorCode.LIMIT_EXCEEDED,
        () -> stage(NEW_TABLE, parquet("b.parquet", nested.apply("1::UTINYINT"))));
  }

  @Test
  void damagedFilesAreRefused() throws IOException {
    byte[] bytes = Files.readAllBytes(parquet("in.parquet", "FROM range(1000)"));
    assertInvalid(
        () -> stage(NEW_TABLE, write("cut.parquet", Arrays.copyOf(bytes, bytes.length - 9))),
        "cut.parquet",
        "truncated");
    assertInvalid(
        () ->
            stage(NEW_TABLE, write("tail.parquet", Arrays.copyOfRange(bytes, 3000, bytes.length))),
        "tail.parquet",
        "truncated");
    assertThat(stage(NEW_TABLE, write("packed.gz", gzip(bytes))).rows()).isEqualTo(1000);
  }
}
