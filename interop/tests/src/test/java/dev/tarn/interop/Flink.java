package dev.tarn.interop;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A Flink process with Iceberg's own connector. A statement must fit on one line. */
final class Flink extends Peer {
  Flink(Path folder) throws IOException {
    super(arguments(INTEROP.resolve("flink/target")), folder, "flink");
  }

  private static List<String> arguments(Path built) throws IOException {
    return List.of(
        "-Xmx1g",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "--add-opens=java.base/java.nio=ALL-UNNAMED",
        "--add-opens=java.base/java.util=ALL-UNNAMED",
        "-cp",
        built.resolve("classes")
            + java.io.File.pathSeparator
            + Files.readString(built.resolve("classpath")),
        "dev.tarn.flinkpeer.FlinkSql");
  }
}
