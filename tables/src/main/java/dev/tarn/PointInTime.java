package dev.tarn;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Input;
import dev.tarn.core.TarnException;
import dev.tarn.engine.input.Inputs;
import dev.tarn.engine.input.Target;
import dev.tarn.engine.query.AsOfJoin;
import dev.tarn.engine.query.AsOfJoin.Pair;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.read.TableScans;
import dev.tarn.engine.sql.Database;
import dev.tarn.format.Snapshot;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads the labels of a point-in-time join, and pairs their columns with the table's. */
final class PointInTime {
  private PointInTime() {}

  static Rows join(
      Tarn tarn, Database database, Handle table, List<Input> inputs, AsOfOptions options) {
    Snapshot snapshot = table.readable(table.store().current());
    Source labels = labels(tarn, database, inputs, options);
    if (options.key.isEmpty()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE, "a point-in-time join needs a key. Give --on.");
    }
    Function<String, Field> label =
        name ->
            labels
                .schema()
                .find(name)
                .orElseThrow(() -> missing("in the labels, " + labels.schema().missing(name)));
    Schema schema = snapshot.definition().schema();
    Function<String, Field> feature =
        name ->
            schema
                .find(name)
                .or(() -> schema.find(table.adapter().storableName(name)))
                .orElseThrow(
                    () ->
                        missing(
                            "in the table, "
                                + schema.missing(name)
                                + (options.key.contains(name)
                                    ? ""
                                    : ". Name its time column with --feature-time.")));
    List<Pair> keys =
        options.key.stream()
            .map(name -> new Pair(label.apply(name), feature.apply(name)))
            .distinct()
            .toList();
    Pair time =
        new Pair(
            label.apply(options.time),
            feature.apply(
                options.featureTime.or(snapshot.definition()::eventTime).orElse(options.time)));
    AsOfJoin join = AsOfJoin.plan(database, snapshot, labels, keys, time, options.lookback);
    return new Rows(database, join.sql(), Explanation.of(snapshot.files(), join.read()));
  }

  private static Source labels(
      Tarn tarn, Database database, List<Input> inputs, AsOfOptions options) {
    Optional<Handle> table =
        inputs.size() == 1 && inputs.get(0) instanceof Input.FromPath path
            ? new Places(tarn).asInput(path.pathOrGlob())
            : Optional.empty();
    if (table.isPresent()) {
      Snapshot snapshot = table.get().readable(table.get().store().current());
      return new TableScans(database, snapshot)
          .read(snapshot.files())
          .narrowedTo(snapshot.definition().schema());
    }
    Target anything =
        new Target(
            Optional.empty(),
            Target.Fit.EXACT,
            name -> name,
            type -> type,
            (from, to) -> false,
            List.of());
    return Source.of(database, Inputs.stage(database, inputs, options.reading, anything));
  }

  private static TarnException missing(String message) {
    return new TarnException(ErrorCode.INVALID_USAGE, message);
  }
}
