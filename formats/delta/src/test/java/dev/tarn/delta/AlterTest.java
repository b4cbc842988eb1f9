package dev.tarn.delta;

import static dev.tarn.delta.TestTable.FORMAT;
import static dev.tarn.delta.TestTable.clustered;
import static dev.tarn.delta.TestTable.columns;
import static dev.tarn.delta.TestTable.partitioned;
import static dev.tarn.delta.TestTable.with;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.core.ByteSize;
import dev.tarn.format.TarnProperties;
import dev.tarn.layout.Layout;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlterTest {
  @TempDir Path folder;

  private TestTable committed(TableDefinition definition) {
    TestTable table = TestTable.create(folder, definition);
    table.append();
    return table;
  }

  private static UnaryOperator<TableDefinition> adding(String columns) {
    return old -> old.withSchema(old.schema().plus(Schema.parse(columns).fields()));
  }

  private static String protocol(TestTable table, long version) {
    JsonNode protocol = table.action(version, "protocol");
    return protocol.get("minReaderVersion")
        + "/"
        + protocol.get("minWriterVersion")
        + protocol
            .path("writerFeatures")
            .valueStream()
            .map(it -> " " + it.asText())
            .sorted()
            .collect(joining());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a int, t timestamptz | | | 1/2
          a list<struct<`b c`: int>> | | | 2/5
          a int | | delta.enableChangeDataFeed | 1/4
          a int | a | | 1/7 appendOnly clustering domainMetadata invariants
          `a b` int | a b | | 2/7 appendOnly clustering columnMapping domainMetadata invariants
          a map<int, timestamp> | | | 3/7 appendOnly invariants timestampNtz
          a int | | delta.enableDeletionVectors | 3/7 appendOnly deletionVectors invariants
          """)
  void protocolIsTheLowestThatServes(String schema, String cluster, String flag, String expected) {
    TableDefinition definition =
        cluster == null ? columns(schema) : clustered(columns(schema), cluster);
    TestTable table = committed(flag == null ? definition : with(definition, flag, "true"));

    assertThat(protocol(table, 0)).isEqualTo(expected);
    assertThat(table.filesByKernel()).hasSize(1);
  }

  @Test
  void newNameTurnsOnMappingAndOldFilesKeepTheirNames() {
    TestTable table = committed(columns("id int, s struct<a: int>"));
    assertThat(table.alter(adding("plain int")).properties()).isEmpty();

    Schema schema = table.alter(adding("`cost $` double")).schema();
    Schema later = table.alter(adding("at timestamp")).schema();

    assertThat(schema.find(ColumnPath.of("s", "a")).orElseThrow().storedName()).isEqualTo("a");
    assertThat(schema.field("plain").storedName()).isEqualTo("plain");
    assertThat(schema.field("cost $").storedName()).startsWith("col-");
    assertThat(later.fields()).startsWith(schema.fields().toArray(Field[]::new));
    assertThat(SchemaReader.flatten(later.fields()).map(Field::id))
        .containsExactly(1, 2, 3, 4, 5, 6);
    assertThat(table.reread().definition().properties()).containsEntry(Settings.MAX_COLUMN_ID, "6");
    assertThat(protocol(table, 2)).isEqualTo("2/5");
    assertThat(table.action(3, "protocol").get("readerFeatures"))
        .extracting(JsonNode::asText)
        .containsExactlyInAnyOrder("columnMapping", "timestampNtz");
    assertThat(table.filesByKernel()).hasSize(1);
  }

  @Test
  void makersOfOneTableAgreeOnStoredNames() {
    TableDefinition definition = columns("`a b` int, s struct<c: int>");

    assertThat(TestTable.create(folder, definition).store.current().definition())
        .isEqualTo(TestTable.create(folder, definition).store.current().definition());
  }

  @Test
  void alterKeepsWhatOtherEnginesSayAboutAField() {
    TestTable table =
        TestTable.foreign(
            folder,
            "'minReaderVersion':1,'minWriterVersion':2",
            TestTable.field("a", "long", "'comment':'kept'"),
            "",
            "'owner':'x'");

    assertThat(table.alter(adding("b int")).properties()).containsEntry("owner", "x");
    assertThat(table.action(1, "metaData").get("schemaString").asText()).contains("kept");
    assertThat(table.action(1, "metaData").get("id").asText()).isEqualTo("x");
    assertThat(table.actions(1, "protocol")).isEmpty();
  }

  @Test
  void clusteringChangesAndStatisticsFollowIt() {
    String wide = IntStream.range(0, 40).mapToObj(i -> "c" + i + " int").collect(joining(","));
    TestTable table = committed(columns("s struct<a: int, b: list<int>>, " + wide));

    assertThat(table.alter(old -> clustered(old, "c1")).properties()).isEmpty();
    assertThat(table.alter(old -> clustered(old, "c35", "c2")).properties())
        .containsEntry(Settings.INDEXED_COLUMNS, "38");
    assertThat(table.reread().definition().layout().clusteredBy()).containsExactly("c35", "c2");
    TableDefinition off = table.alter(old -> clustered(old));
    assertThat(off.layout()).isEqualTo(Layout.NONE);
    assertThat(off.properties()).containsEntry(Settings.INDEXED_COLUMNS, "38");
    assertThat(
            table
                .alter(old -> with(clustered(old, "c39"), Settings.STATS_COLUMNS, "s.a"))
                .properties())
        .containsEntry(Settings.STATS_COLUMNS, "s.a,c39");
  }

  @Test
  void fileSizeFollowsTheLatestSetting() {
    Optional<ByteSize> small = Optional.of(ByteSize.megabytes(1));
    TestTable table = committed(columns("a int").withTargetFileSize(small));

    assertThat(table.alter(old -> with(old, Settings.TARGET_FILE_SIZE, "2mb")).fileSize())
        .isEqualTo(ByteSize.megabytes(2));
    assertThat(table.alter(old -> old.withTargetFileSize(small)).targetFileSize()).isEqualTo(small);
  }

  @Test
  void typesWidenOnlyWhereAskedAndAsSparkReadsThem() {
    TestTable table = committed(columns("a list<tinyint>"));
    assertThat(FORMAT.canWiden(table.reread().definition(), Primitive.TINYINT, Primitive.INT))
        .isFalse();
    TableDefinition widening = table.alter(old -> with(old, Settings.TYPE_WIDENING, "true"));
    assertThat(FORMAT.canWiden(widening, Primitive.TINYINT, Primitive.INT)).isTrue();
    assertThat(FORMAT.canWiden(widening, Primitive.INT, Primitive.BIGINT)).isFalse();

    table.alter(old -> old.withSchema(Schema.parse("a list<int>")));

    assertThat(table.action(2, "metaData").get("schemaString").asText())
        .contains("{\"fromType\":\"byte\",\"toType\":\"integer\",\"fieldPath\":\"element\"}");
  }

  @Test
  void checkReportsEveryFault() {
    TableDefinition definition =
        clustered(
                columns(
                    "ok boolean, `a b` binary, l list<struct<x: int not null>>, _change_type string"),
                "ok",
                "a b")
            .withTargetFileSize(Optional.of(ByteSize.megabytes(1)))
            .withProperties(
                Map.of(
                    "delta.enableRowTracking",
                    "true",
                    "delta.logRetentionDuration",
                    "soon",
                    Settings.APPEND_ONLY,
                    "yes",
                    Settings.CHANGE_DATA_FEED,
                    "true",
                    Settings.MAPPING_MODE,
                    "none",
                    Settings.STATS_COLUMNS,
                    "nothing",
                    Settings.TARGET_FILE_SIZE,
                    "2mb",
                    TarnProperties.KEY,
                    "ok",
                    "owner",
                    "anyone"));

    List<String> faults = FORMAT.check(definition, Optional.empty());

    assertThat(faults).hasSize(11);
    assertThat(String.join("\n", faults))
        .contains(
            "cluster by ok",
            "cluster by `a b`",
            "'not null' on x",
            "_change_type",
            "delta.enableRowTracking",
            "'soon'",
            "'yes'",
            "needs column mapping",
            "'nothing'",
            "contradicts",
            "--key");
    assertThat(FORMAT.check(partitioned(columns("b binary"), "b"), Optional.empty())).hasSize(2);
  }

  @Test
  void mappingCannotBeTurnedOff() {
    TableDefinition mapped = committed(columns("`a b` int")).reread().definition();

    assertThat(FORMAT.check(mapped, Optional.of(mapped))).isEmpty();
    assertThat(FORMAT.check(with(mapped, Settings.MAPPING_MODE, "none"), Optional.of(mapped)))
        .singleElement()
        .asString()
        .contains("from name to none");
  }
}
