package dev.tarn.delta;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Value;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.types.BasePrimitiveType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the statistics that a checkpoint holds only as a struct into the usual JSON. */
final class StructStats {
  private static final List<String> BOUNDS = List.of("minValues", "maxValues");

  private final List<StatsColumn> columns;

  private StructStats(TableState state) {
    // A widened column's bounds have its old type, and binary ones have no spelling.
    this.columns =
        StatsColumn.of(state.definition()).stream()
            .filter(column -> !state.hasWidenedTypes() && column.type() != Primitive.BINARY)
            .toList();
  }

  /** The actions, with the checkpoint's statistics in each added file that has none. */
  static List<Action> complete(
      DeltaLog log, LogSegment segment, TableState state, Collection<Action> actions)
      throws IOException {
    if (segment.getCheckpoints().isEmpty() || actions.stream().noneMatch(StructStats::lacksStats)) {
      return new ArrayList<>(actions);
    }
    StructStats reader = new StructStats(state);
    StructType add =
        new StructType().add("path", StringType.STRING).add("stats_parsed", reader.type());
    Map<String, String> byPath = new HashMap<>();
    log.lines(
        segment.getCheckpoints(),
        new StructType().add("add", add),
        line -> {
          if (!line.isNullAt(0) && !line.getStruct(0).isNullAt(1)) {
            byPath.put(line.getStruct(0).getString(0), reader.json(line.getStruct(0).getStruct(1)));
          }
        });
    List<Action> completed = new ArrayList<>();
    for (Action action : actions) {
      String stats = lacksStats(action) ? byPath.get(action.text("path")) : null;
      completed.add(stats == null ? action : action.with(Map.of("stats", stats)));
    }
    return completed;
  }

  private static boolean lacksStats(Action action) {
    return action.kind() == Action.Kind.ADD && action.lacks("stats");
  }

  private StructType type() {
    StructType type =
        new StructType().add("numRecords", LongType.LONG).add("tightBounds", BooleanType.BOOLEAN);
    if (columns.isEmpty()) {
      return type;
    }
    for (String section : BOUNDS) {
      type = type.add(section, nested(columns, 0, StructStats::kernelType));
    }
    return type.add("nullCount", nested(columns, 0, unused -> LongType.LONG));
  }

  private static StructType nested(
      List<StatsColumn> columns,
      int depth,
      Function<DataType, io.delta.kernel.types.DataType> leaf) {
    Map<String, List<StatsColumn>> byName = new LinkedHashMap<>();
    columns.forEach(
        column ->
            byName
                .computeIfAbsent(column.storedPath().get(depth), name -> new ArrayList<>())
                .add(column));
    StructType struct = new StructType();
    for (Map.Entry<String, List<StatsColumn>> field : byName.entrySet()) {
      StatsColumn first = field.getValue().get(0);
      struct =
          struct.add(
              field.getKey(),
              first.storedPath().size() == depth + 1
                  ? leaf.apply(first.type())
                  : nested(field.getValue(), depth + 1, leaf));
    }
    return struct;
  }

  private static io.delta.kernel.types.DataType kernelType(DataType type) {
    return type instanceof DataType.Decimal decimal
        ? new DecimalType(decimal.precision(), decimal.scale())
        : BasePrimitiveType.createPrimitive(SchemaReader.nameOf((Primitive) type));
  }

  private String json(Row stats) {
    ObjectNode json = Json.object();
    if (!stats.isNullAt(0)) {
      json.put("numRecords", stats.getLong(0));
    }
    for (StatsColumn column : columns) {
      for (String section : BOUNDS) {
        StatsWriter.bound(column.type(), find(stats, section, column, column.type()), 0)
            .ifPresent(bound -> column.put(json, section, bound));
      }
      if (find(stats, "nullCount", column, Primitive.BIGINT) instanceof Value.Int nulls) {
        column.put(json, "nullCount", JsonNodeFactory.instance.numberNode(nulls.value()));
      }
    }
    if (!stats.isNullAt(1)) {
      json.put("tightBounds", stats.getBoolean(1));
    }
    return Json.text(json);
  }

  private static @Nullable Value find(
      Row stats, String section, StatsColumn column, DataType type) {
    Row row = stats;
    int at = row.getSchema().indexOf(section);
    for (String name : column.storedPath()) {
      if (row.isNullAt(at)) {
        return null;
      }
      row = row.getStruct(at);
      at = row.getSchema().indexOf(name);
    }
    if (row.isNullAt(at)) {
      return null;
    } else if (type instanceof DataType.Decimal) {
      return new Value.Decimal(row.getDecimal(at));
    }
    return switch ((Primitive) type) {
      case TINYINT -> new Value.Int(row.getByte(at));
      case SMALLINT -> new Value.Int(row.getShort(at));
      case INT, DATE -> new Value.Int(row.getInt(at));
      case BIGINT, TIMESTAMP, TIMESTAMPTZ -> new Value.Int(row.getLong(at));
      case FLOAT -> new Value.Real(row.getFloat(at));
      case DOUBLE -> new Value.Real(row.getDouble(at));
      case STRING -> new Value.Text(row.getString(at));
      default -> null;
    };
  }
}
