package dev.tarn.cli;

import dev.tarn.Tarn;
import dev.tarn.core.ByteSize;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of every command that reads rows. */
final class EngineFlags {
  @Option(
      names = "--memory-limit",
      paramLabel = "SIZE",
      description =
          "The engine's memory, such as 2GB; more rows spill to disk. Default: half of the machine's.")
  @Nullable ByteSize memoryLimit;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "How many threads the engine uses. Default: one for each core.")
  @Nullable Integer threads;

  @Option(
      names = "--scratch-limit",
      paramLabel = "SIZE",
      description = "The disk space for copies of remote files. Default: half of what is free.")
  @Nullable ByteSize scratchLimit;

  Tarn applyTo(Tarn tarn) {
    Tarn limited = memoryLimit == null ? tarn : tarn.withMemoryLimit(memoryLimit);
    limited = scratchLimit == null ? limited : limited.withScratchLimit(scratchLimit);
    return threads == null ? limited : limited.withThreads(threads);
  }
}
