package dev.tarn.flink.run;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Listener;
import dev.tarn.core.TarnException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where Flink jobs run: in this process, or on a session cluster. It holds only settings, and
 * starts nothing until it is opened.
 */
public final class FlinkCluster {
  private static final Pattern ADDRESS =
      Pattern.compile("(?:http://)?([\\w.-]+|\\[[\\p{XDigit}:]+]):(\\d{1,5})/?");
  private static final int MAX_PORT = 65_535;
  private static final int MAX_SLOTS = 1024;

  private final Optional<Address> address;
  private final int slots;
  private final List<Path> jars;
  private final Map<String, String> settings;

  /** A job manager's REST endpoint. */
  record Address(String host, int port) {
    @Override
    public String toString() {
      return host + ":" + port;
    }
  }

  private FlinkCluster(
      Optional<Address> address, int slots, List<Path> jars, Map<String, String> settings) {
    this.address = address;
    this.slots = slots;
    this.jars = List.copyOf(jars);
    this.settings = Map.copyOf(settings);
  }

  /** Flink's mini cluster in this process, on 127.0.0.1, with a slot for each core. */
  public static FlinkCluster embedded() {
    return new FlinkCluster(
        Optional.empty(), Runtime.getRuntime().availableProcessors(), List.of(), Map.of());
  }

  /**
   * A session cluster of Flink 1.20. Its jobs carry the jars that the system property {@code
   * tarn.flink.jars} lists, as if given to {@link #withJars}.
   *
   * @param hostAndPort of the job manager's REST endpoint, such as {@code localhost:8081}
   */
  public static FlinkCluster at(String hostAndPort) {
    Matcher match = ADDRESS.matcher(hostAndPort);
    int port = match.matches() ? Integer.parseInt(match.group(2)) : 0;
    if (port < 1 || port > MAX_PORT) {
      // The text is left out, as it may hold credentials.
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "a Flink cluster is named by the HOST:PORT of its REST endpoint, such as localhost:8081.");
    }
    List<Path> jars =
        Stream.of(System.getProperty("tarn.flink.jars", "").split(File.pathSeparator))
            .filter(jar -> !jar.isEmpty())
            .map(Path::of)
            .toList();
    return new FlinkCluster(Optional.of(new Address(match.group(1), port)), 1, List.of(), Map.of())
        .withJars(jars);
  }

  /** The embedded cluster's slots, and so its jobs' parallelism unless they set their own. */
  public FlinkCluster withSlots(int count) {
    if (!isEmbedded()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "a session cluster has its own slots. Set parallelism.default to use more of them.");
    } else if (count < 1 || count > MAX_SLOTS) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "the number of slots must be from 1 to " + MAX_SLOTS + ", not " + count + ".");
    }
    return new FlinkCluster(address, count, jars, settings);
  }

  /** Adds connectors or functions: they are loaded here, and sent along with each job. */
  public FlinkCluster withJars(List<Path> more) {
    for (Path jar : more) {
      if (!Files.isRegularFile(jar)) {
        throw new TarnException(
            ErrorCode.INVALID_USAGE, "there is no jar at " + jar + ". Check the path.");
      }
    }
    return new FlinkCluster(
        address, slots, Stream.concat(jars.stream(), more.stream()).distinct().toList(), settings);
  }

  /** Sets one of Flink's options, such as {@code parallelism.default}. */
  public FlinkCluster withSetting(String key, String value) {
    Map<String, String> all = new HashMap<>(settings);
    all.put(key, value);
    return new FlinkCluster(address, slots, jars, all);
  }

  public boolean isEmbedded() {
    return address.isEmpty();
  }

  /** Checks that a session cluster answers. The embedded one starts with its first job. */
  public FlinkSession open(Listener listener) {
    Backend backend =
        address.isPresent() ? new RemoteBackend(address.get(), jars) : new EmbeddedBackend(slots);
    if (backend.slots() == 0) {
      listener.notice("No task manager has joined " + backend + " yet. Jobs will wait for one.");
    }
    return new FlinkSession(backend, jars, settings, listener);
  }

  @Override
  public String toString() {
    return address.map(at -> "the Flink cluster at " + at).orElse("the embedded Flink cluster");
  }
}
