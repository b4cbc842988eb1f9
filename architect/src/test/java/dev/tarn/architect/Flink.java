package dev.tarn.architect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Rows;
import dev.tarn.core.Listener;
import dev.tarn.flink.run.FlinkCluster;
import dev.tarn.flink.run.FlinkSession;
import dev.tarn.flink.run.SqlScript;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** One mini cluster for all tests, with Iceberg's own connector as a user's jar. */
final class Flink {
  private static FlinkSession session;

  private Flink() {}

  static String jarName(String artifact) {
    String[] parts = artifact.split(":");
    return parts[1] + "-" + parts[2] + ".jar";
  }

  static Path icebergJar() {
    return Design.root()
        .resolve("architect/target/stock")
        .resolve(jarName(Manifest.ICEBERG_RUNTIME));
  }

  static synchronized void execute(String sql) {
    if (session == null) {
      // A fault fails its test at once instead of restarting the job.
      session =
          FlinkCluster.embedded()
              .withSlots(2)
              .withSetting("restart-strategy.type", "none")
              .withJars(List.of(icebergJar()))
              .open(Listener.SILENT);
    }
    SqlScript.of("the design", sql).run(session, new SqlScript.Output() {});
  }

  /** Parses, validates, optimizes and translates a design's SQL, and runs nothing. */
  static void plan(String sql) {
    execute(sql.replaceFirst("(?m)^(EXECUTE (?=STATEMENT SET)|(?=INSERT INTO))", "EXPLAIN "));
  }

  static void run(Verdict verdict) {
    assertThat(verdict.findings()).isEmpty();
    Pipeline pipeline = verdict.pipeline().orElseThrow();
    pipeline.requireReady(List.of(icebergJar()));
    pipeline.createTables();
    execute(pipeline.sql());
  }

  /** A table's rows, each as its columns' texts between bars. */
  static List<String> rows(Path folder, String location, String... columns) {
    String row =
        Stream.of(columns)
            .map(name -> "coalesce(\"" + name + "\"::varchar, 'null')")
            .collect(joining(" || '|' || "));
    try (Rows rows =
        Design.tarn(folder)
            .table(folder.resolve(location).toString())
            .query("select " + row + " from t")) {
      return rows.toList().stream().map(values -> String.valueOf(values.get(0))).toList();
    }
  }
}
