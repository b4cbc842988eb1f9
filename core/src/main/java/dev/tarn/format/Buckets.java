package dev.tarn.format;

import java.io.Serializable;
import java.util.List;

/** Where a table with a bucket index puts a row: bucket {@code hash(key) % count(partition)}. */
public interface Buckets {
  /** The function from keys to numbers, which tasks take along. */
  interface Hash extends Serializable {
    /** Never negative. Called from many threads. */
    int of(String key);
  }

  /** The pieces of the text that {@link #hash} takes. */
  List<MetaColumn.Part> key();

  Hash hash();

  /** The number of buckets in a partition, whose own bucket is ignored. */
  int count(Partition partition);
}
