package dev.tarn.flink.sink;

import dev.tarn.flink.isolation.Portable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.runtime.partitioner.KeyGroupStreamPartitioner;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/** Sends all rows of a key to one writer, which keeps them in order. */
final class KeyRouter extends Portable implements KeySelector<RowData, Integer> {
  private static final long serialVersionUID = 1L;

  private final List<RowData.FieldGetter> key = new ArrayList<>();

  KeyRouter(RowType rows, List<String> columns) {
    for (int i = 0; i < rows.getFieldCount(); i++) {
      if (columns.stream().anyMatch(rows.getFieldNames().get(i)::equalsIgnoreCase)) {
        key.add(RowData.createFieldGetter(rows.getTypeAt(i).copy(true), i));
      }
    }
  }

  @Override
  public Integer getKey(RowData row) {
    int hash = 0;
    for (RowData.FieldGetter column : key) {
      Object value = column.getFieldOrNull(row);
      hash =
          31 * hash
              + (value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value));
    }
    return hash;
  }

  /**
   * Flink's {@code keyBy} would sort a batch job's rows, and a partitioner of one's own rules out
   * unaligned checkpoints.
   */
  DataStream<RowData> route(DataStream<RowData> rows) {
    return new DataStream<>(
        rows.getExecutionEnvironment(),
        new PartitionTransformation<>(
            rows.getTransformation(),
            new KeyGroupStreamPartitioner<>(
                this, KeyGroupRangeAssignment.DEFAULT_LOWER_BOUND_MAX_PARALLELISM)));
  }
}
