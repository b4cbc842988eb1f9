package dev.tarn.architect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.schema.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes valid designs at random: all that still validate must plan, and some are run. */
class MutationTest {
  private static final boolean LONG = Boolean.getBoolean("tarn.long");
  private static final int ROWS = 30;

  private static final List<String> SEEDS =
      List.of(
          "",
          "upsert",
          "upsert; table_type: merge_on_read",
          "iceberg",
          "iceberg; upsert; -partition_key",
          "tarn",
          "tarn; upsert",
          "delta",
          "delta; upsert",
          "tarn; iceberg",
          "tarn; iceberg; upsert");

  private static final List<String> MUTATIONS =
      """
      upsert
      tarn
      iceberg
      delta
      another
      another; iceberg; connector: stock
      another; delta
      kafka; source.deletes: none
      kafka; source.from.format: debezium_json; source.key: [order_id]
      kafka; source.deletes: key_only; source.key: [order_id]
      source.from: {type: datagen, rows: 10}
      source.changelog: upsert
      source.replays: must_collapse
      source.replays: duplicates_acceptable
      runtime.checkpoint_interval: 0s
      runtime.checkpoint_interval: 200ms
      runtime.parallelism: 1
      connector: stock
      writes: upsert
      writers: multiple
      table_type: merge_on_read
      name: select
      name: a`b c
      location: "lake/it's é"
      -key
      -key; generated_keys: accepted
      key: [ORDER_ID, region]
      key: [amount]
      key: [order_id, ordered_at]
      -ordering
      ordering: [amount]
      +version BIGINT NOT NULL; ordering: [version]
      -partition_key
      partition_key: [ordered_at]
      +dt DATE NOT NULL; partition_key: [dt]
      +flag BOOLEAN; partition_key: [flag, region]
      -partition_key; partitioned_by: [day(ordered_at)]
      -partition_key; partitioned_by: ['bucket(2, order_id)']
      -partition_key; partitioned_by: [identity(region)]
      -partition_key; clustered_by: [amount]
      zorder_by: [amount, order_id]
      sort_order: [amount desc]
      bucket_index: {field: order_id, num_buckets: 2}
      target_file_size: 8MB
      options: {write.operation: upsert}
      +region STRING
      +tiny TINYINT; +small SMALLINT; +whole INTEGER
      +real FLOAT; +wide DOUBLE; +value DECIMAL(38,2)
      +code CHAR(3); +label VARCHAR(20)
      +blob BYTES; +some VARBINARY(8)
      +three BINARY(3)
      +clock TIME(0)
      +second TIMESTAMP(0); +micro TIMESTAMP(6); +instant TIMESTAMP_LTZ(6)
      +nano TIMESTAMP(9)
      +tags ARRAY<STRING>
      +größe INT; +user-id STRING
      +_hoodie_file_name STRING
      columns: [region STRING NOT NULL, ordered_at TIMESTAMP(3) NOT NULL, ORDER_ID BIGINT NOT NULL]
      """
          .lines()
          .toList();

  @Test
  void whatValidatesPlansAndASampleDeliversTheSourcesRows(@TempDir Path root) throws IOException {
    Random random = new Random(Long.getLong("tarn.seed", 7));
    int rounds = LONG ? 400 : 130;
    int planned = 0;
    int run = 0;
    for (int round = 0; round < rounds; round++) {
      String edits =
          SEEDS.get(round % SEEDS.size())
              + random
                  .ints(1 + random.nextInt(4), 0, MUTATIONS.size())
                  .mapToObj(MUTATIONS::get)
                  .collect(joining("; ", "; ", ""));
      Path folder = root.resolve("d" + round);
      Design design = Design.of(edits);
      Verdict verdict = design.check(folder);
      if (verdict.sql().isEmpty()) {
        continue;
      }
      String sql = verdict.sql().get();
      planned++;
      if (verdict.pipeline().orElseThrow().sql().matches("(?s).*'(filesystem|input)'.*")
          && !sql.contains("'connector' = 'hudi'")
          && run * (LONG ? 4 : 7) < planned) {
        run++;
        assertThatCode(() -> deliver(design, verdict, folder)).as(edits).doesNotThrowAnyException();
      } else {
        // Tarn's reader lists its files when the job is planned.
        Files.writeString(
            Files.createDirectories(folder.resolve("incoming")).resolve("a.json"), "{}");
        assertThatCode(() -> Flink.plan(sql)).as(edits).doesNotThrowAnyException();
      }
    }
    assertThat(planned).isBetween(rounds / 5, rounds * 4 / 5);
    assertThat(run).isGreaterThanOrEqualTo(4);
  }

  @Test
  void everyVerifiedTypeArrivesWhole(@TempDir Path folder) throws IOException {
    Design design =
        Design.of(
            "tarn; +flag BOOLEAN; +tiny TINYINT; +small SMALLINT; +whole INT; +real FLOAT; +wide DOUBLE; +value DECIMAL(38,2); "
                + "+code CHAR(3); +label VARCHAR(20); +blob BYTES; +three BINARY(3); +some VARBINARY(8); +dt DATE; "
                + "+second TIMESTAMP(0); +micro TIMESTAMP(6); +instant TIMESTAMP_LTZ(6); "
                + "another; delta; another; iceberg; +clock TIME(0); another; connector: stock");
    deliver(design, design.check(folder), folder);
  }

  private static void deliver(Design design, Verdict verdict, Path folder) throws IOException {
    boolean repeats =
        design.targets().stream().allMatch(target -> target.get("writes").equals("upsert"));
    List<Map<String, String>> stored = new ArrayList<>();
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < ROWS; i++) {
      Map<String, String> row = new HashMap<>();
      Map<String, String> json = new HashMap<>();
      for (String column : Design.texts(design.source(), "columns")) {
        String name = column.split(" ")[0];
        String type = column.split(" ")[1];
        int number =
            name.equals("order_id") && repeats ? i % 20 : name.matches("region|dt") ? i % 3 : i;
        if (column.endsWith("NOT NULL") || i % 7 != 0) {
          row.put(name, value(type, number));
          json.put(
              name,
              type.matches("BYTES|.*BINARY.*")
                  ? Base64.getEncoder().encodeToString(row.get(name).getBytes(UTF_8))
                  : row.get(name).replace("+00", "Z"));
        }
      }
      stored.add(row);
      lines.add(new ObjectMapper().writeValueAsString(json));
    }
    Collections.shuffle(lines, new Random(1));
    Files.createDirectories(folder.resolve("incoming"));
    Files.write(folder.resolve("incoming/a.json"), lines.subList(0, ROWS / 2));
    Files.write(folder.resolve("incoming/b.json"), lines.subList(ROWS / 2, ROWS));

    Flink.run(verdict);

    for (Map<String, Object> target : design.targets()) {
      List<String> columns =
          Design.texts(target, "columns").stream()
              .map(column -> Names.fold(column.split(" ")[0]))
              .toList();
      List<String> key =
          target.get("writes").equals("upsert")
              ? Keys.folded(Design.texts(target, "key"))
              : columns;
      // Every ordering column grows with the row's number, so the last of a key is its newest.
      Map<String, String> expected = new HashMap<>();
      stored.forEach(row -> expected.put(text(row, key), text(row, columns)));
      assertThat(
              Flink.rows(folder, (String) target.get("location"), columns.toArray(String[]::new)))
          .containsExactlyInAnyOrderElementsOf(expected.values());
    }
  }

  private static String text(Map<String, String> row, List<String> columns) {
    return columns.stream().map(name -> row.getOrDefault(name, "null")).collect(joining("|"));
  }

  /** A value as a query spells it. */
  private static String value(String type, int number) {
    String time = "2026-03-0%d 10:%02d:00".formatted(1 + number / 15, number);
    return switch (type) {
      case "BOOLEAN" -> Boolean.toString(number % 2 == 0);
      case "TINYINT", "SMALLINT", "INT", "INTEGER", "BIGINT" -> Integer.toString(number - 5);
      case "FLOAT", "DOUBLE", "DECIMAL(10,2)", "DECIMAL(38,2)" -> number + ".25";
      case "STRING", "VARCHAR(20)" -> "it's é/" + number;
      case "CHAR(3)", "BYTES", "BINARY(3)", "VARBINARY(8)" -> "c%02d".formatted(number);
      case "DATE" -> "2026-03-%02d".formatted(1 + number);
      case "TIME(0)" -> time.substring(11);
      case "TIMESTAMP(0)" -> time;
      case "TIMESTAMP(3)" -> time + ".123";
      case "TIMESTAMP(6)" -> time + ".123456";
      case "TIMESTAMP_LTZ(6)" -> time + ".123456+00";
      default -> throw new IllegalArgumentException(type);
    };
  }
}
