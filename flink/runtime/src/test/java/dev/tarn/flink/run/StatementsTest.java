package dev.tarn.flink.run;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.TarnException;
import dev.tarn.flink.run.Statements.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementsTest {
  private static final List<String> WORDS =
      List.of(
          "SELECT",
          "x",
          "'a;b'",
          "'it''s;'",
          "`c;``d`",
          "\"e;\"",
          "'--'",
          "'/*'",
          "/* ; ' */ y",
          "-- ; '\ny",
          "/*+ OPTIONS('a'=';') */ y",
          "'END'",
          "CASE END",
          "'\n;\n'");
  private static final List<String> GAPS =
      List.of("", " ", "\n", "\r\n", ";", "-- a;\n", "/* ;\n */");

  @Test
  void anyScriptSplitsIntoTheStatementsThatItWasMadeOf() {
    Random random = new Random(6);
    for (int round = 0; round < 2_000; round++) {
      StringBuilder script = new StringBuilder();
      List<String> expected = new ArrayList<>();
      for (int i = random.nextInt(4); i >= 0; i--) {
        script.append(GAPS.get(random.nextInt(GAPS.size())));
        String sql =
            random
                .ints(random.nextInt(6), 0, WORDS.size())
                .mapToObj(WORDS::get)
                .collect(joining(" ", "SELECT ", ""));
        expected.add(script.toString().split("\n", -1).length + ":" + sql);
        script.append(sql).append(i > 0 || random.nextBoolean() ? ";" : "");
      }
      assertThat(Statements.of(script.toString()).stream().map(s -> s.line() + ":" + s.sql()))
          .containsExactlyElementsOf(expected);
    }
  }

  @Test
  void aStatementSetInEitherSpellingIsOneStatementWithItsLines() {
    assertThat(
            Statements.of(
                    "begin\nstatement set; -- all\nINSERT a;\nINSERT b;\nend;\n"
                        + "EXECUTE STATEMENT /**/ SET\nBEGIN INSERT c; INSERT d; END; SELECT 1")
                .stream()
                .map(Statement::sql))
        .containsExactly(
            "EXECUTE STATEMENT SET BEGIN \n -- all\nINSERT a;\nINSERT b;\nend",
            "EXECUTE STATEMENT /**/ SET\nBEGIN INSERT c; INSERT d; END",
            "SELECT 1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'hunter2",
        "SELECT `a",
        "/* a",
        "BEGIN STATEMENT SET; INSERT a;",
        "BEGIN STATEMENT SET"
      })
  void whatIsNeverClosedIsRefusedAtItsLine(String rest) {
    assertThatThrownBy(() -> SqlScript.of("s.sql", "SELECT 1;\n" + rest))
        .isInstanceOf(TarnException.class)
        .hasMessageStartingWith("s.sql, line 2: ")
        .hasMessageContaining("never closed")
        .hasMessageNotContaining("hunter2");
  }
}
