package dev.tarn.servers;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A server in a process of its own, which ends when this is closed or its owner dies. */
public final class LoopbackServer implements AutoCloseable {
  /** The S3 server's one bucket. */
  public static final String BUCKET = "lake";

  public static final String ACCESS_KEY = "test-access-key";
  public static final String SECRET_KEY = "test-secret-key";

  static final String READY = "Listening on port ";

  private final Process process;
  private final int port;

  /** S3Proxy, with its objects in a folder. */
  public static LoopbackServer s3(Path folder) throws IOException {
    return new LoopbackServer("S3Server", folder, List.of());
  }

  /** Hadoop's mini cluster. The port is WebHDFS's, and listings come in pages of 1,000. */
  public static LoopbackServer hdfs(Path folder) throws IOException {
    return new LoopbackServer("HdfsServer", folder, List.of("-XX:TieredStopAtLevel=1"));
  }

  private LoopbackServer(String main, Path folder, List<String> options) throws IOException {
    Path built = Path.of(System.getProperty("tarn.root"), "interop/servers/target");
    Path log = built.resolve(main + ".log");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(
        List.of(
            "-XX:+UseSerialGC",
            "-Xmx1g",
            "-cp",
            built.resolve("classes")
                + File.pathSeparator
                + Files.readString(built.resolve("classpath")),
            "dev.tarn.servers." + main,
            Files.createDirectories(folder).toString()));
    process = new ProcessBuilder(command).redirectError(log.toFile()).start();
    port =
        process
            .inputReader()
            .lines()
            .filter(line -> line.startsWith(READY))
            .map(line -> Integer.valueOf(line.substring(READY.length())))
            .findFirst()
            .orElseThrow(() -> new IOException(main + " did not start. See " + log));
  }

  /** The host and port. */
  public String authority() {
    return "127.0.0.1:" + port;
  }

  /** The system properties that point the AWS SDK at the S3 server. */
  public Map<String, String> awsSettings() {
    return Map.of(
        "aws.endpointUrlS3", "http://" + authority(),
        "aws.accessKeyId", ACCESS_KEY,
        "aws.secretAccessKey", SECRET_KEY);
  }

  /** In the server's process: tells the owner the port, and ends when the owner goes. */
  static void serve(int port) throws IOException {
    System.out.println(READY + port);
    System.in.transferTo(java.io.OutputStream.nullOutputStream());
    Runtime.getRuntime().halt(0);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
