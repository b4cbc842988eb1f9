package dev.tarn.engine.input;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.ReadOptions.DateOrder;
import dev.tarn.core.ReadOptions.DecimalMark;
import dev.tarn.schema.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextValuesTest extends InputFixture {
  private StagedInput column(Target target, String values) {
    return csv(
        target,
        "x\tn\n" + Stream.of(values.split(" & ")).map(value -> value + "\t1\n").collect(joining()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
      1 & NA & -3 => bigint => 1 & - & -3
      1 & 2.5 & 1e3 & NaN & -inf => double => 1.0 & 2.5 & 1000.0 & nan & -inf
      10.357019999999999 & 0.30000000000000004 => double => 10.357019999999999 & 0.30000000000000004
      NA & None & x => string => NA & None & x
      NA & NA => string => NA & NA
      Nan & inf => string => Nan & inf
      007 & 12 => string => 007 & 12
      +15551234 & 12 => string => +15551234 & 12
      9223372036854775807 & -9223372036854775808 => bigint => 9223372036854775807 & -9223372036854775808
      9223372036854775808 => decimal(38,0) => 9223372036854775808
      123456789012345678901234567890123456789 => string => 123456789012345678901234567890123456789
      9007199254740993 & 0.5 => decimal(38,1) => 9007199254740993.0 & 0.5
      99999999999999.99 => decimal(38,2) => 99999999999999.99
      0.123456789012345678 => decimal(38,18) => 0.123456789012345678
      1e400 => string => 1e400
      1,234.5 & 7 => double => 1234.5 & 7.0
      1.234,5 & 2,25 => double => 1234.5 & 2.25
      1 234,5 => double => 1234.5
      555 123 456 => string => 555 123 456
      192.168.100.200 => string => 192.168.100.200
      TRUE & false & NULL => boolean => true & false & -
      true & 1 => string => true & 1
      1 & 2024-01-02 => string => 1 & 2024-01-02
      2024/1/2 & 5 Mar 2024 & March 6, 2024 & 07-MAR-2024 => date => 2024-01-02 & 2024-03-05 & 2024-03-06 & 2024-03-07
      01/02/2024 & 13/02/2024 => date => 2024-02-01 & 2024-02-13
      1/2/2024 12:30 AM & 2/13/2024 1:00:05 pm => timestamp => 2024-01-02 00:30:00 & 2024-02-13 13:00:05
      13/02/2024 & 02/13/2024 => string => 13/02/2024 & 02/13/2024
      2024-02-30 => string => 2024-02-30
      1.2.24 => string => 1.2.24
      2024-01-02 & 2024-01-02T03:04:05.600000000 => timestamp => 2024-01-02 00:00:00 & 2024-01-02 03:04:05.6
      2024-01-02 03:04+0530 & 1500-01-02T03:04:05Z => timestamptz => 2024-01-01 21:34:00+00 & 1500-01-02 03:04:05+00
      2024-01-02T03:04:05Z & 2024-01-02T03:04:05 => string => 2024-01-02T03:04:05Z & 2024-01-02T03:04:05
      2024-01-02T03:04:05.123456789 => string => 2024-01-02T03:04:05.123456789
      """)
  void infersTheTypeThatKeepsEveryValue(String values, String type, String expected) {
    options = options.withDelimiter('\t');
    assertThat(show(column(NEW_TABLE, values)))
        .containsExactlyElementsOf(
            Stream.concat(
                    Stream.of("x " + type + ", n bigint"),
                    Stream.of(expected.split(" & ")).map(value -> value + "|1"))
                .toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
      int => 1.0 => 1
      int => 1e3 => 1000
      int => +5 => 5
      tinyint => -128 => -128
      decimal(10,2) => 1.2300 => 1.23
      decimal(3,2) => -.5 => -0.50
      float => 0.1 => 0.1
      double => +.5E1 => 5.0
      double => 5. => 5.0
      double => -0.0 => -0.0
      double => 0e5 => 0.0
      int => -0 => 0
      double => 1.000000000000000056e-01 => 0.1
      date => 2024-01-02 00:00:00 => 2024-01-02
      timestamptz => 2024-01-02 03:04 => 2024-01-02 03:04:00+00
      boolean => Yes => true
      binary => é\\x => \\xC3\\xA9\\x5Cx
      list<int> => [1, null] => [1, NULL]
      map<int, date> => {"1": "2024-01-02"} => {1=2024-01-02}
      """)
  void acceptsWhatFitsExactly(String type, String value, String expected) {
    options = options.withDelimiter('\t');
    assertThat(show(column(table("x " + type + ", n int"), value)))
        .last()
        .isEqualTo(expected + "|1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
      int => 1.5 => rounded
      int => 2147483648 => out of range
      tinyint => 128 => out of range
      bigint => 1e9999 => out of range
      bigint => 007 => leading zeros
      int => 0x10 => not a number
      int => NaN => not a number
      decimal(10,2) => 1.234 => rounded
      decimal(4,2) => 100 => out of range
      float => 16777217 => rounded
      float => 1e39 => rounded
      double => 9007199254740993 => rounded
      double => 1e-400 => rounded
      date => 2024-01-02 03:04 => time of day
      date => infinity => not a date
      date => 2023-02-29 => not a date
      date => 01/02/2024 => --date-order
      date => 13/02/24 => --date-order
      timestamp => 2024-01-02T03:04:05.123456789 => nanoseconds
      timestamp => 2024-01-02T03:04:05+02:00 => offset
      boolean => 2 => true or false
      int => 1,234 => --decimal-mark
      list<int> => x => JSON array
      """)
  void refusesWhatWouldChange(String type, String value, String reason) {
    options = options.withDelimiter('\t');
    assertInvalid(
        () -> column(table("x " + type + ", n int"), "NA & " + value),
        "in.csv, line 3, column x",
        "'" + value + "'",
        reason);
  }

  @Test
  void requiredColumnsRefuseMissingValues() {
    assertInvalid(
        () -> csv(table("a int, b int not null"), "a,b\n1,2\n3,NA\n"),
        "line 3, column b",
        "missing");
    Target keyed = newTable(List.of("B"));
    assertInvalid(() -> csv(keyed, "a,b\n1,x\n3,\n"), "line 3, column b", "missing");
    assertInvalid(() -> json(keyed, "{'b':1}", "{'a':1}"), "line 2, column b", "missing");
    assertRefused(ErrorCode.SCHEMA_MISMATCH, () -> csv(keyed, "a,c\n1,2\n"));
  }

  @Test
  void flagsSettleWhatIsAmbiguous() {
    String text = "d;x\n01/02/2024;1.234\n";
    assertInvalid(() -> csv(NEW_TABLE, text), "line 2, column d", "--date-order");
    options = options.withDateOrder(DateOrder.MDY);
    assertInvalid(() -> csv(NEW_TABLE, text), "line 2, column x", "--decimal-mark");
    options = options.withDecimalMark(DecimalMark.COMMA);
    assertThat(show(csv(NEW_TABLE, text))).containsExactly("d date, x bigint", "2024-01-02|1234");
  }

  @Test
  void theValueThatMakesAColumnTextIsAnnounced() {
    assertThat(csv(NEW_TABLE, "id,n\n1,1\n2,2\nTotal,3\n").schema())
        .hasToString("id string, n bigint");
    assertThat(NOTICES).singleElement().asString().contains("id, for 'Total'", "line 4");
  }

  @Test
  void givenTypesAndMarkersApply() {
    options =
        options
            .withTypes(Schema.parse("ZIP string, month int, amount decimal(10,2)"))
            .withNullMarkers(List.of("?"));
    assertThat(show(csv(NEW_TABLE, "zip,month,amount,t\n123,01,1.5,NA\n?,?,?,?\n")))
        .containsExactly(
            "zip string, month int, amount decimal(10,2), t string", "123|1|1.50|NA", "-|-|-|-");
    assertRefused(ErrorCode.INVALID_USAGE, () -> csv(NEW_TABLE, "zip,month\n1,2\n"))
        .hasMessageContaining("amount");
  }

  @Test
  void doublesAndDecimalsComeBackExactly() {
    Random random = new Random(7);
    List<Double> doubles =
        Stream.generate(() -> Double.longBitsToDouble(random.nextLong()))
            .filter(Double::isFinite)
            .limit(500)
            .toList();
    List<BigDecimal> decimals =
        Stream.generate(() -> new BigDecimal(new BigInteger(100, random), 9)).limit(500).toList();
    options = options.withTypes(Schema.parse("a double"));
    List<String> rows =
        show(
            csv(
                NEW_TABLE,
                IntStream.range(0, 500)
                    .mapToObj(i -> doubles.get(i) + "," + decimals.get(i))
                    .collect(joining("\n", "a,b\n", ""))));
    assertThat(rows.stream().skip(1).map(row -> Double.valueOf(row.split("\\|")[0])))
        .containsExactlyElementsOf(doubles);
    assertThat(rows.stream().skip(1).map(row -> new BigDecimal(row.split("\\|")[1])))
        .containsExactlyElementsOf(decimals);
  }

  @Test
  void realFilesLoadWithoutFlags() {
    Path data = Path.of(System.getProperty("tarn.shared", "shared"), "data");
    assumeTrue(Files.isDirectory(data), "the shared data folder is missing");
    StagedInput weather = stage(NEW_TABLE, data.resolve("nycflights13_weather.csv"));
    assertThat(weather.rows()).isEqualTo(26_115);
    assertThat(weather.schema().toString())
        .contains("year bigint", "temp double", "wind_dir bigint", "time_hour timestamptz");
    assertThat(NOTICES)
        .singleElement()
        .asString()
        .contains("read NA as a missing value", "wind_gust");
    assertThat(stage(NEW_TABLE, data.resolve("faa_birdstrikes.csv")).schema().toString())
        .contains(
            "`Flight Date` date", "`Cost Total $` bigint", "`Effect Amount of damage` string");
  }
}
