package dev.tarn.flink.frame;

import java.util.List;

/** How files, or another connector's target, are written. By default rows are appended. */
public final class WriteSpec {
  boolean overwrite;
  List<String> partitionBy = List.of();
  List<String> primaryKey = List.of();
  final Options options = new Options();

  /** Replaces the partitions that get rows, or everything if there are none. Only in batch. */
  public WriteSpec overwrite() {
    overwrite = true;
    return this;
  }

  /** Writes key=value folders, and leaves those columns out of the files. */
  public WriteSpec partitionBy(String... columns) {
    partitionBy = List.of(columns);
    return this;
  }

  /** For connectors that apply updates and deletes by a key. */
  public WriteSpec primaryKey(String... columns) {
    primaryKey = List.of(columns);
    return this;
  }

  /** One of Flink's options, such as {@code parquet.compression} or {@code sink.parallelism}. */
  public WriteSpec option(String key, String value) {
    options.set(key, value);
    return this;
  }
}
