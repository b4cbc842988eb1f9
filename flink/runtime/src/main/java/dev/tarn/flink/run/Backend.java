package dev.tarn.flink.run;

import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** A cluster that takes jobs. */
interface Backend extends AutoCloseable {
  /** The settings that the user's own are laid over. */
  Map<String, String> defaults();

  int slots();

  /** Whether jobs go on after this is closed. */
  boolean outlivesClient();

  JobClient submit(StreamGraph job, Configuration settings, ClassLoader loader) throws Exception;

  @Override
  void close();
}
