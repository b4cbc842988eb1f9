package dev.tarn.format;

import dev.tarn.layout.PartitionField;
import dev.tarn.layout.Transform;
import dev.tarn.schema.Value;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The place of a file: its partition values under the fields it was written with, which need not be
 * the table's current ones, and its bucket in a table with a bucket index.
 *
 * @param bucket from 0, or {@link #NO_BUCKET}
 */
public record Partition(List<Entry> entries, int bucket) implements Serializable {
  public static final int NO_BUCKET = -1;
  public static final Partition NONE = of(List.of());

  /** One field's value, of the type that {@link Transform#resultType} names. */
  public record Entry(PartitionField field, @Nullable Value value) implements Serializable {}

  public Partition {
    entries = List.copyOf(entries);
  }

  public static Partition of(List<Entry> entries) {
    return new Partition(entries, NO_BUCKET);
  }

  public List<PartitionField> fields() {
    return entries.stream().map(Entry::field).toList();
  }
}
