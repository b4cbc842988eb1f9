package dev.tarn.flink.run;

import static org.apache.flink.configuration.RestartStrategyOptions.RESTART_STRATEGY_FAILURE_RATE_FAILURE_RATE_INTERVAL;
import static org.apache.flink.configuration.RestartStrategyOptions.RESTART_STRATEGY_FAILURE_RATE_MAX_FAILURES_PER_INTERVAL;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.ClientUtils;
import org.apache.flink.client.deployment.executors.PipelineExecutorUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.jobmanager.scheduler.SlotSharingGroup;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient.JobFinalizationBehavior;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** One mini cluster for all the jobs of a session, as starting it costs more than a small job. */
final class EmbeddedBackend implements Backend {
  private static final String LOOPBACK = "127.0.0.1";
  private static final int MANAGED_MB_PER_SLOT = 256;
  private static final int NETWORK_MB_PER_SLOT = 32;
  private static final int RESTARTS = 3;

  /** Settings of one job, which must not become the defaults of the next. */
  private static final Pattern JOB_SETTING =
      Pattern.compile("(execution|pipeline|table|state|restart-strategy|parallelism)\\b.*");

  private final int slots;
  private final Map<JobID, Integer> slotsTaken = new HashMap<>();
  private @Nullable MiniCluster cluster;
  private @Nullable Path folder;
  private int taskManagers = 1;

  EmbeddedBackend(int slots) {
    this.slots = slots;
  }

  @Override
  public Map<String, String> defaults() {
    Map<String, String> settings = new HashMap<>();
    for (String key :
        List.of(
            "jobmanager.bind-host",
            "jobmanager.rpc.address",
            "taskmanager.bind-host",
            "taskmanager.host",
            "rest.bind-address",
            "rest.address")) {
      settings.put(key, LOOPBACK);
    }
    String network = (2 + slots) * NETWORK_MB_PER_SLOT + "mb";
    settings.put("rest.bind-port", "0");
    // Other users of this machine can reach the port, and must not run code through it.
    settings.put("web.submit.enable", "false");
    settings.put("web.cancel.enable", "false");
    settings.put("parallelism.default", Integer.toString(slots));
    settings.put("taskmanager.memory.managed.size", slots * MANAGED_MB_PER_SLOT + "mb");
    settings.put("taskmanager.memory.network.min", network);
    settings.put("taskmanager.memory.network.max", network);
    settings.put("taskmanager.network.sort-shuffle.min-buffers", "64");
    // Heartbeats carry the counts of rows; none is ever lost within one process.
    settings.put("heartbeat.interval", "2s");
    settings.put("heartbeat.timeout", "1d");
    settings.put("pekko.ask.timeout", "5min");
    return settings;
  }

  @Override
  public int slots() {
    return slots;
  }

  @Override
  public boolean outlivesClient() {
    return false;
  }

  @Override
  public synchronized JobClient submit(StreamGraph job, Configuration settings, ClassLoader loader)
      throws Exception {
    JobGraph graph = PipelineExecutorUtils.getJobGraph(job, settings, loader);
    if (graph.isCheckpointingEnabled()
        && !settings.contains(RestartStrategyOptions.RESTART_STRATEGY)) {
      // By Flink's default, one bad row would restart the job for ever.
      Configuration own = graph.getJobConfiguration();
      own.set(RestartStrategyOptions.RESTART_STRATEGY, "failure-rate");
      own.set(RESTART_STRATEGY_FAILURE_RATE_FAILURE_RATE_INTERVAL, Duration.ofMinutes(10));
      own.set(RESTART_STRATEGY_FAILURE_RATE_MAX_FAILURES_PER_INTERVAL, RESTARTS);
    }
    MiniCluster running = start(settings);
    makeRoom(running, graph);
    JobID id = running.submitJob(graph).get().getJobID();
    ClientUtils.waitUntilJobInitializationFinished(
        () -> running.getJobStatus(id).get(), () -> running.requestJobResult(id).get(), loader);
    slotsTaken.put(id, slotsNeeded(graph));
    return new MiniClusterJobClient(id, running, loader, JobFinalizationBehavior.NOTHING);
  }

  private MiniCluster start(Configuration settings) throws Exception {
    if (cluster == null) {
      Map<String, String> own = new HashMap<>(settings.toMap());
      own.keySet().removeIf(JOB_SETTING.asMatchPredicate());
      folder = Files.createTempDirectory("tarn-flink-job-");
      // Without a folder, Flink refuses to checkpoint more than 5 MB.
      own.put("execution.checkpointing.dir", folder.resolve("checkpoints").toUri().toString());
      own.putIfAbsent("io.tmp.dirs", folder.toString());
      own.putIfAbsent("web.tmpdir", folder.toString());
      cluster =
          new MiniCluster(
              new MiniClusterConfiguration.Builder()
                  .setConfiguration(Configuration.fromMap(own))
                  .setNumTaskManagers(taskManagers)
                  .setNumSlotsPerTaskManager(slots)
                  .build()) {
            /** Otherwise no row could reach a task manager that is added later. */
            @Override
            protected boolean useLocalCommunication() {
              return false;
            }
          };
      cluster.start();
    }
    return cluster;
  }

  /** Adds task managers, so that no job waits for the slots of one that never ends. */
  private void makeRoom(MiniCluster running, JobGraph graph) throws Exception {
    int wanted = slotsNeeded(graph);
    for (JobID other : List.copyOf(slotsTaken.keySet())) {
      if (running.getJobStatus(other).get().isGloballyTerminalState()) {
        slotsTaken.remove(other);
      }
      wanted += slotsTaken.getOrDefault(other, 0);
    }
    for (; taskManagers * slots < wanted; taskManagers++) {
      running.startTaskManager();
    }
  }

  private static int slotsNeeded(JobGraph graph) {
    if (graph.getJobType() == JobType.BATCH) {
      return 1;
    }
    Map<SlotSharingGroup, Integer> groups = new HashMap<>();
    for (JobVertex vertex : graph.getVertices()) {
      groups.merge(vertex.getSlotSharingGroup(), Math.max(1, vertex.getParallelism()), Math::max);
    }
    return groups.values().stream().mapToInt(Integer::intValue).sum();
  }

  @Override
  public synchronized void close() {
    if (cluster != null) {
      // What the jobs committed stands, whether or not the cluster stops cleanly.
      cluster.closeAsync().exceptionally(failure -> null).join();
      cluster = null;
    }
    if (folder != null) {
      FileUtils.deleteDirectoryQuietly(folder.toFile());
    }
  }

  @Override
  public String toString() {
    return "the embedded cluster";
  }
}
