package dev.tarn.architect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.Format;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DesignerTest {
  private static final Path RIDES = Design.root().resolve("examples/rides.csv");
  private static final String UPSERT = "changelog=upsert key=ride_id ordering=started_at ";

  @TempDir Path folder;

  /** Those of a plain append, and then these. */
  static Answers answers(String more) {
    Map<String, String> given = new HashMap<>();
    Stream.of(
            ("changelog=insert_only replays=cannot_occur writers=single checkpoint_interval=60s key=none "
                    + more)
                .split(" "))
        .forEach(pair -> given.put(pair.split("=")[0], pair.split("=")[1]));
    return question -> Optional.ofNullable(given.get(question.id()));
  }

  private Designer designer() {
    return new Designer(Design.tarn(folder));
  }

  @Test
  void whatIsNotAnsweredIsLeftForTheCheck() {
    Draft draft = designer().format(Format.HUDI).fromSample(RIDES);
    assertThat(Design.codes(Design.architect(folder).check(draft.yaml())))
        .containsExactly(
            Code.WRITER_MODEL_UNRESOLVED,
            Code.MUTABILITY_REQUIRED,
            Code.REPLAY_BEHAVIOR_UNRESOLVED,
            Code.SOURCE_CONTRACT_REQUIRED,
            Code.CHECKPOINT_INTERVAL_REQUIRED);
    assertThat(draft.decisionRecord())
        .contains(
            "# Design of rides",
            "| Partitioning | none | The volume is not known",
            "- " + Question.REPLAYS.text());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ICEBERG | daily_volume=100MB filter=city | zorder_by: [city] | 120MB",
        "DELTA | daily_volume=100MB filter=city | clustered_by: [city] | 120MB",
        "ICEBERG | daily_volume=5GB | partitioned_by: [\"day(started_at)\"] | 120MB",
        "ICEBERG | daily_volume=500GB | partitioned_by: [\"hour(started_at)\"] | 120MB",
        "ICEBERG | daily_volume=5GB filter=city | partition_key: [city] | 1024MB",
        "ICEBERG | daily_volume=5GB filter=ride_id | zorder_by: [ride_id] | 1024MB",
        "DELTA | daily_volume=5GB filter=started_at | clustered_by: [started_at] | 1024MB",
        "HUDI | daily_volume=5GB | \"month(started_at)\", \"day(started_at)\" | table_type: copy_on_write",
        "HUDI | " + UPSERT + "experience=none | table_type: copy_on_write | ordering: [started_at]",
        "HUDI | "
            + UPSERT
            + "experience=some daily_volume=5GB | table_type: merge_on_read | ride_id BIGINT NOT NULL"
      })
  void recommendationsFollowTheRulesAndValidate(
      Format format, String answers, String one, String other) {
    Draft draft = designer().format(format).answers(answers(answers)).fromSample(RIDES);
    assertThat(draft.yaml()).contains(one, other);
    assertThat(Design.architect(folder).check(draft.yaml()).findings()).isEmpty();
    if (format != Format.DELTA) {
      String stock =
          designer()
              .format(format)
              .stockConnector()
              .answers(answers(answers + " ordering=ride_id"))
              .fromSample(RIDES)
              .yaml();
      assertThat(Design.architect(folder).check(stock).findings()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tarn; -partition_key; partitioned_by: [day(ordered_at)]; event_time: ordered_at; bucket_index: {field: order_id, num_buckets: 2}; table_type: merge_on_read",
        "tarn; iceberg; +`no way` STRING; sort_order: ['`no way` desc']",
        "delta; -location; table: sales.orders"
      })
  void aDraftOfATableMatchesIt(String edits) {
    Design design = Design.of(edits);
    design.check(folder).pipeline().orElseThrow().createTables();
    String table =
        (String) design.last().getOrDefault("table", folder.resolve("lake/orders").toString());
    String yaml = designer().answers(answers("")).fromTable(table).yaml();
    assertThat(Design.codes(Design.architect(folder).check(yaml)))
        .containsExactly(Code.SOURCE_CONTRACT_REQUIRED);
    assertThat(
            Design.architect(folder).check(yaml.replace(" type: #", " type: datagen #")).findings())
        .isEmpty();
  }

  @Test
  void anAnswerThatCannotBeUsedIsRefused() {
    assertThatThrownBy(() -> designer().answers(answers("filter=town")).fromSample(RIDES))
        .hasMessageContaining("filter cannot be used: there is no column town");
  }
}
