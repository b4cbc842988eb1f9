package dev.tarn.engine.sql;

import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What one operation may use.
 *
 * @param scratch the folder under which rows are staged and spilled
 * @param memoryLimit the engine's memory; beyond it rows spill to the scratch folder
 * @param scratchLimit the room for copies of remote files; by default half of what the disk has
 *     free
 */
public record Resources(
    Path scratch, ByteSize memoryLimit, int threads, Optional<ByteSize> scratchLimit) {
  public static final ByteSize MIN_MEMORY = ByteSize.megabytes(64);
  private static final int MAX_THREADS = 1024;

  public Resources {
    if (memoryLimit.bytes() < MIN_MEMORY.bytes()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "a memory limit of " + memoryLimit + " is too small. Give at least " + MIN_MEMORY + ".");
    }
    if (threads < 1 || threads > MAX_THREADS) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "the number of threads must be from 1 to " + MAX_THREADS + ", not " + threads + ".");
    }
  }

  public Resources(Path scratch, ByteSize memoryLimit, int threads) {
    this(scratch, memoryLimit, threads, Optional.empty());
  }
}
