package dev.tarn.iceberg;

import static dev.tarn.iceberg.Fixture.FORMAT;
import static org.apache.iceberg.expressions.Expressions.alwaysTrue;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.ByteSize;
import dev.tarn.core.Version;
import dev.tarn.format.Change;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.layout.Layout;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.SortField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Partitioning;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutTest {
  @TempDir Path folder;

  private static TableDefinition partitionedBy(TableDefinition definition, String... fields) {
    return definition.withLayout(
        definition
            .layout()
            .withPartitionedBy(Stream.of(fields).map(PartitionField::parse).toList()));
  }

  @Test
  void definitionReadsBack() throws IOException {
    TableDefinition given =
        Fixture.definition(
            "id bigint, `at $` timestamptz, `a.b` string, n decimal(9,2)",
            "day(`at $`)",
            "bucket(16, id) as shard",
            "truncate(2, `a.b`)",
            "void(n)");
    given =
        given
            .withLayout(
                given.layout().withSortOrder(List.of(SortField.parse("`a.b` desc nulls first"))))
            .withKey(List.of("id", "a.b"))
            .withEventTime(Optional.of("at $"))
            .withTargetFileSize(Optional.of(ByteSize.megabytes(1)));
    Fixture table = new Fixture(folder, given);
    DataFile file =
        table.append(Map.of(), new Value.Int(-1), new Value.Int(3), new Value.Text("ab"), null);

    assertThat(table.stored().withProperties(Map.of()).withSchema(given.schema())).isEqualTo(given);
    assertThat(table.stored().properties())
        .containsEntry("write.distribution-mode", "range")
        .containsEntry("write.target-file-size-bytes", "1048576");
    assertThat(file.location().path())
        .contains("/data/at+%24_day=1969-12-31/shard=3/a.b_trunc=ab/n_null=null/tarn-");
    assertThat(table.planned(alwaysTrue()).get(0).sortOrderId()).isEqualTo(1);
  }

  @Test
  void oddPartitionValuesStayApartAndInsideTheTable() throws IOException {
    Fixture table =
        new Fixture(
            folder,
            Fixture.definition("`p $` string")
                .withLayout(Layout.NONE.withPartitionKey(List.of("p $"))));
    List<String> values =
        List.of(
            "a b", "a/b", "a:b", "a%20b", "a+b", "é", "", "null", "../..", "*", "€".repeat(400));
    table.append(Map.of(), (Value) null);
    for (String value : values) {
      DataFile file = table.append(Map.of(), new Value.Text(value));
      assertThat(file.partition().entries().get(0).value()).isEqualTo(new Value.Text(value));
      Path partition = Files.createDirectories(file.location().toPath().getParent());
      assertThat(partition).hasParent(folder.resolve("data"));
      assertThat(partition.getFileName().toString()).matches("[\\w%+=.]+");
    }

    assertThat(table.stored().layout().partitionKey()).containsExactly("p $");
    for (String value : values) {
      assertThat(table.planned(equal("p $", value))).hasSize(1);
    }
  }

  @Test
  void identityPartitionsOfEveryTypeReadBack() {
    Fixture table =
        new Fixture(
            folder,
            Fixture.definition(
                "b boolean, f float, n decimal(38,2), x binary, d date, t timestamptz",
                "b",
                "f",
                "n",
                "x",
                "d",
                "t"));
    Value[] values = {
      new Value.Bool(true),
      new Value.Real(Double.NaN),
      new Value.Decimal(new BigDecimal("-1.50")),
      new Value.Bytes("00ff"),
      new Value.Int(-3),
      new Value.Int(1_700_000_000_000_001L)
    };

    assertThat(table.append(Map.of(), values).partition().entries())
        .extracting(Partition.Entry::value)
        .containsExactly(values);
    assertThat(table.stored().layout().partitionKey()).isEmpty();
  }

  @Test
  void oldFilesKeepTheirSpecAndCanHaveSuccessors() {
    Fixture table = new Fixture(folder, Fixture.definition("id int", "bucket(8, id)"));
    DataFile old = table.append(Map.of(), new Value.Int(7));
    table.alter(definition -> partitionedBy(definition, "bucket(16, id)"));
    table.commit(
        Operation.UPSERT,
        next ->
            new Change(
                List.of(Fixture.file(next, old.partition(), Map.of())),
                List.of(old),
                Ordering.NONE,
                Optional.empty()));

    assertThat(table.files()).extracting(DataFile::partition).containsExactly(old.partition());
    assertThat(table.store.current().pastPartitionFields())
        .containsExactly(old.partition().fields());
    assertThat(Partitioning.partitionType(table.outside()).fields())
        .extracting(field -> field.name())
        .containsExactly("id_bucket", "id_bucket_2");

    table.alter(definition -> partitionedBy(definition, "bucket(8, id)"));
    assertThat(table.outside().spec().specId()).isZero();
    table.alter(LayoutTest::partitionedBy);
    assertThat(table.stored().layout()).isEqualTo(Layout.NONE);
    assertThat(table.stored().properties()).containsEntry("write.distribution-mode", "none");
  }

  @Test
  void newFieldsGetNewIdsAndOldVersionsTheirOldColumns() {
    Fixture table = new Fixture(folder, "s struct<a int>");
    Version first = table.append("a");
    table.alter(
        definition ->
            definition.withSchema(Schema.parse("s struct<a int, `b.c` int>, `x.y` list<int>")));

    assertThat(table.stored().schema().leaves().values())
        .extracting(Field::id)
        .contains(2)
        .doesNotHaveDuplicates();
    assertThat(table.stored().schema()).hasToString("s struct<a int, `b.c` int>, `x.y` list<int>");
    assertThat(table.store.at(first).definition().schema()).hasToString("s struct<a int>");
  }

  @Test
  void changesOfOtherEnginesAreTheTruth() {
    TableDefinition given = Fixture.definition("id int, a int, b int");
    Fixture table =
        new Fixture(
            folder,
            given
                .withKey(List.of("id"))
                .withLayout(Layout.NONE.withPartitionKey(List.of("a")).withZorderBy(List.of("b"))));
    table.outside().updateSpec().addField("shard", Expressions.bucket("id", 4)).commit();
    table.outside().replaceSortOrder().asc("b").commit();
    table.outside().updateSchema().renameColumn("id", "uid").commit();

    assertThat(table.stored().key()).containsExactly("uid");
    assertThat(table.stored().layout())
        .isEqualTo(
            partitionedBy(given, "a", "bucket(4, uid) as shard")
                .layout()
                .withSortOrder(List.of(SortField.ascending("b"))));
  }

  @ParameterizedTest
  @CsvSource({
    "format-version, 4",
    "uuid, x",
    "tarn.key, id",
    "write.target-file-size-bytes, 5",
    "write.metadata.metrics.column.id, none",
    "write.metadata.metrics.column.missing, full",
    "write.metadata.path, /elsewhere",
    "commit.manifest.target-size-bytes, 8MB"
  })
  void propertyThatCannotBeHonouredIsNamed(String key, String value) {
    TableDefinition definition =
        Fixture.definition("id int", "id")
            .withTargetFileSize(Optional.of(ByteSize.megabytes(1)))
            .withProperties(Map.of(key, value));

    assertThat(FORMAT.check(definition, Optional.empty())).singleElement().asString().contains(key);
  }

  @Test
  void namesThatIcebergConfusesAndNewRequiredColumnsAreRefused() {
    assertThat(FORMAT.check(Fixture.definition("a struct<b int>, `a.b` int"), Optional.empty()))
        .hasSize(1);
    assertThat(FORMAT.check(Fixture.definition("t date, t_day int", "day(t)"), Optional.empty()))
        .hasSize(1);
    assertThat(
            FORMAT.check(
                Fixture.definition("a int, b int not null"),
                Optional.of(Fixture.definition("a int"))))
        .hasSize(1);
  }
}
