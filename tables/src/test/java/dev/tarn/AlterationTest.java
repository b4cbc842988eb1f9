package dev.tarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.core.TarnException;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnChange;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AlterationTest {
  @TempDir Path folder;

  private Table table(Format format) throws IOException {
    Path rows = Files.writeString(folder.resolve("rows.csv"), "id,city,n,note\n1,Oslo,7,old\n");
    Table table =
        Tarn.open()
            .withHome(folder.resolve("home"))
            .create(
                folder.resolve("t").toString(),
                Schema.parse("id int, city string, n int not null, note string"),
                new TableOptions()
                    .format(format)
                    .partitionKey("city")
                    .property("owner", "a")
                    .property("team", "b"));
    table.load(List.of(Input.path(rows.toString())), new LoadOptions());
    return table;
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void removesOnlyTheNamedPropertyAndOnlyFromTheExpectedDefinition(Format format)
      throws IOException {
    Table table = table(format);
    TableDefinition before = table.definition();
    Map<String, String> rest = new HashMap<>(before.properties());
    rest.remove("owner");

    table.alter(new Alteration().expecting(before).removeProperty("owner").removeProperty("none"));

    assertThatThrownBy(() -> table.alter(new Alteration().expecting(before).removeProperty("team")))
        .isInstanceOfSatisfying(
            TarnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CONFLICT));
    assertThat(table.definition()).isEqualTo(before.withProperties(rest));
  }

  @Test
  void icebergColumnsKeepTheirValuesAndADroppedOneDoesNotComeBack() throws IOException {
    Table table = table(Format.ICEBERG);
    table.alter(
        new Alteration()
            .changeColumn(new ColumnChange.Rename(ColumnPath.of("N"), "count"))
            .changeColumn(new ColumnChange.Widen(ColumnPath.of("count"), DataType.Primitive.BIGINT))
            .changeColumn(new ColumnChange.AllowNull(ColumnPath.of("count")))
            .changeColumn(new ColumnChange.Move(ColumnPath.of("count"), Optional.empty()))
            .changeColumn(new ColumnChange.Drop(ColumnPath.of("note")))
            .changeColumn(new ColumnChange.Add(ColumnPath.of("note"), DataType.Primitive.STRING)));

    assertThat(table.definition().schema())
        .hasToString("count bigint, id int, city string, note string");
    try (Rows rows = table.query("select count::text, note from t")) {
      assertThat(rows.toList().get(0)).containsExactly("7", null);
    }
    TableDefinition after = table.definition();
    for (ColumnChange bad :
        List.of(
            new ColumnChange.Drop(ColumnPath.of("city")),
            new ColumnChange.Drop(ColumnPath.of("missing")),
            new ColumnChange.Rename(ColumnPath.of("note"), "ID"),
            new ColumnChange.Widen(ColumnPath.of("count"), DataType.Primitive.INT))) {
      assertThatThrownBy(() -> table.alter(new Alteration().property("x", "y").changeColumn(bad)))
          .isInstanceOfSatisfying(
              TarnException.class,
              e -> assertThat(e.code().ending()).isEqualTo(ErrorCode.Ending.REFUSED));
    }
    assertThat(table.definition()).isEqualTo(after);
  }
}
