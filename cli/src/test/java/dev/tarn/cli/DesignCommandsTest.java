package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DesignCommandsTest {
  private static final String SAMPLE =
      Path.of(System.getProperty("tarn.root"), "examples", "orders.jsonl").toString();

  @TempDir Path folder;

  private record Ran(int status, String out, String err) {}

  /** With anything to type, it runs as on a terminal. */
  private static Ran tarn(String typed, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(
            new Terminal(
                new ByteArrayInputStream(typed.getBytes(UTF_8)), out, err, !typed.isEmpty()),
            arguments);
    return new Ran(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  private String path(String name) {
    return folder.resolve(name).toString();
  }

  @Test
  void aDraftWithOpenQuestionsIsNeitherValidatedNorRun() throws IOException {
    assertThat(
            tarn(
                    "",
                    "design",
                    SAMPLE,
                    "--location",
                    path("t"),
                    "--to",
                    path("d.yaml"),
                    "--answer",
                    "writers=single")
                .status)
        .isZero();

    Ran checked = tarn("", "check", path("d.yaml"), "--json");
    JsonNode verdict = new ObjectMapper().readTree(checked.out);
    assertThat(checked.status).isOne();
    assertThat(verdict.get("status").asText()).isEqualTo("REVIEW_REQUIRED");
    assertThat(verdict.get("findings").findValuesAsText("code"))
        .contains("CHECKPOINT_INTERVAL_REQUIRED")
        .doesNotContain("WRITER_MODEL_UNRESOLVED");
    assertThat(verdict.get("sql").isNull()).isTrue();

    Ran run = tarn("", "run", path("d.yaml"));
    assertThat(run.status).isOne();
    assertThat(run.out).containsPattern("d.yaml:\\d+: INCOMPLETE MUTABILITY_REQUIRED");
    assertThat(folder.resolve("t")).doesNotExist();
    assertThat(tarn("", "design", SAMPLE, "--to", path("d.yaml")).err).contains("is there already");
    assertThat(tarn("", "design", SAMPLE, "--to", path("e"), "--record", path("e")).err)
        .contains("the same file");
    assertThat(tarn("", "design", SAMPLE, "--date-order", "dmy").out).contains("date_order: dmy");
  }

  @Test
  void onATerminalItAsksUntilTheAnswersCanBeUsed() throws IOException {
    String typed =
        "sometimes\nUpsert\nmust_collapse\nsingle\n60s\norder_id\nordered_at\n\n\nsome\n";
    Ran drafted =
        tarn(
            typed,
            "design",
            SAMPLE,
            "--format",
            "hudi",
            "--connector",
            "stock",
            "--location",
            path("t"),
            "--to",
            path("d.yaml"),
            "--record",
            path("d.md"));
    assertThat(drafted.err)
        .contains("write one of insert_only, upsert", "Not answered: filter, daily_volume");
    assertThat(Files.readString(folder.resolve("d.md"))).contains("| Table type | merge_on_read |");

    Ran checked = tarn("", "check", path("d.yaml"));
    assertThat(checked.status).isZero();
    assertThat(checked.out).startsWith("SET ").contains("'MERGE_ON_READ'").endsWith(";\n");

    Ran run = tarn("", "run", path("d.yaml"));
    assertThat(run.status).isEqualTo(2);
    assertThat(run.err).contains("hudi-flink1.20-bundle-1.2.0.jar");
  }

  @Test
  void whatCannotBeReadIsRefused() throws IOException {
    Files.writeString(folder.resolve("bad.yaml"), "source: [");
    assertThat(List.of(path("bad.yaml"), path("missing.yaml"), path("")))
        .allSatisfy(
            file -> {
              Ran ran = tarn("", "check", file);
              assertThat(ran.status).isEqualTo(2);
              assertThat(ran.out).isEmpty();
              assertThat(ran.err).startsWith("error INVALID_INPUT: cannot read the design");
            });
  }

  @Test
  void theManifestAndTheSchemaAreShown() throws IOException {
    assertThat(tarn("", "check", "--manifest").out)
        .contains("f05c83f2b97732de7a558ff9b26959e1139c05f5");
    assertThat(new ObjectMapper().readTree(tarn("", "check", "--schema").out).get("title").asText())
        .isEqualTo("Tarn design");
  }
}
