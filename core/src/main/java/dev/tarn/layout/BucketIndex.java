package dev.tarn.layout;

import dev.tarn.schema.Names;
import java.io.Serializable;

/** Hudi's simple bucket index: each partition has at most one file for each bucket. */
public record BucketIndex(String field, int buckets) implements Serializable {
  /** Reads {@code field:count}, or {@code field:count:simple}. */
  public static BucketIndex parse(String text) {
    return LayoutGrammar.bucketIndex(text);
  }

  @Override
  public String toString() {
    return Names.quote(field) + ":" + buckets;
  }
}
