package dev.tarn.cli;

import dev.tarn.flink.run.FlinkCluster;
import dev.tarn.flink.run.FlinkSession;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of every command that runs on Flink. */
final class FlinkFlags {
  @Option(
      names = "--flink",
      paramLabel = "HOST:PORT",
      description =
          "The REST endpoint of a Flink 1.20 session cluster. Default: run in this process.")
  @Nullable String address;

  @Option(
      names = "--jar",
      paramLabel = "FILE",
      description = "A jar of connectors or functions for the job. May be repeated.")
  List<Path> jars = new ArrayList<>();

  /** From here on, Ctrl-C cancels the session's jobs. */
  FlinkSession open(Terminal terminal, @Nullable Integer threads) {
    FlinkCluster cluster = address == null ? FlinkCluster.embedded() : FlinkCluster.at(address);
    if (threads != null) {
      cluster =
          cluster.isEmbedded()
              ? cluster.withSlots(threads)
              : cluster.withSetting("parallelism.default", threads.toString());
    }
    Exit.tidily();
    return cluster.withJars(jars).open(terminal);
  }
}
