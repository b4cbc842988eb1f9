package dev.tarn.catalog;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.TarnException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NameTest {
  private static final List<String> PIECES =
      List.of("a", "B", ".", "`", "/", ":", " ", "\n", "é", "🙂", "default");

  private static String text(Random random) {
    return random
        .ints(1 + random.nextInt(3), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(joining());
  }

  @Test
  void bothSpellingsOfAnyNameReadBack() {
    Random random = new Random(5);
    for (int i = 0; i < 5_000; i++) {
      Name name =
          new Name(
              Stream.generate(() -> random.nextBoolean() ? "default" : text(random))
                  .limit(1 + random.nextInt(4))
                  .toList());
      assertThat(Name.parse(name.toString(), name.level())).isEqualTo(name);
      assertThat(Name.parse(name.brief(), name.level())).isEqualTo(name);
    }
  }

  @Test
  void missingPartsComeFromTheDefaultsOrFromTheSibling() {
    assertThat(Name.parse("s.t", Level.TABLE)).isEqualTo(Name.of("default", "default", "s", "t"));
    assertThat(Name.parse("c.`s.1`", Level.SCHEMA)).isEqualTo(Name.of("default", "c", "s.1"));
    assertThat(Name.of("m", "c", "s", "t").sibling("x.u")).isEqualTo(Name.of("m", "c", "x", "u"));
  }

  @Test
  void whatIsNoTablesNameIsRefused() {
    for (String text :
        List.of(
            "",
            "t",
            "s.",
            ".t",
            "s..t",
            "a.b.c.d.e",
            "s.`t",
            "s.``",
            "s.a/b",
            "s.\0",
            "s.\ud800",
            "s." + "x".repeat(1 << 20))) {
      assertThatThrownBy(() -> Name.parse(text, Level.TABLE)).isInstanceOf(TarnException.class);
    }
  }
}
