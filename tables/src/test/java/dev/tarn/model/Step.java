package dev.tarn.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tarn.LoadOptions;
import dev.tarn.OptimizeOptions;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.Input;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * One command on a table of {@code id, p, v}, and its effect on the model: a map from id to v.
 *
 * @param value what the rows get as v; no two steps share it
 */
record Step(Step.Kind kind, List<Integer> ids, int value) {
  enum Kind {
    APPEND,
    UPSERT,
    DELETE,
    OPTIMIZE,
    VACUUM
  }

  /** Appends take new ids, as nothing would replace a row that has theirs. */
  static Step of(Kind kind, int value, Random random) {
    List<Integer> ids =
        switch (kind) {
          case APPEND -> List.of(10 * value, 10 * value + 1);
          case UPSERT, DELETE -> random.ints(0, 8).distinct().limit(3).boxed().toList();
          case OPTIMIZE, VACUUM -> List.of();
        };
    return new Step(kind, ids, value);
  }

  boolean loads() {
    return !ids.isEmpty();
  }

  void run(Tarn tarn, String table, TableOptions options) {
    switch (kind) {
      case OPTIMIZE -> tarn.table(table).optimize(new OptimizeOptions().rewriteAll());
      case VACUUM -> tarn.table(table).vacuum(Duration.ZERO);
      default -> {
        String csv =
            ids.stream()
                .map(id -> id + "," + id % 2 + "," + value + "\n")
                .collect(joining("", "id,p,v\n", ""));
        tarn.load(
            table,
            List.of(Input.stream("rows.csv", new ByteArrayInputStream(csv.getBytes(UTF_8)))),
            new LoadOptions()
                .table(options)
                .mode(LoadOptions.Mode.valueOf(kind.name()))
                .batchId("batch-" + value));
      }
    }
  }

  Map<Integer, Integer> applyTo(Map<Integer, Integer> before) {
    Map<Integer, Integer> after = new TreeMap<>(before);
    ids.forEach(id -> after.compute(id, (key, old) -> kind == Kind.DELETE ? null : value));
    return after;
  }
}
