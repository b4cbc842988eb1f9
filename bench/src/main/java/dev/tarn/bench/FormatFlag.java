package dev.tarn.bench;

import dev.tarn.core.Format;
import java.util.List;
import picocli.CommandLine.Option;

/** The formats that a benchmark runs on. */
final class FormatFlag {
  @Option(
      names = "--format",
      split = ",",
      paramLabel = "NAME",
      description = "iceberg, delta, hudi.")
  List<Format> chosen = List.of(Format.values());
}
