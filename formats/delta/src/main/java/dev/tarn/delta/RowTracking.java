package dev.tarn.delta;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.format.Lineage;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import io.delta.kernel.internal.actions.AddFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Row ids: the fresh ones that every file gets, and the columns that keep the stable ones. */
final class RowTracking {
  static final String DOMAIN = "delta.rowTracking";
  static final String PRESERVED = "delta.rowTracking.preserved";

  /** The highest id of a table that has given none. */
  static final long NO_ID = -1;

  private static final String HIGHEST_ID = "rowIdHighWaterMark";

  private RowTracking() {}

  /** Files get ids as soon as the protocol has the feature, before it is turned on. */
  static boolean assignsIds(TableState state) {
    return state.hasFeature("rowTracking");
  }

  static boolean isOn(TableState state) {
    return assignsIds(state) && Settings.isOn(state.properties(), "delta.enableRowTracking");
  }

  /** Empty also when the table fails to name the columns. */
  static Optional<Lineage> lineage(TableState state) {
    String id = state.properties().get("delta.rowTracking.materializedRowIdColumnName");
    String version =
        state.properties().get("delta.rowTracking.materializedRowCommitVersionColumnName");
    return isOn(state) && id != null && version != null
        ? Optional.of(
            new Lineage(
                Field.of(id, DataType.Primitive.BIGINT),
                Field.of(version, DataType.Primitive.BIGINT)))
        : Optional.empty();
  }

  /** Reads the configuration of the domain. */
  static long highestId(String configuration) {
    return Json.parse(configuration).required(HIGHEST_ID).asLong();
  }

  /** The actions with ids for the added files that have none, then the new highest id. */
  static List<Action> withIds(List<Action> actions, long highestBefore, long version) {
    List<Action> numbered = new ArrayList<>();
    long highest = highestBefore;
    for (Action action : actions) {
      if (action.kind() == Action.Kind.ADD && new AddFile(action.row()).getBaseRowId().isEmpty()) {
        numbered.add(
            action.with(Map.of("baseRowId", highest + 1, "defaultRowCommitVersion", version)));
        highest += rows(action);
      } else {
        numbered.add(action);
      }
    }
    if (highest > highestBefore) {
      numbered.add(Action.domain(DOMAIN, Json.text(Json.object().put(HIGHEST_ID, highest))));
    }
    return numbered;
  }

  private static long rows(Action add) {
    return StatsReader.rows(new AddFile(add.row()).getStatsJson())
        .orElseThrow(
            () ->
                new TarnException(
                    ErrorCode.UNSUPPORTED,
                    "the log has no row count for "
                        + add.text("path")
                        + ", so its rows cannot get ids. Use the engine that wrote the table."));
  }
}
