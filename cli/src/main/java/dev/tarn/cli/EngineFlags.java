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

  @Option(names = "--threads", paramLabel = "N", description = "Default: one for each core.")
  @Nullable Integer threads;

  Tarn applyTo(Tarn tarn) {
    Tarn limited = memoryLimit == null ? tarn : tarn.withMemoryLimit(memoryLimit);
    return threads == null ? limited : limited.withThreads(threads);
  }
}
