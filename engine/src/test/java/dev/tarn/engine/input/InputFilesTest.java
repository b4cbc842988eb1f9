package dev.tarn.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.Input;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputFilesTest extends InputFixture {
  private List<String> load(String path) {
    return show(stage(NEW_TABLE, folder.resolve(path)));
  }

  @Test
  void foldersAndGlobsGiveTheirFilesInOrder() {
    write("b.csv", "n,t\n2,x\n");
    write("a.csv", "T,N\nx,1\n");
    write("sub/c.csv", "n,t\n3.5,x\n");
    write(".hidden.csv", "junk");
    write("_SUCCESS", "");
    assertThat(load("")).containsExactly("T string, N double", "x|1.0", "x|2.0", "x|3.5");
    assertThat(load("*.csv")).hasSize(3);
    assertThat(load("**/*.csv")).hasSize(4);
    assertThat(load("**/*")).hasSize(4);
    assertThat(NOTICES).isEmpty();
  }

  @Test
  void anExistingPathIsNeverAPattern() {
    parquet("a[1].parquet", "SELECT 1 AS n");
    parquet("a1.parquet", "SELECT 2 AS n");
    assertThat(load("a[1].parquet")).containsExactly("n int", "1");
  }

  @Test
  void keyValueFoldersGiveTheColumnsThatFilesLack() {
    parquet("day=2024-01-02/city=a%2Fb+[c]/n=9/p.parquet", "SELECT 1 AS n");
    parquet("day=2024-01-03/city=__HIVE_DEFAULT_PARTITION__/n=9/p.parquet", "SELECT 2 AS n");
    write("day=2024-01-04/city=x/n=9/p.csv", "n\n3\n");
    write("day=2024-01-05/city=y/n=9/p.jsonl", "{\"n\":4}");
    assertThat(load(""))
        .containsExactly(
            "n bigint, day date, city string",
            "1|2024-01-02|a/b+[c]",
            "2|2024-01-03|-",
            "3|2024-01-04|x",
            "4|2024-01-05|y");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"_delta_log/0.json", ".hoodie/hoodie.properties", "metadata/v1.metadata.json"})
  void tablesAreNotFoldersOfFiles(String marker) {
    write("t/" + marker, "{}");
    parquet("t/data/p.parquet", "SELECT 1 AS n");
    assertInvalid(() -> load(""), "is a table");
    assertInvalid(() -> load("t/*/*.parquet"), "is a table");
  }

  @Test
  void aStreamTellsItsFormatByContent() throws IOException {
    for (byte[] content :
        List.of(
            "n\n1\n".getBytes(UTF_8),
            gzip("{\"n\":1}".getBytes(UTF_8)),
            Files.readAllBytes(parquet("p", "SELECT 1::BIGINT AS n")))) {
      assertThat(
              show(
                  Inputs.stage(
                      database,
                      List.of(Input.stream("stdin", new ByteArrayInputStream(content))),
                      options,
                      NEW_TABLE)))
          .containsExactly("n bigint", "1");
    }
  }

  @Test
  void absentEmptyAndCutInputIsRefused() throws IOException {
    assertInvalid(() -> load("nothing.csv"), "no such file");
    assertInvalid(() -> load("*.csv"), "no file matches");
    assertInvalid(() -> load("[a"), "pattern");
    assertInvalid(() -> load(""), "no data files");
    assertInvalid(() -> csv(NEW_TABLE, ""), "empty");
    assertInvalid(() -> csv(NEW_TABLE, "PK\3\4"), "spreadsheet");
    byte[] packed =
        gzip(
            IntStream.range(0, 20_000)
                .mapToObj(i -> i + ",x")
                .collect(joining("\n", "a,b\n", ""))
                .getBytes(UTF_8));
    for (int length : List.of(20, packed.length / 2, packed.length - 1)) {
      assertInvalid(
          () -> stage(NEW_TABLE, write("cut.gz", Arrays.copyOf(packed, length))),
          "cut.gz",
          "truncated");
    }
  }

  @Test
  void aFileThatSeveralInputsMatchIsLoadedOnce() {
    Path file = write("a.csv", "n\n1\n");
    assertThat(show(stage(NEW_TABLE, folder, file, folder.resolve("./*.csv"))))
        .containsExactly("n bigint", "1");
    assertThat(NOTICES).singleElement().asString().contains("loaded once", "a.csv");
  }
}
