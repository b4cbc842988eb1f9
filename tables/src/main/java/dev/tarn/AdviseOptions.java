package dev.tarn;

import dev.tarn.core.ByteSize;
import dev.tarn.core.Format;
import dev.tarn.core.ReadOptions;
import java.util.Optional;

/** What {@link Tarn#advise} may assume. */
public final class AdviseOptions {
  Optional<Format> format = Optional.empty();
  Optional<ByteSize> targetFileSize = Optional.empty();
  Optional<String> tableName = Optional.empty();
  ReadOptions reading = ReadOptions.DEFAULTS;

  /** The format of the table that an input file is to become. The default is Iceberg. */
  public AdviseOptions format(Format value) {
    format = Optional.of(value);
    return this;
  }

  /** Plans for this size instead of the table's own, and stores it with the layout. */
  public AdviseOptions targetFileSize(ByteSize size) {
    targetFileSize = Optional.of(size);
    return this;
  }

  /** What the queries call the table, if that is neither {@code t} nor its own name. */
  public AdviseOptions tableName(String name) {
    tableName = Optional.of(name);
    return this;
  }

  /** How to read an input file. */
  public AdviseOptions reading(ReadOptions options) {
    reading = options;
    return this;
  }
}
