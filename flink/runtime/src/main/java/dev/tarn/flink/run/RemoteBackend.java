package dev.tarn.flink.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.flink.run.FlinkCluster.Address;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.client.deployment.executors.RemoteExecutor;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;

/** A session cluster, reached through its REST endpoint. */
final class RemoteBackend implements Backend {
  private static final int TIMEOUT_MILLIS = 5_000;
  private static final int MAX_REPLY_BYTES = 1 << 20;
  private static final String VERSION = "1.20";

  private final Address address;
  private final int slots;
  private final Shipping shipping;

  RemoteBackend(Address address, List<Path> jars) {
    this.address = address;
    JsonNode overview = ask("/overview");
    String version = overview.path("flink-version").asText();
    slots = overview.path("slots-total").asInt();
    if (version.isEmpty()) {
      throw unreachable("what answers there is not a job manager", null);
    } else if (Character.isDigit(version.charAt(0)) && !version.startsWith(VERSION)) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          this + " runs Flink " + version + ". Tarn's jobs need Flink " + VERSION + ".");
    }
    List<String> installed = new ArrayList<>();
    ask("/jobmanager/environment").path("classpath").forEach(jar -> installed.add(jar.asText()));
    shipping = new Shipping(jars, installed);
  }

  private JsonNode ask(String path) {
    try {
      HttpURLConnection connection =
          (HttpURLConnection)
              URI.create("http://" + address + path).toURL().openConnection(Proxy.NO_PROXY);
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      connection.setInstanceFollowRedirects(false);
      try (InputStream reply = connection.getInputStream()) {
        return new ObjectMapper().readTree(reply.readNBytes(MAX_REPLY_BYTES));
      } finally {
        connection.disconnect();
      }
    } catch (java.net.UnknownHostException e) {
      throw unreachable("the host is unknown", e);
    } catch (java.net.SocketException | java.net.SocketTimeoutException e) {
      throw unreachable(String.valueOf(e.getMessage()), e);
    } catch (IOException e) {
      throw unreachable("what answers there is not a job manager", e);
    }
  }

  private TarnException unreachable(String reason, @Nullable Throwable cause) {
    return new TarnException(
        ErrorCode.CLUSTER_UNREACHABLE,
        "cannot reach a Flink cluster at "
            + address
            + ": "
            + reason
            + ". Give the port of its REST endpoint (8081 by default), or name no cluster to run in this process.",
        cause);
  }

  @Override
  public Map<String, String> defaults() {
    return Map.of("rest.address", address.host(), "rest.port", Integer.toString(address.port()));
  }

  @Override
  public int slots() {
    return slots;
  }

  @Override
  public boolean outlivesClient() {
    return true;
  }

  @Override
  public JobClient submit(StreamGraph job, Configuration settings, ClassLoader loader)
      throws Exception {
    Set<String> jars =
        new LinkedHashSet<>(settings.getOptional(PipelineOptions.JARS).orElse(List.of()));
    shipping.jarsFor(job).forEach(jar -> jars.add(jar.toAbsolutePath().toUri().toString()));
    Configuration all = new Configuration(settings);
    all.set(PipelineOptions.JARS, List.copyOf(jars));
    return new RemoteExecutor().execute(job, all, loader).get();
  }

  @Override
  public void close() {
    shipping.close();
  }

  @Override
  public String toString() {
    return "the cluster at " + address;
  }
}
