package dev.tarn;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.ReadOptions;
import dev.tarn.core.TarnException;
import java.util.Optional;

/** How rows are loaded. The defaults append, and make a plain Iceberg table if there is none. */
public final class LoadOptions {
  /** What a load does with the rows that the table has. */
  public enum Mode {
    APPEND,
    OVERWRITE,
    /** Replaces the rows with the input's keys, unless they are newer, and adds the others. */
    UPSERT,
    /** Removes the rows with the input's keys; its other columns are ignored. */
    DELETE
  }

  Mode mode = Mode.APPEND;
  TableOptions table = new TableOptions();
  ReadOptions reading = ReadOptions.DEFAULTS;
  Optional<String> batchId = Optional.empty();
  boolean mergeSchema;

  public LoadOptions mode(Mode value) {
    mode = value;
    return this;
  }

  /** Describes a new table. For an existing one, a layout that differs from its own is refused. */
  public LoadOptions table(TableOptions options) {
    table = options;
    return this;
  }

  public LoadOptions reading(ReadOptions options) {
    reading = options;
    return this;
  }

  /** Names the load, so that repeating it changes nothing. */
  public LoadOptions batchId(String id) {
    if (id.isBlank() || id.length() > 256) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "a batch id must have from 1 to 256 characters, not all of them spaces.");
    }
    batchId = Optional.of(id);
    return this;
  }

  /** Adds the input's new columns to the table, and widens types where the format allows. */
  public LoadOptions mergeSchema() {
    mergeSchema = true;
    return this;
  }
}
