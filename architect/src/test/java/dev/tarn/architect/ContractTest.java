package dev.tarn.architect;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import dev.tarn.core.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.kafka.common.utils.AppInfoParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the SQL, the manifest, the JSON Schema and the docs to one another. */
class ContractTest {
  private static final Pattern OPTION = Pattern.compile("(?m)^  '(.*?)' = '");
  private static final Pattern OPTIONS = Pattern.compile("(?s)WITH \\(\n.*?\n\\);");

  /** With {@code -Dtarn.golden=write} the files are written anew. */
  @ParameterizedTest
  @EnumSource
  void theSqlIsPinned(Golden golden) throws IOException {
    if ("write".equals(System.getProperty("tarn.golden"))) {
      Files.writeString(golden.file(), golden.sql());
    }
    assertThat(golden.sql()).isEqualTo(Files.readString(golden.file()));
  }

  @Test
  void theManifestHasExactlyTheOptionsThatAreEmitted(@TempDir Path folder) {
    List<String> scripts = new ArrayList<>(Stream.of(Golden.values()).map(Golden::sql).toList());
    for (String edits :
        List.of(
            "location: a",
            "location: b; upsert",
            "location: c; upsert; table_type: merge_on_read")) {
      String untimed = edits + "; +ordered_at BIGINT NOT NULL";
      Design.of(untimed + "; tarn").check(folder).pipeline().orElseThrow().createTables();
      scripts.add(Design.of(untimed + "; existing").check(folder).sql().orElseThrow());
    }
    String changes =
        "upsert; source.key: [order_id]; source.from.format: debezium_json; source.from.timestamps: iso_8601";
    for (String stockOnly :
        List.of(
            changes + "; source.from.path: changes.jsonl",
            "kafka; " + changes,
            "kafka; source.from.timestamps: iso_8601",
            "kafka; source.from.format: csv; source.from.delimiter: '|'")) {
      scripts.add(Design.offline().check(Design.of(stockOnly).toString()).sql().orElseThrow());
    }
    Map<String, Set<String>> emitted = new HashMap<>();
    scripts.stream()
        .flatMap(sql -> OPTIONS.matcher(sql).results())
        .map(MatchResult::group)
        .forEach(
            block ->
                OPTION
                    .matcher(block)
                    .results()
                    .map(
                        option ->
                            option
                                .group(1)
                                .replaceFirst(
                                    "^(hoodie\\.write\\.lock|fields|input|key|value)\\..*", "$1.*"))
                    .forEach(emitted.computeIfAbsent(pathOf(block), path -> new TreeSet<>())::add));
    assertThat(emitted)
        .isEqualTo(
            Manifest.all().stream()
                .collect(toMap(Manifest::path, entry -> new TreeSet<>(entry.options()))));
  }

  private static String pathOf(String options) {
    return switch (options.split("'")[3]) {
      case "hudi" ->
          "stock Hudi, "
              + (options.contains("'insert'") ? "append" : "upsert")
              + (options.contains("MERGE_ON_READ") ? ", merge-on-read" : ", copy-on-write");
      case "iceberg" -> "stock Iceberg, append and upsert";
      case "tarn" ->
          options.contains("'input'") ? "source: files" : "Tarn's connector, all formats";
      case "filesystem" -> "source: files";
      case "kafka", "upsert-kafka" -> "source: Kafka";
      default -> "source: " + options.split("'")[3];
    };
  }

  @Test
  void theManifestHasTheVersionsThatAreTested() throws IOException {
    assertThat(EnvironmentInformation.getVersion()).isEqualTo(Manifest.FLINK);
    assertThat(AppInfoParser.getVersion()).isEqualTo(Manifest.KAFKA);
    assertThat(Flink.icebergJar()).isRegularFile();
    assertThat(
            String.valueOf(
                getClass()
                    .getResource("/org/apache/flink/connector/kafka/source/KafkaSource.class")))
        .contains(Flink.jarName(Manifest.KAFKA_CONNECTOR));
    assertThat(Manifest.markdown()).contains("f05c83f2b97732de7a558ff9b26959e1139c05f5");
    assumeTrue(Files.exists(HudiStandIn.OPTIONS), "needs " + HudiStandIn.OPTIONS);
    assertThat(Files.readString(HudiStandIn.OPTIONS))
        .startsWith("# Hudi " + Manifest.HUDI + " Flink SQL options");
  }

  @Test
  void theDocsShowTheManifestAndEveryField() throws IOException {
    String docs = Files.readString(Design.root().resolve("docs/architect.md"));
    assertThat(docs).contains(Manifest.markdown());
    assertThat(
            Stream.of(Source.FIELDS, Job.FIELDS, Target.FIELDS, feedFields()).flatMap(List::stream))
        .allSatisfy(field -> assertThat(docs).contains("`" + field + "`"));
  }

  private static List<String> feedFields() {
    return Stream.of(Feed.Type.values())
        .flatMap(type -> type.fields().stream())
        .distinct()
        .toList();
  }

  @Test
  void theSchemaKnowsTheReadersFieldsAndChoices() throws IOException {
    JsonNode top = new ObjectMapper().readTree(Architect.jsonSchema());
    JsonNode source = top.at("/properties/source");
    JsonNode from = source.at("/properties/from");
    JsonNode target = top.at("/properties/targets/items");
    Map.of(
            top,
            Architect.FIELDS,
            source,
            Source.FIELDS,
            from,
            feedFields(),
            top.at("/properties/runtime"),
            Job.FIELDS,
            target,
            Target.FIELDS)
        // Options are known only to be refused.
        .forEach(
            (part, fields) ->
                assertThat(part.get("properties").fieldNames())
                    .toIterable()
                    .containsExactlyInAnyOrderElementsOf(
                        fields.stream().filter(name -> !name.equals("options")).toList()));
    assertChoices(
        source,
        Map.of(
            "changelog",
            Source.Changelog.class,
            "deletes",
            Source.Deletes.class,
            "replays",
            Source.Replays.class));
    assertChoices(
        from,
        Map.of(
            "type",
            Feed.Type.class,
            "format",
            Encoding.Kind.class,
            "timestamps",
            Encoding.Timestamps.class,
            "start",
            Feed.Kafka.Start.class));
    assertChoices(
        target,
        Map.of(
            "format",
            Format.class,
            "connector",
            Target.Connector.class,
            "lifecycle",
            Target.Lifecycle.class,
            "table_type",
            Target.TableType.class,
            "writes",
            Target.Writes.class,
            "writers",
            Target.Writers.class,
            "generated_keys",
            Target.GeneratedKeys.class));
  }

  private static void assertChoices(JsonNode part, Map<String, Class<? extends Enum<?>>> choices) {
    choices.forEach(
        (field, type) ->
            assertThat(part.at("/properties/" + field + "/enum"))
                .map(JsonNode::asText)
                .containsExactlyInAnyOrderElementsOf(
                    Stream.of(type.getEnumConstants()).map(Section::word).toList()));
  }

  @Test
  void theSchemaAcceptsValidDesignsOnly() throws IOException {
    JsonSchema schema =
        JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7).getSchema(Architect.jsonSchema());
    ObjectMapper json = new ObjectMapper();
    for (Golden golden : Golden.values()) {
      assertThat(schema.validate(json.readTree(golden.design().json())))
          .as(golden.name())
          .isEmpty();
    }
    assertThat(schema.validate(json.readTree(Design.of("writer: single; format: orc").json())))
        .hasSize(2);
  }
}
