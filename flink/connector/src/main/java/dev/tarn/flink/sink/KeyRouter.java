package dev.tarn.flink.sink;

import dev.tarn.flink.isolation.Portable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.functions.Partitioner;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.MathUtils;

/** Sends all rows of a key to one writer, which keeps them in order. */
final class KeyRouter extends Portable
    implements KeySelector<RowData, Integer>, Partitioner<Integer> {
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

  @Override
  public int partition(Integer hash, int writers) {
    return MathUtils.murmurHash(hash) % writers;
  }
}
