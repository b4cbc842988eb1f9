package dev.tarn.flink.sink;

import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.dag.Pipeline;
import org.apache.flink.client.deployment.executors.PipelineExecutorUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.core.execution.PipelineExecutorServiceLoader;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** One mini cluster for all the tests of a process. */
final class Cluster implements PipelineExecutorServiceLoader, PipelineExecutorFactory {
  private static final MiniCluster FLINK = start();

  private Cluster() {}

  private static MiniCluster start() {
    Configuration settings =
        Configuration.fromMap(
            Map.of(
                "rest.bind-address", "127.0.0.1",
                "rest.bind-port", "0",
                "jobmanager.bind-host", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1",
                "taskmanager.memory.managed.size", "512m",
                "taskmanager.memory.network.min", "256m",
                "taskmanager.memory.network.max", "256m"));
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(settings)
                .setNumSlotsPerTaskManager(6)
                .build());
    try {
      cluster.start();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    return cluster;
  }

  /** Takes settings as names and values in turn. */
  static StreamExecutionEnvironment environment(String... settings) {
    Configuration all = new Configuration();
    all.setString("execution.target", "shared");
    all.setString("parallelism.default", "2");
    all.setString("restart-strategy.type", "none");
    for (int i = 0; i < settings.length; i += 2) {
      all.setString(settings[i], settings[i + 1]);
    }
    return new StreamExecutionEnvironment(new Cluster(), all, Cluster.class.getClassLoader());
  }

  @Override
  public PipelineExecutorFactory getExecutorFactory(Configuration settings) {
    return this;
  }

  @Override
  public Stream<String> getExecutorNames() {
    return Stream.of(getName());
  }

  @Override
  public String getName() {
    return "shared";
  }

  @Override
  public boolean isCompatibleWith(Configuration settings) {
    return true;
  }

  @Override
  public PipelineExecutor getExecutor(Configuration unused) {
    return (Pipeline pipeline, Configuration settings, ClassLoader loader) -> {
      JobGraph job = PipelineExecutorUtils.getJobGraph(pipeline, settings, loader);
      job.setSavepointRestoreSettings(SavepointRestoreSettings.fromConfiguration(settings));
      return FLINK
          .submitJob(job)
          .thenApply(
              submitted ->
                  new MiniClusterJobClient(
                      submitted.getJobID(),
                      FLINK,
                      loader,
                      MiniClusterJobClient.JobFinalizationBehavior.NOTHING));
    };
  }
}
