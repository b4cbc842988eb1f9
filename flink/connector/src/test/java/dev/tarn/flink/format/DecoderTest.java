package dev.tarn.flink.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.TarnException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecoderTest {
  private static Decoder decoder(Syntax syntax, String columns) {
    return new Decoder(
        syntax,
        ';',
        (RowType)
            LogicalTypeParser.parse("ROW<" + columns + ">", DecoderTest.class.getClassLoader()));
  }

  private static String read(Syntax syntax, String columns, String message) throws IOException {
    List<RowData> rows = new ArrayList<>();
    InstantiationUtil.cloneUnchecked(decoder(syntax, columns))
        .deserialize(message.getBytes(UTF_8), new ListCollector<>(rows));
    return rows.toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT | 1.0 | 1
          INT | " 12 " | 12
          INT | "" | null
          BIGINT | 9007199254740993 | 9007199254740993
          DECIMAL(30,2) | 1234567890123456789012.5 | 1234567890123456789012.50
          DOUBLE | -0.0 | -0.0
          FLOAT | "NaN" | NaN
          BOOLEAN | "Yes" | true
          STRING | 1.50 | 1.50
          STRING | "\\ud83d\\ude00" | 😀
          STRING | {"a": [1, "}"]} | {"a": [1, "}"]}
          BYTES | "AQI=" | [1, 2]
          DATE | "1970-01-03" | 2
          TIME(3) | "00:00:01.25" | 1250
          TIMESTAMP(3) | "1969-12-31 23:59:59.9999" | 1969-12-31T23:59:59.999
          TIMESTAMP(6) WITH LOCAL TIME ZONE | "2026-03-01T10:00:00+02:00" | 2026-03-01T08:00
          """)
  void aValueThatFitsIsKept(String type, String json, String value) throws IOException {
    assertThat(read(Syntax.JSON, "v " + type, "{\"other\": {\"v\": 7}, \"V\": " + json + "}"))
        .isEqualTo("[+I(" + value + ")]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT | 1.5
          INT | 2147483648
          INT | 1e999999999
          INT | [1]
          INT NOT NULL | null
          TINYINT | 128
          DECIMAL(4,2) | 100
          DECIMAL(4,2) | 1.005
          FLOAT | 1e39
          DOUBLE | 1e-400
          DOUBLE | "1d"
          BOOLEAN | "maybe"
          STRING | "\\udc00"
          DATE | "2026-02-30"
          TIMESTAMP(3) | "2026-03-01T10:00:00Z"
          TIMESTAMP(3) WITH LOCAL TIME ZONE | "2026-03-01T10:00:00"
          """)
  void aValueThatWouldChangeIsRefused(String type, String json) {
    assertThatThrownBy(() -> read(Syntax.JSON, "v " + type, "{\"v\": " + json + "}"))
        .isInstanceOf(TarnException.class)
        .hasMessageContainingAll("column v has", "does not fit");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          JSON | {"a": 1, "A": 2} | twice
          JSON | [{"a": 1}] | not a JSON object
          JSON | {"a": 1 | not valid json
          CSV | 1;x;y | has 3 values
          CSV | 1;"x | not valid csv
          DEBEZIUM_JSON | {"payload": {"op": "c"}} | no op
          DEBEZIUM_JSON | {"op": "u", "before": null, "after": {"a": 1}} | REPLICA IDENTITY
          """)
  void aBrokenMessageIsNamed(Syntax syntax, String message, String cause) {
    assertThatThrownBy(() -> read(syntax, "a INT, b STRING", message))
        .isInstanceOf(TarnException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void linesReadAsUsersSaveThem() throws IOException {
    String columns = "a INT, b STRING";
    assertThat(read(Syntax.CSV, columns, "\uFEFF1;\"x;\"\"y\"\r\n\r\n;\n2;\n3;\"\""))
        .isEqualTo("[+I(1,x;\"y), +I(2,null), +I(3,)]");
    assertThat(read(Syntax.JSON, columns, " \r")).isEqualTo("[]");
    assertThatThrownBy(() -> decoder(Syntax.CSV, columns).deserialize("1;ä".getBytes(ISO_8859_1)))
        .hasMessageContaining("not in UTF-8");
  }

  @Test
  void anUpdateGivesBothImages() throws IOException {
    assertThat(
            read(
                Syntax.DEBEZIUM_JSON,
                "a INT",
                "{\"before\": {\"a\": 1}, \"source\": {\"op\": \"d\"}, \"after\": {\"a\": 2}, \"op\": \"u\"}"))
        .isEqualTo("[-U(1), +U(2)]");
  }

  @Test
  void aDecimalComesBackEqualOrNotAtAll() throws IOException {
    Random random = new Random(7);
    Decoder decoder = decoder(Syntax.JSON, "v DECIMAL(9,3)");
    for (int i = 0; i < 500; i++) {
      BigDecimal number =
          new BigDecimal(BigInteger.valueOf(random.nextInt() >> random.nextInt(32)), i % 7 - 1);
      byte[] message = ("{\"v\": " + number + "}").getBytes(UTF_8);
      if (number.abs().doubleValue() < 1e6 && number.stripTrailingZeros().scale() <= 3) {
        assertThat(decoder.deserialize(message).getDecimal(0, 9, 3).toBigDecimal())
            .isEqualByComparingTo(number);
      } else {
        assertThatThrownBy(() -> decoder.deserialize(message)).hasMessageContaining("not fit");
      }
    }
  }
}
