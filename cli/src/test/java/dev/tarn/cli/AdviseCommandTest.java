package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.Tarn;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdviseCommandTest {
  private static final List<String> FILTERS =
      IntStream.range(0, 10)
          .mapToObj(
              i -> i < 8 ? "`user id` = " + (700 + 1_200 * i) : "price = " + (i * 3_700 % 10_000))
          .toList();

  @TempDir Path folder;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  private int run(String... arguments) {
    out.reset();
    return Main.run(
        new Terminal(
            new ByteArrayInputStream(
                (String.join("\n", FILTERS) + "\ndrop table t").getBytes(UTF_8)),
            out,
            err,
            false),
        arguments);
  }

  private JsonNode json(String... arguments) throws IOException {
    assertThat(run(Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray(String[]::new)))
        .as(err.toString(UTF_8))
        .isZero();
    return new ObjectMapper().readTree(out.toByteArray());
  }

  /** Has a real shell cut the printed commands into words. */
  private void follow(String commands, String table) throws IOException {
    Process shell =
        new ProcessBuilder("bash", "-c", "tarn() { printf '%s\\t' \"$@\"; echo; }; " + commands)
            .start();
    for (String line : new String(shell.getInputStream().readAllBytes(), UTF_8).lines().toList()) {
      json(
          Stream.of(line.strip().split("\t", -1))
              .map(word -> word.equals("lake/rows") ? table : word)
              .toArray(String[]::new));
    }
  }

  private void assertPredicted(JsonNode candidate, String table) throws IOException {
    follow(candidate.path("command").asText(), table);
    double share =
        FILTERS.stream()
            .mapToDouble(filter -> Tarn.open().table(table).explain(filter).readShare())
            .average()
            .orElseThrow();

    assertThat(json("describe", table).path("layout")).isEqualTo(candidate.path("layout"));
    assertThat(candidate.path("predicted_read_share").asDouble())
        .isCloseTo(share, withinPercentage(20));
  }

  @Test
  void thePrintedCommandsGiveThePredictedLayout() throws IOException {
    Random random = new Random(8);
    String input =
        Files.writeString(
                folder.resolve("rows.csv"),
                Stream.generate(() -> random.nextInt(10_000) + "|" + random.nextInt(10_000))
                    .limit(30_000)
                    .collect(joining("\n", "user id|price\n", "\n")))
            .toString();
    JsonNode forFile =
        json(
            "advise",
            input,
            "--queries",
            "-",
            "--format",
            "delta",
            "--delimiter",
            "|",
            "--trim",
            "--target-file-size",
            "4KB");

    assertThat(forFile.path("unused_statements").asInt()).isOne();
    assertThat(forFile.at("/candidates/0/command").asText())
        .contains("--column-weights", "--delimiter='|'", "--trim");
    assertPredicted(forFile.at("/candidates/0"), folder.resolve("new").toString());
    assertThat(run("advise", input, "--queries", "-", "--apply")).isEqualTo(2);

    String table = folder.resolve("it's here").toString();
    json("load", table, input);
    assertThat(run("advise", table, "--queries", "-")).isZero();
    assertThat(out.toString(UTF_8))
        .contains("good enough", "only 1 file", "line 11: it is not a query");
    JsonNode applied =
        json("advise", table, "--queries", "-", "--target-file-size", "4KB", "--apply");
    assertThat(json("describe", table).path("layout"))
        .isEqualTo(applied.at("/candidates/0/layout"));
    assertPredicted(applied.at("/candidates/0"), table);

    String other = folder.resolve("other one").toString();
    json("load", other, input, "--partitioned-by", "bucket(2, `user id`)");
    assertPredicted(
        json("advise", other, "--queries", "-", "--target-file-size", "4KB").at("/candidates/0"),
        other);
  }

  @Test
  void maintainReportsEveryTableAndThenFailsForABrokenOne() throws IOException {
    Path lake = folder.resolve("lake");
    json("create", lake.resolve("good").toString(), "--columns", "id int");
    Files.writeString(
        Files.createDirectories(lake.resolve("bad/_delta_log"))
            .resolve("00000000000000000000.json"),
        "{");

    assertThat(run("maintain", lake.toString(), "--dry-run", "--json")).isOne();
    assertThat(new ObjectMapper().readTree(out.toByteArray()).findValuesAsText("outcome"))
        .containsExactly("failed", "healthy");
    assertThat(err.toString(UTF_8)).contains("1 of 2 tables failed");
    assertThat(run("maintain", lake.resolve("missing").toString())).isEqualTo(2);
  }
}
