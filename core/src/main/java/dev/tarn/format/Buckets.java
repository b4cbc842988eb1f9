package dev.tarn.format;

import java.util.List;

/** Where a table with a bucket index puts a row: bucket {@code hash(key) % count(partition)}. */
public interface Buckets {
  /** The pieces of the text that {@link #hash} takes. */
  List<MetaColumn.Part> key();

  /** Never negative. Called from many threads. */
  int hash(String key);

  /** The number of buckets in a partition, whose own bucket is ignored. */
  int count(Partition partition);
}
