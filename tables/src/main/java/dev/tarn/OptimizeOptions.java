package dev.tarn;

import dev.tarn.core.ByteSize;
import dev.tarn.format.DataFile;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What optimize rewrites, and how. By default it brings what needs it into the table's layout. */
public final class OptimizeOptions {
  /** How rewritten rows are arranged. */
  public enum Strategy {
    /** Evens out file sizes and leaves the order of rows alone. */
    BINPACK,
    SORT,
    /** Boxes over several columns; on Delta, also liquid clustering. */
    ZORDER
  }

  Optional<Strategy> strategy = Optional.empty();
  List<String> columns = List.of();
  List<String> columnWeights = List.of();
  Predicate<DataFile> only = file -> true;

  /** Asked before each commit's files are rewritten; those that it turns down stay as they are. */
  Predicate<List<DataFile>> admits = files -> true;

  boolean rewriteAll;
  Optional<ByteSize> targetFileSize = Optional.empty();
  Optional<ByteSize> commitSize = Optional.empty();
  Optional<String> where = Optional.empty();
  boolean dryRun;

  public OptimizeOptions strategy(Strategy value) {
    strategy = Optional.of(value);
    return this;
  }

  /** Columns for this run only. Without a strategy they mean z-order; a sort takes directions. */
  public OptimizeOptions columns(String... names) {
    columns = List.of(names);
    return this;
  }

  /** Weights of the z-order's columns for this run only, as in {@code ts:4}. */
  public OptimizeOptions columnWeights(String... weights) {
    columnWeights = List.of(weights);
    return this;
  }

  /** Rewrites every file, whether or not it needs it. */
  public OptimizeOptions rewriteAll() {
    rewriteAll = true;
    return this;
  }

  public OptimizeOptions targetFileSize(ByteSize size) {
    targetFileSize = Optional.of(size);
    return this;
  }

  /** About how much one commit rewrites, and so how much an interrupted run can lose. */
  public OptimizeOptions commitSize(ByteSize size) {
    commitSize = Optional.of(size);
    return this;
  }

  /** Considers only the files that may hold a row matching an SQL condition. */
  public OptimizeOptions where(String condition) {
    where = Optional.of(condition);
    return this;
  }

  /** Plans and reports, and changes nothing. */
  public OptimizeOptions dryRun() {
    dryRun = true;
    return this;
  }
}
