package dev.tarn.cli;

import dev.tarn.Tarn;
import dev.tarn.flink.run.FlinkCluster;
import dev.tarn.flink.spread.FlinkWorkers;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of the commands whose files Flink can write. */
final class WorkerFlags {
  enum Engine {
    EMBEDDED,
    FLINK
  }

  @Option(
      names = "--engine",
      paramLabel = "NAME",
      description = "What writes the files: embedded (the default) or flink.")
  @Nullable Engine engine;

  @Option(
      names = "--flink",
      paramLabel = "HOST:PORT",
      description =
          "The REST endpoint of a Flink 1.20 session cluster for --engine flink. Default: a cluster in this process.")
  @Nullable String address;

  /** Does work with a Tarn that has the limits and the workers that were asked for. */
  <T> T run(Tarn tarn, EngineFlags limits, Function<Tarn, T> work) {
    Tarn limited = limits.applyTo(tarn);
    if (address != null && engine == Engine.EMBEDDED) {
      throw TableCommand.usage("--flink contradicts --engine embedded. Leave one of them out.");
    }
    return address == null && engine != Engine.FLINK
        ? work.apply(limited)
        : OnFlink.run(limited, address, limits.threads, work);
  }

  /** A class of its own, as Flink is on the class path only when it is asked for. */
  private static final class OnFlink {
    static <T> T run(
        Tarn tarn, @Nullable String address, @Nullable Integer threads, Function<Tarn, T> work) {
      FlinkCluster cluster = address == null ? FlinkCluster.embedded() : FlinkCluster.at(address);
      Exit.tidily();
      try (FlinkWorkers workers =
          FlinkWorkers.on(
              threads != null && cluster.isEmbedded() ? cluster.withSlots(threads) : cluster)) {
        return work.apply(tarn.withWorkers(workers));
      }
    }
  }
}
