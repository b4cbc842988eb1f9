package dev.tarn.flink.sink;

import static java.util.stream.Collectors.joining;

import dev.tarn.Rows;
import dev.tarn.Table;
import dev.tarn.Tarn;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A folder with a table of each format, and shorthands for jobs that write to all of them. */
@Timeout(300)
abstract class Jobs {
  @TempDir Path folder;
  final Tarn tarn = Tarn.open().withThreads(1);

  static StreamTableEnvironment batch() {
    return StreamTableEnvironment.create(
        Cluster.environment("execution.runtime-mode", "batch"), EnvironmentSettings.inBatchMode());
  }

  String path(Format format) {
    return folder.resolve("my lake/" + format.id()).toString();
  }

  Table table(Format format) {
    return tarn.table(path(format));
  }

  /** Declares a sink that is named after its format. More options start with a comma. */
  void declare(StreamTableEnvironment flink, Format format, String columns, String options) {
    flink.executeSql(
        "CREATE TABLE %s %s WITH ('connector' = 'tarn', 'path' = '%s', 'table-format' = '%s'%s)"
            .formatted(format.id(), columns, path(format), format.id(), options));
  }

  /** Starts one job with the statement for each format's sink, which {@code $t} stands for. */
  static TableResult intoAll(StreamTableEnvironment flink, String insert) {
    return flink.executeSql(
        Stream.of(Format.values())
            .map(format -> insert.replace("$t", format.id()) + ";")
            .collect(joining("\n", "EXECUTE STATEMENT SET BEGIN\n", "\nEND")));
  }

  static JobExecutionResult finish(TableResult job) {
    return job.getJobClient().orElseThrow().getJobExecutionResult().join();
  }

  /** Each row as its values between bars. */
  List<String> query(Format format, String sql) {
    try (Rows rows = table(format).query(sql)) {
      return rows.toList().stream()
          .map(row -> row.stream().map(String::valueOf).collect(joining("|")))
          .toList();
    }
  }

  List<String> staged(Format format) {
    return tarn.storage().list(Location.parse(path(format)).resolve(".tarn/staged"));
  }
}
