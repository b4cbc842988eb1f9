package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DescribeHtmlTest {
  @TempDir Path folder;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  private int tarn(String command, String... rest) {
    out.reset();
    err.reset();
    return Main.run(
        new Terminal(new ByteArrayInputStream("id\n7\n".getBytes(UTF_8)), out, err, false),
        Stream.concat(Stream.of(command, folder + "/t"), Stream.of(rest)).toArray(String[]::new));
  }

  @BeforeEach
  void loadTwice() {
    tarn("load", "-", "--format", "delta");
    tarn("load", "-");
  }

  @Test
  void aPageIsWrittenBesideTheUsualAnswerAndReplacesAnEarlierOne() throws IOException {
    Path page = folder.resolve("page.html");

    assertThat(tarn("describe", "--json", "--html", page.toString())).isZero();
    assertThat(out.toString(UTF_8)).startsWith("{\"format\":\"delta\"");
    assertThat(page).content(UTF_8).contains("id=\"files-0\"").doesNotContain("id=\"files-1\"");

    assertThat(tarn("describe", "--html", page.toString(), "--compare", "0")).isZero();
    assertThat(page).content(UTF_8).contains("id=\"files-1\"");
  }

  @Test
  void badFlagsAreRefusedAndNothingIsWritten() throws IOException {
    Path rows = Files.writeString(folder.resolve("rows.csv"), "id\n7\n");

    assertThat(tarn("describe", "--html", rows.toString())).isEqualTo(2);
    assertThat(tarn("describe", "--html", folder + "/missing/page.html")).isEqualTo(2);
    assertThat(tarn("describe", "--html", folder + "/page.html", "--compare", "9")).isEqualTo(2);
    assertThat(tarn("describe", "--compare", "0")).isEqualTo(2);

    assertThat(rows).hasContent("id\n7\n");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("t", "rows.csv");
  }
}
