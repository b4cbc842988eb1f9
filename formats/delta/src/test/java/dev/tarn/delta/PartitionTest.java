package dev.tarn.delta;

import static dev.tarn.delta.TestTable.addLine;
import static dev.tarn.delta.TestTable.assertFails;
import static dev.tarn.delta.TestTable.columns;
import static dev.tarn.delta.TestTable.field;
import static dev.tarn.delta.TestTable.partition;
import static dev.tarn.delta.TestTable.partitioned;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.ErrorCode;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Value;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionTest {
  @TempDir Path folder;

  private TestTable foreign(String type) {
    return TestTable.foreign(
        folder,
        "'minReaderVersion':1,'minWriterVersion':2",
        field("p", type, "") + "," + field("a", "long", ""),
        "'p'",
        "");
  }

  @Test
  void oddValuesStayApartAndTheirFilesAreFound() {
    TestTable table = TestTable.create(folder, partitioned(columns("`p q` string, a int"), "p q"));
    List<DataFile> files =
        Stream.of("a b", "a/b", "a:b", "a%20b", "a+b", "é", "..", "*", "null", "é".repeat(300))
            .map(text -> table.append(partition("p q", new Value.Text(text)), Map.of()))
            .toList();

    assertThat(table.reread().files()).isEqualTo(files);
    assertThat(table.filesByKernel())
        .containsExactlyInAnyOrderElementsOf(files.stream().map(DataFile::location).toList());
    assertThat(table.action(0, "add").get("partitionValues").fieldNames().next())
        .startsWith("col-");
  }

  @Test
  void emptyTextIsNull() {
    TestTable table = foreign("string");
    table.commitLines(addLine("x", "'p':''", ""));
    table.append(partition("p", null), Map.of());
    table.append(partition("p", new Value.Text("")), Map.of());

    assertThat(table.reread().files())
        .hasSize(3)
        .extracting(DataFile::partition)
        .containsOnly(partition("p", null));
    assertThat(table.action(3, "add").at("/partitionValues/p").isNull()).isTrue();
  }

  @Test
  void emptyTextIsRefusedWhereNullIs() {
    TestTable table =
        TestTable.create(folder, partitioned(columns("p string not null, a int"), "p"));

    assertFails(
        ErrorCode.INVALID_INPUT,
        "empty partition value",
        () -> table.append(partition("p", new Value.Text("")), Map.of()));
  }

  @Tag("pitfall-05")
  @Test
  void loggedPathsAreDecodedOnceAndRemovedAsSpelled() {
    TestTable table = foreign("string");
    table.commitLines(
        addLine("p=a%2520b/x+y%20z", "'p':'v'", ""),
        addLine(folder.resolve("whole").toUri().toString(), "'p':'v'", ""));
    assertThat(table.reread().files())
        .extracting(DataFile::location)
        .containsExactly(table.location.resolve("p=a%20b/x+y z"), table.location.resolve("whole"));

    DataFile merged = table.replaceAll(Operation.OPTIMIZE, Ordering.NONE);

    assertThat(table.filesByKernel()).containsExactly(merged.location());
  }

  @Tag("pitfall-07")
  @Test
  void newTimestampsHaveAZoneAndMovedOnesKeepTheirSpelling() {
    TestTable table = foreign("timestamp");
    table.commitLines(addLine("x", "'p':'2024-01-01 23:30:00'", ""));
    DataFile moved = table.replaceAll(Operation.OPTIMIZE, Ordering.NONE);
    table.append(moved.partition(), Map.of());

    assertThat(table.action(2, "add").at("/partitionValues/p").asText())
        .isEqualTo("2024-01-01 23:30:00");
    assertThat(table.action(3, "add").at("/partitionValues/p").asText())
        .isEqualTo("2024-01-01T23:30:00.000000Z");
  }

  @Test
  void spellingsThatDifferInTheLocalZoneAreNotMerged() {
    TestTable table = foreign("timestamp");
    table.commitLines(addLine("x", "'p':'2024-01-01 23:30:00'", ""));
    table.append(table.reread().files().get(0).partition(), Map.of());
    TimeZone zone = TimeZone.getDefault();
    try {
      TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
      assertFails(
          ErrorCode.UNSUPPORTED,
          "only in UTC",
          () -> table.replaceAll(Operation.OPTIMIZE, Ordering.NONE));
      TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
      table.replaceAll(Operation.OPTIMIZE, Ordering.NONE);
      assertThat(table.reread().files()).hasSize(1);
    } finally {
      TimeZone.setDefault(zone);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "boolean",
        "bigint",
        "float",
        "double",
        "decimal(38,9)",
        "string",
        "date",
        "timestamp",
        "timestamptz"
      })
  void valuesReadBackAsWritten(String type) {
    TableDefinition table = partitioned(columns("p " + type + ", a int"), "p");
    PartitionValues values = new PartitionValues(table);
    Random random = new Random(11);
    for (int i = 0; i < 500; i++) {
      Partition partition =
          partition("p", RandomValues.of(table.schema().field("p").type(), random));

      assertThat(values.parse(values.spell(partition), ZoneOffset.UTC)).isEqualTo(partition);
      assertThat(values.folder(partition)).matches("p=[\\w.%-]{1,100}/");
    }
  }
}
