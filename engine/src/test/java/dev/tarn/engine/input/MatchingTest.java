package dev.tarn.engine.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.ErrorCode;
import dev.tarn.engine.input.Target.Fit;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MatchingTest extends InputFixture {
  private static final Target RENAMING =
      new Target(
          Optional.empty(),
          Fit.EXACT,
          name -> name.replaceAll("\\W", "_"),
          type -> type == Primitive.TINYINT ? Primitive.INT : type,
          (from, to) -> false,
          List.of());

  @Test
  void theWholeDifferenceIsShown() {
    assertRefused(
            ErrorCode.SCHEMA_MISMATCH, () -> csv(table("a int, b int, c int"), "A,d,e\n1,2,3\n"))
        .hasMessageContainingAll(
            "missing from the input: b int",
            "missing from the input: c int",
            "not in the table: d",
            "not in the table: e",
            "--merge-schema");
    assertRefused(
            ErrorCode.SCHEMA_MISMATCH,
            () -> stage(NEW_TABLE, write("a.csv", "a,b\n1,2\n"), write("b.csv", "a,c\n1,2\n")))
        .hasMessageContainingAll("a.csv", "b.csv");
  }

  @Test
  void mergingAddsFieldsAndWidensOnlyAsFarAsTheValuesNeed() {
    Target target =
        table("a int, b int, d decimal(3,1), f float, s struct<x int>, gone int", Fit.MERGE);
    assertThat(
            show(
                json(
                    target,
                    "{'new':'n','a':1,'b':3000000000,'d':1.25,'f':0.123456789,'s':{'y':1}}")))
        .containsExactly(
            "a int, b bigint, d decimal(4,2), f double, s struct<x int, y bigint>, gone int, new string",
            "1|3000000000|1.25|0.123456789|{'x': NULL, 'y': 1}|-|n");
    assertInvalid(() -> json(target, "{'a':1.5}"), "column a", "rounded");
    assertRefused(
        ErrorCode.SCHEMA_MISMATCH,
        () -> csv(table("a int not null, b int", Fit.MERGE), "b,c\n1,2\n"));
  }

  @Test
  void mergingParquetKeepsIdsAndStoredNames() {
    Field id = new Field("id", Primitive.INT, true, "col-1", 1);
    Field struct =
        new Field(
            "s",
            new DataType.Struct(List.of(new Field("x", Primitive.INT, true, "col-3", 3))),
            true,
            "col-2",
            2);
    Target target =
        new Target(
            Optional.of(new Schema(List.of(id, struct))),
            Fit.MERGE,
            name -> name,
            type -> type,
            (from, to) -> true,
            List.of());
    StagedInput staged =
        stage(
            target,
            parquet("in.parquet", "FROM (VALUES ({y: 2, X: 1}, 1::BIGINT), (NULL, 2)) t(S, ID)"));
    assertThat(show(staged))
        .containsExactly("id bigint, s struct<x int, y int>", "1|{'x': 1, 'y': 2}", "2|-");
    assertThat(staged.schema().field("id")).isEqualTo(id.withType(Primitive.BIGINT));
    assertThat(staged.schema().field("s").type().children())
        .startsWith(struct.type().children().get(0));
  }

  @Test
  void aSubsetIgnoresOtherColumns() {
    Target keys = table("k int", Fit.SUBSET);
    assertThat(
            show(
                stage(
                    keys,
                    write("a.csv", "d,k\n01/02/2024,1\n"),
                    parquet("b.parquet", "SELECT 2 AS k, 3 AS z"),
                    write("c.jsonl", "{\"k\":3,\"q\":[]}"))))
        .containsExactly("k int", "1", "2", "3");
  }

  @Test
  void namesAndTypesAreMadeStorableAtEveryDepth() {
    List<String> expected = List.of("a_b struct<c_ int>", "{'c_': 1}");
    assertThat(show(stage(RENAMING, parquet("in.parquet", "SELECT {'c$': 1::TINYINT} AS \"a b\""))))
        .isEqualTo(expected);
    assertThat(NOTICES).hasSize(2).first().asString().contains("`a b`", "a_b");
    assertThat(show(json(RENAMING, "{'a b':{'c$':1}}")))
        .containsExactly("a_b struct<c_ bigint>", "{'c_': 1}");
    assertInvalid(() -> csv(RENAMING, "a b,a-b\n1,2\n"), "`a b` and `a-b` collide");
    assertInvalid(() -> json(RENAMING, "{'s':{'a b':1}}", "{'s':{'a_b':1}}"), "line 2", "collide");
  }
}
