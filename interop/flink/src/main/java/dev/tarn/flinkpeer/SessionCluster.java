package dev.tarn.flinkpeer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * A Flink session cluster on 127.0.0.1: a job manager and task managers of one slot each, every one
 * a process that ends with its owner. Their lib folder has Flink, Hadoop and Iceberg's connector.
 */
public final class SessionCluster implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final String SETTINGS =
      """
      jobmanager.rpc.address: 127.0.0.1
      jobmanager.bind-host: 127.0.0.1
      jobmanager.rpc.port: %d
      rest.address: 127.0.0.1
      rest.bind-address: 127.0.0.1
      rest.port: %d
      io.tmp.dirs: %s
      web.submit.enable: false
      web.refresh-interval: 100
      taskmanager.host: 127.0.0.1
      taskmanager.bind-host: 127.0.0.1
      taskmanager.numberOfTaskSlots: 1
      taskmanager.cpu.cores: 1
      taskmanager.memory.task.heap.size: 768m
      taskmanager.memory.task.off-heap.size: 256m
      taskmanager.memory.framework.heap.size: 128m
      taskmanager.memory.framework.off-heap.size: 128m
      taskmanager.memory.managed.size: 256m
      taskmanager.memory.network.min: 64m
      taskmanager.memory.network.max: 64m
      taskmanager.memory.jvm-metaspace.size: 256m
      taskmanager.memory.jvm-overhead.min: 192m
      taskmanager.memory.jvm-overhead.max: 192m
      heartbeat.interval: 500ms
      pekko.ask.timeout: 1min
      execution.target: remote
      execution.checkpointing.interval: 1s
      parallelism.default: 2
      """;

  private final Path folder;
  private final int port;
  private final Map<String, String> environment;
  private final List<String> java = new ArrayList<>();
  private final List<Process> started = new ArrayList<>();
  private final List<Process> taskManagers = new ArrayList<>();

  /**
   * Starts a job manager and two task managers, and waits for their slots.
   *
   * @param folder gets the settings and the logs
   * @param lib more jars for every process
   * @param environment variables for every process
   */
  public SessionCluster(Path folder, List<Path> lib, Map<String, String> environment)
      throws IOException {
    this.environment = environment;
    this.folder = folder.toAbsolutePath();
    Path scratch = Files.createDirectories(this.folder.resolve("tmp"));
    try (ServerSocket rpc = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket rest = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = rest.getLocalPort();
      Files.writeString(
          folder.resolve("config.yaml"), SETTINGS.formatted(rpc.getLocalPort(), port, scratch));
    }
    java.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    java.addAll(List.of("-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    java.add("-Djava.io.tmpdir=" + scratch);
    java.add("-Dorg.slf4j.simpleLogger.showDateTime=true");

    for (String opened : List.of("lang", "net", "io", "nio", "time", "util", "util.concurrent")) {
      java.add("--add-opens=java.base/java." + opened + "=ALL-UNNAMED");
    }
    java.addAll(List.of("-cp", classPath(lib), Node.class.getName()));
    start("jobmanager", "entrypoint.StandaloneSessionClusterEntrypoint");
    startTaskManager();
    startTaskManager();
    awaitSlots();
  }

  /** Takes a folder and jars for lib, prints the address, and runs until it is stopped. */
  public static void main(String[] args) throws IOException, InterruptedException {
    List<Path> lib = Stream.of(args).skip(1).map(Path::of).toList();
    try (SessionCluster cluster = new SessionCluster(Path.of(args[0]), lib, Map.of())) {
      System.out.println(cluster.address());
      cluster.taskManagers().forEach(each -> System.out.println("task manager " + each.pid()));
      cluster.started.get(0).waitFor();
    }
  }

  private static String classPath(List<Path> lib) throws IOException {
    Path built = Path.of(System.getProperty("tarn.root", "."), "interop/flink/target");
    List<String> path = new ArrayList<>();
    path.add(built.resolve("classes").toString());
    path.add(Files.readString(built.resolve("classpath")).strip());
    path.add(built.resolve("logging") + "/*");
    lib.forEach(jar -> path.add(jar.toString()));
    return String.join(File.pathSeparator, path);
  }

  /** The host and port of the REST endpoint. */
  public String address() {
    return LOOPBACK + ":" + port;
  }

  /** Those that are alive. */
  public List<Process> taskManagers() {
    return taskManagers.stream().filter(Process::isAlive).toList();
  }

  public void startTaskManager() throws IOException {
    taskManagers.add(start("taskmanager-" + taskManagers.size(), "taskexecutor.TaskManagerRunner"));
  }

  /** Waits until the job manager knows of exactly the task managers that are alive. */
  public void awaitSlots() throws IOException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!get("/overview").contains("\"slots-total\":" + taskManagers().size() + ",")) {
      if (!started.get(0).isAlive() || Instant.now().isAfter(deadline)) {
        close();
        throw new IOException("The cluster did not start. See the logs in " + folder);
      }
      LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
    }
  }

  /** The reply to a REST request; empty while there is none. */
  public String get(String path) {
    try (InputStream reply =
        URI.create("http://" + address() + path)
            .toURL()
            .openConnection(Proxy.NO_PROXY)
            .getInputStream()) {
      return new String(reply.readAllBytes(), UTF_8);
    } catch (IOException e) {
      return "";
    }
  }

  /** Cancels a job, and waits until it has stopped. */
  public void cancel(String job) {
    get("/jobs/" + job + "/yarn-cancel");
    while (get("/jobs/" + job + "/status").matches(".*(RUNNING|RESTARTING|CANCELLING).*")) {
      LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
    }
  }

  /** Runs {@link SubmitSql} with the cluster's own lib folder, and returns what it prints. */
  public List<String> sql(List<String> statements) throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of(SubmitSql.class.getName(), folder.toString()));
    arguments.addAll(statements);
    Process client = launch(process("client", arguments));
    List<String> lines = client.inputReader(UTF_8).lines().toList();
    if (client.waitFor() != 0) {
      throw new IOException(
          "A statement failed:\n" + Files.readString(folder.resolve("client.log")));
    }
    return lines;
  }

  private Process start(String name, String main) throws IOException {
    return launch(
        process(name, List.of("org.apache.flink.runtime." + main, "--configDir", folder.toString()))
            .redirectOutput(folder.resolve(name + ".out").toFile()));
  }

  private ProcessBuilder process(String name, List<String> arguments) {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(java.stream(), arguments.stream()).toList())
            .redirectError(folder.resolve(name + ".log").toFile());
    builder.environment().put("TARN_HOME", folder.resolve("home").toString());
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    builder.environment().putAll(environment);
    return builder;
  }

  private Process launch(ProcessBuilder builder) throws IOException {
    Process process = builder.start();
    started.add(process);
    return process;
  }

  @Override
  public void close() {
    started.forEach(process -> process.destroyForcibly().onExit().join());
  }
}
