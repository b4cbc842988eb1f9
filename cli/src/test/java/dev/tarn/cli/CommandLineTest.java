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
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
  @TempDir Path folder;

  private record Ran(int status, String out, String err) {
    JsonNode json() throws IOException {
      assertThat(status).as(err).isZero();
      return new ObjectMapper().readTree(out);
    }
  }

  private Ran tarn(String stdin, String command, String... rest) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Stream<String> first =
        command.equals("asof") ? Stream.of(command, "-", table()) : Stream.of(command, table());
    int status =
        Main.run(
            new Terminal(new ByteArrayInputStream(stdin.getBytes(UTF_8)), out, err, false),
            Stream.concat(first, Stream.of(rest)).toArray(String[]::new));
    return new Ran(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  private String table() {
    return folder.resolve("t").toString();
  }

  @Test
  void runReportsEachSinkAndQueryOfAScript() throws IOException {
    Path script = Path.of(table());
    Files.writeString(
        script,
        "CREATE TABLE void (id INT) WITH ('connector' = 'blackhole'); INSERT INTO void VALUES (1), (2); SHOW TABLES;");
    Ran ran = tarn("", "run", "--json", "--threads", "1");
    assertThat(ran.json().at("/sinks/0").toString())
        .contains("\"name\":\"void\",\"state\":\"finished\",\"rows\":2,");
    assertThat(ran.json().at("/queries/0/rows/0/table name").asText()).isEqualTo("void");
    assertThat(ran.err()).contains("writes void");

    Files.writeString(script, "\nSELEKT 1;");
    assertThat(tarn("", "run").status()).isEqualTo(2);
  }

  @Test
  void aFlagSetsUpAnIcebergCatalog() {
    tarn("id\n7\n", "load", "-");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Main.run(
        new Terminal(new ByteArrayInputStream(new byte[0]), out, out, false),
        new String[] {
          "query",
          "own.`" + folder.getFileName() + "`.t",
          "--output=csv",
          "--iceberg-catalog",
          "own.type=hadoop",
          "--iceberg-catalog",
          "own.warehouse=" + folder.getParent()
        });

    assertThat(out.toString(UTF_8)).isEqualTo("id\n7\n");
    assertThat(tarn("", "describe", "--iceberg-catalog", "token=hush").err())
        .contains("NAME.KEY=VALUE")
        .doesNotContain("hush");
  }

  private static List<String> keys(JsonNode object) {
    return object.properties().stream().map(Map.Entry::getKey).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "delta", "hudi"})
  void everyCommandAnswersInJson(String format) throws IOException {
    JsonNode made =
        tarn(
                "",
                "create",
                "--format",
                format,
                "--columns",
                "id bigint not null, ts timestamptz, v double",
                "--key",
                "id",
                "--json")
            .json();
    assertThat(keys(made))
        .contains(
            "format",
            "location",
            "version",
            "rows",
            "files",
            "bytes",
            "columns",
            "layout",
            "properties");
    assertThat(made.path("columns").get(0))
        .hasToString("{\"name\":\"id\",\"type\":\"bigint\",\"nullable\":false}");
    JsonNode first = tarn("id,ts,v\n1,2026-01-01T00:00:00Z,NaN\n", "load", "-", "--json").json();
    assertThat(keys(first)).contains("rows", "added_files", "version");
    tarn("id,ts,v\n2,2026-01-02T00:00:00Z,2.5\n", "load", "-");
    assertThat(tarn("", "explain", "--where", "id = 2", "--json").json().path("files_read").asInt())
        .isOne();
    JsonNode altered =
        tarn(
                "",
                "alter",
                format.equals("delta") ? "--clustered-by" : "--zorder-by",
                "ID,ts",
                "--json")
            .json();
    assertThat(altered.path("layout").elements().next()).hasToString("[\"id\",\"ts\"]");
    JsonNode optimized = tarn("", "optimize", "--json").json();
    assertThat(keys(optimized))
        .contains("strategy", "rewritten_files", "added_files", "rewritten_bytes", "version");
    assertThat(tarn("", "timeline", "--latest").out())
        .isEqualTo(optimized.path("version").asText() + "\n");
    assertThat(keys(tarn("", "timeline", "--json").json().get(0)))
        .containsExactly("id", "time", "action", "state");
    assertThat(tarn("", "query", "from t order by id", "--json").json().get(0))
        .hasToString("{\"id\":1,\"ts\":\"2026-01-01T00:00:00Z\",\"v\":\"NaN\"}");
    assertThat(
            tarn(
                    "",
                    "query",
                    "select id from t",
                    "--as-of",
                    first.path("version").asText(),
                    "--output",
                    "csv")
                .out())
        .isEqualTo("id\n1\n");
    Ran joined =
        tarn(
            "id,ts\n2,2026-02-01\n",
            "asof",
            "--on",
            "id",
            "--time",
            "ts",
            "--to-table",
            table() + "2",
            "--json");
    assertThat(joined.json().path("rows").asInt()).isOne();
    assertThat(joined.err()).contains("Read 1 of 1 file");
    assertThat(keys(tarn("", "restore", "--to", first.path("version").asText(), "--json").json()))
        .contains("version");
    assertThat(
            tarn("", "vacuum", "--older-than", "0s", "--yes", "--json")
                .json()
                .path("files")
                .asInt())
        .isPositive();
    assertThat(tarn("", "describe").out()).contains("1 row in 1 file", "Health:");
  }

  @Test
  void refusalsExitWithTwoAndLeaveStdoutEmpty() {
    List<Ran> refusals =
        List.of(
            tarn("", "describe"),
            tarn("a\n1\n", "load", "-", "--format", "delta", "--zorder-by", "a"),
            tarn("a\n1\n", "load", "-", "--target-file-size", "big"),
            tarn("a\n1\n", "load", "-", "--delimiter", "many"),
            tarn("a\n1\n", "load", "-", "--formta", "delta"),
            tarn("", "load", "missing.csv"),
            tarn("", "frobnicate"));
    assertThat(refusals)
        .allSatisfy(
            ran -> {
              assertThat(ran.status()).as(ran.err()).isEqualTo(2);
              assertThat(ran.out()).isEmpty();
              assertThat(ran.err()).startsWith("error ").doesNotContain("Exception", "\tat ");
            });
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void valuesCannotSteerTheTerminalAndSecretsStayHidden() {
    tarn(
        "a\n\"\u001b[31mred\nline\"\n",
        "load",
        "-",
        "--property",
        "s3.secret-access-key=hunter2",
        "--property",
        "uri=https://me:hunter2@db/x");
    assertThat(tarn("", "query").out()).contains("\\x1b[31mred\\nline");
    assertThat(tarn("", "describe", "--json").out())
        .contains("s3.secret-access-key")
        .doesNotContain("hunter2");
  }

  private static String said(String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Main.run(new Terminal(new ByteArrayInputStream(new byte[0]), out, out, false), arguments);
    return out.toString(UTF_8);
  }

  @Test
  void helpShowsWhatMustBeGivenAndGroupsTheFlags() {
    assertThat(said("help", "create"))
        .startsWith("Usage: tarn create TABLE --columns COLUMNS [OPTIONS]\n")
        .containsSubsequence("--columns=", "layout and settings:", "--key=", "General:", "--json");
    assertThat(said("help")).isEqualTo(said("--help"));
  }

  @Test
  void slipsOfUsageAreNamedInPlainWords() {
    assertThat(said("lod", "t")).contains("there is no command 'lod'. Did you mean load?");
    assertThat(said("serve", "--iceberg-catalog", "a.b=c", "--max-time", "1h"))
        .contains("Leave out --iceberg-catalog");
    assertThat(said("zap")).doesNotContain("Did you mean");
    assertThat(said("--json", "describe", "t")).contains("Name the command first");
    assertThat(said("query", "t", "select", "1")).contains("'1' is one argument too many");
    assertThat(said("describe", "t", "--token=hush")).contains("--token").doesNotContain("hush");
    assertThat(said("query", "t", "--output", "xml"))
        .contains("--output takes table, csv or json, not 'xml'.");
    assertThat(tarn("", "create", "--columns", "name varchar(20)").err()).contains("Write string");

    assertThat(tarn("{\"id\": 1}", "load", "-", "--input-format", "json").status()).isZero();
    assertThat(tarn("", "query", "select * from rides").err())
        .contains("the table is named t")
        .doesNotContain("Did you mean");
  }

  @Test
  void aDelimiterOrEncodingThatIsNoneIsRefused() {
    assertThat(tarn("a\n", "load", "-", "--delimiter", "ab").err()).contains("one character");
    assertThat(tarn("a\n", "load", "-", "--encoding", "utf 8").err()).contains("no encoding");
  }
}
