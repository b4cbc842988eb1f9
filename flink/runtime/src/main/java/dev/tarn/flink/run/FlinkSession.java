package dev.tarn.flink.run;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Listener;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.dag.Pipeline;
import org.apache.flink.client.ClientUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** An open {@link FlinkCluster}. Closing it cancels the jobs that still run through it. */
public final class FlinkSession implements AutoCloseable {
  private static final long POLL_MILLIS = 1_000;
  private static final long CANCEL_SECONDS = 30;

  private final Backend backend;
  private final Listener listener;
  private final URLClassLoader loader;
  private final Configuration settings = new Configuration();
  private final Map<JobID, JobClient> running = new ConcurrentHashMap<>();
  private boolean closed;

  FlinkSession(Backend backend, List<Path> jars, Map<String, String> own, Listener listener) {
    this.backend = backend;
    this.listener = listener;
    // The bundle is for the cluster; this process has the connector on its class path.
    List<URL> urls =
        jars.stream().filter(jar -> !Shipping.isBundle(jar)).map(FlinkSession::url).toList();
    backend.defaults().forEach(settings::setString);
    // Cleaning closures reflects into the JDK, which would need --add-opens.
    settings.setString("pipeline.closure-cleaner-level", "NONE");
    settings.setString("execution.target", "tarn");
    // Hadoop keeps the first class loader that it sees, and uses it after the session has closed.
    settings.setString("classloader.check-leaked-classloader", "false");
    if (!urls.isEmpty()) {
      settings.set(PipelineOptions.JARS, urls.stream().map(URL::toString).toList());
    }
    own.forEach(settings::setString);
    loader =
        ClientUtils.buildUserCodeClassLoader(
            urls, List.of(), FlinkSession.class.getClassLoader(), settings);
  }

  private static URL url(Path jar) {
    try {
      return jar.toAbsolutePath().toUri().toURL();
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** How many tasks the cluster can run side by side. */
  public int slots() {
    return backend.slots();
  }

  /** A new environment whose jobs go to this cluster, with more of Flink's settings. */
  public StreamExecutionEnvironment environment(Configuration more) {
    return newEnvironment(more);
  }

  JobEnvironment newEnvironment(Configuration more) {
    Configuration all = new Configuration(settings);
    all.addAll(more);
    return new JobEnvironment(this::submit, all, loader);
  }

  private synchronized CompletableFuture<JobClient> submit(
      Pipeline job, Configuration all, ClassLoader classes) throws Exception {
    if (closed) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE, "this Flink session is closed. Open another.");
    }
    JobClient client = backend.submit((StreamGraph) job, all, classes);
    running.put(client.getJobID(), client);
    return CompletableFuture.completedFuture(client);
  }

  /**
   * Runs the job of an {@link #environment} to its end. An interrupt cancels it.
   *
   * @param progress is given the job's accumulators about once a second
   */
  public JobExecutionResult run(
      StreamExecutionEnvironment environment, String name, Consumer<Map<String, Object>> progress) {
    JobClient client;
    try {
      client = environment.executeAsync(name);
    } catch (Exception e) {
      throw Failures.ofJob(e);
    }
    return await(client, progress);
  }

  JobExecutionResult await(JobClient client, Consumer<Map<String, Object>> progress) {
    CompletableFuture<JobExecutionResult> result = client.getJobExecutionResult();
    while (true) {
      Optional<JobExecutionResult> ended = poll(client, result, progress);
      if (ended.isPresent()) {
        return ended.get();
      }
    }
  }

  /** Waits a moment for a job's end. */
  Optional<JobExecutionResult> poll(
      JobClient client,
      CompletableFuture<JobExecutionResult> result,
      Consumer<Map<String, Object>> progress) {
    try {
      try {
        JobExecutionResult ended = result.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        release(client);
        return Optional.of(ended);
      } catch (TimeoutException e) {
        progress.accept(client.getAccumulators().exceptionally(failure -> Map.of()).get());
        return Optional.empty();
      }
    } catch (InterruptedException e) {
      cancel(client);
      Thread.currentThread().interrupt();
      throw Failures.cancelled(client.getJobID());
    } catch (ExecutionException e) {
      release(client);
      throw Failures.ofEnding(client.getJobID(), e);
    }
  }

  /** Cancels a job, and waits until it has stopped. */
  void cancel(JobClient client) {
    boolean interrupted = Thread.interrupted();
    try {
      JobStatus status = client.getJobStatus().get(CANCEL_SECONDS, TimeUnit.SECONDS);
      if (!status.isGloballyTerminalState()) {
        client.cancel().exceptionally(ended -> null).get(CANCEL_SECONDS, TimeUnit.SECONDS);
        client
            .getJobExecutionResult()
            .handle((result, failure) -> true)
            .get(CANCEL_SECONDS, TimeUnit.SECONDS);
      }
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      interrupted |= e instanceof InterruptedException;
      if (backend.outlivesClient()) {
        listener.notice(
            "Job " + client.getJobID() + " may still run on " + backend + ". Cancel it there.");
      }
    } finally {
      release(client);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Keeps {@link #close} from cancelling a job. */
  void release(JobClient client) {
    running.remove(client.getJobID());
  }

  Backend backend() {
    return backend;
  }

  Listener listener() {
    return listener;
  }

  ClassLoader loader() {
    return loader;
  }

  Configuration settings() {
    return new Configuration(settings);
  }

  @Override
  public synchronized void close() {
    closed = true;
    List.copyOf(running.values()).forEach(this::cancel);
    try (backend) {
      loader.close();
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.INTERNAL, "closing the jars of a Flink session", e);
    }
  }
}
