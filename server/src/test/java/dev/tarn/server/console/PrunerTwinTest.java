package dev.tarn.server.console;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.MadeUpFiles;
import dev.tarn.Tarn;
import dev.tarn.schema.ColumnPath;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the page's filter reader and pruner to those of {@code tarn explain}, file by file. */
class PrunerTwinTest {
  private static final int FILES = 400;
  private static final int FILTERS = Boolean.getBoolean("tarn.long") ? 6_000 : 500;
  private static final String ASK =
      """
      const {source} = await (await import("tarn/packed.js")).packedTable();
      const listing = await source.listing(null);
      const answers = [];
      for (const filter of arguments[0]) {
        answers.push(await source.opened(listing, filter).then(
            (opened) => opened.join(""), (error) => "refused: " + error.message));
      }
      return answers;
      """;

  @TempDir static Path folder;
  private static Browser browser;
  private static MadeUpFiles files;

  @BeforeAll
  static void openThePage() throws IOException {
    browser = Browser.get();
    Tarn tarn = Tarn.open().withHome(folder).withThreads(1);
    files =
        new MadeUpFiles(
            tarn,
            RandomTable.SCHEMA,
            IntStream.range(0, FILES).mapToObj(new RandomTable(8)::file).toList());
    browser.open(Pages.of(tarn, folder, files), folder.resolve("page.html"));
  }

  @AfterAll
  static void closeTheEngine() {
    if (files != null) {
      files.close();
    }
  }

  @Test
  void thePageOpensTheSameFilesAsExplain() {
    RandomTable random = new RandomTable(9);
    List<String> filters = Stream.generate(() -> random.filter(2)).limit(FILTERS).toList();
    List<?> answers = (List<?>) browser.run(ASK, filters);

    List<String> differing = new ArrayList<>();
    int telling = 0;
    for (int i = 0; i < FILTERS; i++) {
      BitSet opened = files.opened(filters.get(i));
      String expected =
          IntStream.range(0, FILES)
              .mapToObj(file -> opened.get(file) ? "1" : "0")
              .collect(joining());
      if (!expected.equals(answers.get(i))) {
        differing.add(filters.get(i));
      }
      telling += expected.contains("0") && expected.contains("1") ? 1 : 0;
    }
    assertThat(differing).isEmpty();
    assertThat(telling).isGreaterThan(FILTERS * 3 / 4);
  }

  @Test
  void whatThePageCannotJudgeExactlyItRefuses() {
    List<String> filters =
        List.of(
            "abs(n) = 1",
            "n + 1 = 4",
            "n = 1 + 3",
            "n = '3'",
            "n = 3e0",
            "n = big",
            "n = 0x10",
            "n = 1 -- and",
            "n = 1 is null",
            "n in (select 1)",
            "d = 0.12345678901234567890",
            "born = '2021-02-30'",
            "born < timestamp '2021-01-03 12:00:00'",
            "wall = '2021-01-03 12:00:00+02'",
            "instant > now()",
            "nobody = 1",
            "constructor",
            "n = 'open",
            "(".repeat(5_000));

    assertThat((List<?>) browser.run(ASK, filters))
        .hasSameSizeAs(filters)
        .allSatisfy(answer -> assertThat((String) answer).startsWith("refused: "));
  }

  @Test
  void everyTypeCanBeAnAxis() {
    for (ColumnPath column : RandomTable.SCHEMA.leaves().keySet()) {
      browser.find("#across");
      browser.run(
          "const choice = document.getElementById('across'); choice.value = arguments[0];"
              + "choice.dispatchEvent(new Event('change'))",
          column.toString());
      browser.await(
          () ->
              browser
                  .text(".axis-title.across")
                  .replace(" (in order)", "")
                  .equals(column.toString()),
          column::toString);
      browser.find(".ticks.across span");
    }
    assertThat(browser.text(".problem")).isEmpty();
    assertThat(browser.errors()).isEmpty();
  }
}
