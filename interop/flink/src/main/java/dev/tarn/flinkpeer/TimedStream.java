package dev.tarn.flinkpeer;

import java.time.Duration;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * Times one streaming job of generated events. Its arguments are the number of rows, the number of
 * writers, and the sink's options as SQL. There {@code $t} stands for a table's name: the job first
 * warms the process up on {@code warm}, and then fills {@code timed}. It prints the seconds that
 * this took, on the clock and of processor time.
 */
public final class TimedStream {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String COLUMNS =
      "event_id BIGINT, user_id BIGINT, event_ts TIMESTAMP_LTZ(6), country STRING, device STRING, url STRING, duration_ms INT, amount DOUBLE";
  private static final String EVENTS =
      """
      SELECT f0, h % 1000003, TO_TIMESTAMP_LTZ(1700000000000 + f0 * 7, 3),
        CASE h % 5 WHEN 0 THEN 'NO' WHEN 1 THEN 'PE' WHEN 2 THEN 'IN' WHEN 3 THEN 'JP' ELSE 'KE' END,
        CASE h % 3 WHEN 0 THEN 'phone' WHEN 1 THEN 'tablet' ELSE 'desktop' END,
        'https://shop.example/item/' || CAST(h % 200003 AS STRING),
        CAST(h % 60013 AS INT), CAST(h % 99991 AS DOUBLE) / 100
      FROM (SELECT f0, f0 * 48271 % 2147483647 * (f0 % 65521 + 16807) % 2147483647 AS h FROM numbers)
      """;

  private TimedStream() {}

  public static void main(String[] args) {
    long rows = Long.parseLong(args[0]);
    run("warm", Math.max(1, rows / 10), args[1], args[2]);
    System.out.println(run("timed", rows, args[1], args[2]));
    System.exit(0); // Iceberg's connector leaves threads behind.
  }

  private static String run(String table, long rows, String writers, String options) {
    StreamExecutionEnvironment job =
        StreamExecutionEnvironment.getExecutionEnvironment(
            Configuration.fromMap(
                Map.of(
                    "parallelism.default", writers,
                    "execution.checkpointing.interval", "10s",
                    "pipeline.object-reuse", "true",
                    "restart-strategy.type", "none",
                    "jobmanager.bind-host", LOOPBACK,
                    "taskmanager.bind-host", LOOPBACK,
                    "rest.bind-address", LOOPBACK,
                    "rest.address", LOOPBACK)));
    StreamTableEnvironment flink = StreamTableEnvironment.create(job);
    flink.createTemporaryView("numbers", job.fromSequence(1, rows));
    flink.executeSql(
        "CREATE TABLE " + table + " (" + COLUMNS + ") WITH (" + options.replace("$t", table) + ")");
    Duration before = processorTime();
    long start = System.nanoTime();
    flink
        .executeSql("INSERT INTO " + table + " " + EVENTS)
        .getJobClient()
        .orElseThrow()
        .getJobExecutionResult()
        .join();
    return (System.nanoTime() - start) / 1e9 + " " + processorTime().minus(before).toMillis() / 1e3;
  }

  private static Duration processorTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
  }
}
