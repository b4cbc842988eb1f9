package dev.tarn.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.Format;
import dev.tarn.schema.Names;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the two sides as whole processes, and logs what they print. */
final class Processes {
  private static final long POLL_MILLIS = 50;
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");

  /**
   * What one process took.
   *
   * @param peakBytes of resident memory; 0 where the system does not tell
   */
  record Cost(double seconds, long peakBytes) {}

  private final Path root;
  private final Path folder;
  private final Path log;
  private final Map<String, String> properties;

  Processes(Path root, Path folder, Path log) {
    this(root, folder, log, Map.of());
  }

  /** Gives Tarn's JVM some system properties. */
  Processes(Path root, Path folder, Path log, Map<String, String> properties) {
    this.properties = properties;
    this.root = root;
    this.folder = folder;
    this.log = log;
  }

  Cost tarn(List<String> arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(arguments);
    command.add(0, root.resolve("tarn").toString());
    return run("Tarn", command, "");
  }

  /** Does the same through the Java API. */
  Cost program(List<String> arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(arguments);
    command.addAll(
        0, List.of(JAVA, "-cp", System.getProperty("java.class.path"), ApiCall.class.getName()));
    return run("Tarn", command, "");
  }

  /** Starts a server, and ends it once it has done the same. */
  Cost served(Path warehouse, List<String> arguments) throws IOException, InterruptedException {
    String port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = Integer.toString(free.getLocalPort());
    }
    return run(
        "Tarn",
        List.of(
            root.resolve("tarn").toString(), "serve", "--port=" + port, "--warehouse=" + warehouse),
        "",
        new ConsoleCall(port, ApiCall.parse(arguments))::poll);
  }

  Cost spark(Format format, Path warehouse, String script)
      throws IOException, InterruptedException {
    return run(
        "Spark",
        List.of(
            JAVA,
            "-Xmx8g",
            "@" + root.resolve("interop/spark/target/spark.args"),
            Names.fold(format.name()),
            warehouse.toString()),
        script);
  }

  private interface Finished {
    boolean poll() throws IOException, InterruptedException;
  }

  private Cost run(String side, List<String> command, String input)
      throws IOException, InterruptedException {
    return run(side, command, input, () -> false);
  }

  private Cost run(String side, List<String> command, String input, Finished finished)
      throws IOException, InterruptedException {
    Files.writeString(
        log,
        "$ " + String.join(" ", command) + "\n" + input,
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder
        .environment()
        .keySet()
        .removeAll(List.of("TARN_READ_TOKEN", "TARN_WRITE_TOKEN", "TARN_CATALOG"));
    builder.environment().put("TARN_HOME", folder.resolve("home").toString());
    builder.environment().put("SPARK_LOCAL_DIRS", folder.resolve("shuffle").toString());
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    builder.environment().put("SPARK_LOCAL_HOSTNAME", "localhost");
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    properties.forEach(
        (name, value) ->
            builder
                .environment()
                .merge("TARN_JAVA_OPTS", " -D" + name + "=" + value, String::concat));
    long start = System.nanoTime();
    Process process = builder.start();
    try {
      try (OutputStream stdin = process.getOutputStream()) {
        stdin.write(input.getBytes(UTF_8));
      }
      long peak = 0;
      while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS) && !finished.poll()) {
        peak = Math.max(peak, peakBytes(process));
      }
      double seconds = (System.nanoTime() - start) / 1e9;
      if (!process.isAlive() && process.exitValue() != 0) {
        throw new IOException(side + " exited with " + process.exitValue() + "; see " + log);
      }
      return new Cost(seconds, peak);
    } finally {
      process.destroyForcibly().waitFor();
    }
  }

  /** Linux's own high-water mark, so a peak between two looks is not missed. */
  private static long peakBytes(Process process) {
    try {
      Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
      return peak.find() ? Long.parseLong(peak.group(1)) << 10 : 0;
    } catch (IOException endedOrNotLinux) {
      return 0;
    }
  }
}
