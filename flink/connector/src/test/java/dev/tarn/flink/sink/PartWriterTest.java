package dev.tarn.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.Rows;
import dev.tarn.StagedLoad;
import dev.tarn.TableOptions;
import dev.tarn.core.Format;
import dev.tarn.flink.TableAddress;
import dev.tarn.schema.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

/** The writer alone, without a cluster. */
class PartWriterTest extends Jobs {
  private final Random random = new Random(18);

  @Test
  void randomRowsOfEveryTypeComeBackAsTheyWere() throws IOException {
    SinkSpec spec =
        spec(
            """
            a BOOLEAN, b TINYINT, c SMALLINT, d INT, e BIGINT, f FLOAT, g DOUBLE, h DECIMAL(3, 1), i DECIMAL(18, 0),
            j DECIMAL(19, 4), k DECIMAL(38, 38), `l "odd"` STRING, m BYTES, n BINARY(3), o DATE, p TIME(3), q TIMESTAMP(6),
            r TIMESTAMP_LTZ(6), s ARRAY<ARRAY<BOOLEAN>>, t MAP<STRING, ARRAY<ROW<x INT, y ROW<z STRING>>>>,
            u ROW<v ROW<w DECIMAL(20, 2)>, x MAP<INT, MAP<DATE, TIMESTAMP(6)>>>, v MULTISET<STRING>
            """,
            Map.of());
    var converter =
        DataStructureConverters.getConverter(TypeConversions.fromLogicalToDataType(spec.rows()));
    converter.open(getClass().getClassLoader());
    RowDataSerializer binary = new RowDataSerializer(spec.rows());
    List<String> expected = new ArrayList<>();
    PartWriter writer = new PartWriter(spec);
    for (int i = 0; i < 1_500; i++) {
      Row row = (Row) present(spec.rows());
      expected.add(text(spec.rows().getFieldNames().stream().map(row::getField).toList()));
      RowData data = (RowData) converter.toInternal(row);
      writer.write(i % 2 == 0 ? data : binary.toBinaryRow(data), null);
    }

    commit(spec, writer);

    try (Rows rows = table(Format.ICEBERG).query("FROM t")) {
      assertThat(rows.toList())
          .zipSatisfy(expected, (row, written) -> assertThat(text(row)).isEqualTo(written));
    }
  }

  @Test
  void rowsBeyondTheBoundLeaveBeforeTheCheckpoint() throws IOException {
    SinkSpec spec = spec("id INT, v STRING", Map.of("target-file-size", "1MB"));
    PartWriter writer = new PartWriter(spec);
    for (int i = 0; i < 2_500; i++) {
      writer.write(GenericRowData.of(i, StringData.fromString("x".repeat(10_000) + i)), null);
    }
    assertThat(staged(Format.ICEBERG)).hasSize(1);

    commit(spec, writer);

    assertThat(
            query(
                Format.ICEBERG,
                "SELECT count(DISTINCT id), count(*) FROM t WHERE v = repeat('x', 10000) || id"))
        .containsExactly("2500|2500");
  }

  @Test
  void valuesAreFittedToTheTableOrRefused() throws IOException {
    tarn.create(
        path(Format.ICEBERG),
        Schema.parse("n bigint, u uuid, m map<string, int>, later int"),
        new TableOptions());
    SinkSpec spec = spec("U STRING, n INT, m MAP<STRING, INT>", Map.of());
    String uuid = "123e4567-e89b-12d3-a456-426614174000";
    PartWriter writer = new PartWriter(spec);
    writer.write(GenericRowData.of(StringData.fromString(uuid), 7, null), null);
    commit(spec, writer);
    assertThat(query(Format.ICEBERG, "FROM t")).containsExactly("7|" + uuid + "|null|null");

    writer.write(GenericRowData.of(StringData.fromString("none"), 7, null), null);
    assertThatThrownBy(() -> writer.flush(false)).hasMessageContaining("is not a uuid");
    writer.close();
    RowData nullKey =
        GenericRowData.of(null, 7, new GenericMapData(Collections.singletonMap(null, 1)));
    assertThatThrownBy(() -> writer.write(nullKey, null)).hasMessageContaining("null key");
    writer.close();
    assertThat(staged(Format.ICEBERG)).isEmpty();
  }

  private SinkSpec spec(String columns, Map<String, String> options) {
    return new SinkSpec(
        "t",
        TableAddress.of(Configuration.fromMap(Map.of("path", path(Format.ICEBERG)))),
        (RowType) LogicalTypeParser.parse("ROW<" + columns + ">", getClass().getClassLoader()),
        options,
        List.of(),
        List.of(),
        StagedLoad.Replaces.NOTHING);
  }

  private static void commit(SinkSpec spec, PartWriter writer) throws IOException {
    writer.flush(false);
    spec.open().commit(writer.prepareCommit(), "batch");
  }

  private Object any(LogicalType type) {
    return random.nextInt(5) == 0 ? null : present(type);
  }

  private Object present(LogicalType type) {
    List<LogicalType> inner = type.getChildren();
    Instant instant =
        Instant.ofEpochSecond(random.nextInt() * 20L, random.nextInt(1_000_000) * 1_000L);
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> random.nextBoolean();
      case TINYINT -> (byte) random.nextInt();
      case SMALLINT -> (short) random.nextInt();
      case INTEGER -> random.nextInt();
      case BIGINT -> random.nextLong();
      case FLOAT -> Float.intBitsToFloat(random.nextInt());
      case DOUBLE -> Double.longBitsToDouble(random.nextLong());
      case DECIMAL ->
          new BigDecimal(
              new BigInteger(random.nextInt(130), random)
                  .mod(BigInteger.TEN.pow(LogicalTypeChecks.getPrecision(type)))
                  .multiply(BigInteger.valueOf(random.nextBoolean() ? 1 : -1)),
              LogicalTypeChecks.getScale(type));
      case VARCHAR -> "é😀\0".repeat(random.nextInt(3)) + "abc".substring(random.nextInt(4));
      case BINARY, VARBINARY -> {
        byte[] bytes = new byte[LogicalTypeChecks.getLength(type) == 3 ? 3 : random.nextInt(20)];
        random.nextBytes(bytes);
        yield bytes;
      }
      case DATE -> LocalDate.ofInstant(instant, ZoneOffset.UTC);
      case TIME_WITHOUT_TIME_ZONE -> LocalTime.ofNanoOfDay(random.nextInt(86_400_000) * 1_000_000L);
      case TIMESTAMP_WITHOUT_TIME_ZONE -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> instant;
      case ROW -> {
        Row row = Row.withNames();
        ((RowType) type)
            .getFields()
            .forEach(field -> row.setField(field.getName(), any(field.getType())));
        yield row;
      }
      case ARRAY -> {
        Class<?> element = TypeConversions.fromLogicalToDataType(inner.get(0)).getConversionClass();
        Object[] items = (Object[]) java.lang.reflect.Array.newInstance(element, random.nextInt(4));
        Arrays.setAll(items, i -> any(inner.get(0)));
        yield items;
      }
      default -> {
        Map<Object, Object> map = new HashMap<>();
        for (int left = random.nextInt(4); left > 0; left--) {
          map.put(
              present(inner.get(0)),
              inner.size() == 2 ? any(inner.get(1)) : present(new IntType()));
        }
        yield map;
      }
    };
  }

  private static String text(Object value) {
    if (value instanceof Row row) {
      Map<String, Object> fields = new HashMap<>();
      row.getFieldNames(true).forEach(name -> fields.put(name, row.getField(name)));
      return text(fields);
    } else if (value instanceof Object[] items) {
      return text(Arrays.asList(items));
    } else if (value instanceof List<?> list) {
      return list.stream().map(PartWriterTest::text).toList().toString();
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> text(entry.getKey()) + "=" + text(entry.getValue()))
          .sorted()
          .toList()
          .toString();
    }
    return value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value);
  }
}
