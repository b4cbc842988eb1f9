package dev.tarn.flinkpeer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.ObjectOutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;

/**
 * Runs each line of standard input as a statement on a mini cluster, and answers as the Spark peer
 * does: with the serialized rows and a file count (always 0), or else the error as a string.
 */
public final class FlinkSql {
  private static final String LOOPBACK = "127.0.0.1";
  private static final Map<String, String> SETTINGS =
      Map.of(
          "execution.runtime-mode", "batch",
          "parallelism.default", "1",
          "table.exec.iceberg.infer-source-parallelism", "false",
          "jobmanager.bind-host", LOOPBACK,
          "jobmanager.rpc.address", LOOPBACK,
          "taskmanager.bind-host", LOOPBACK,
          "taskmanager.host", LOOPBACK,
          "rest.bind-address", LOOPBACK,
          "rest.address", LOOPBACK);

  private FlinkSql() {}

  public static void main(String[] args) throws IOException {
    ObjectOutputStream out = new ObjectOutputStream(System.out);
    System.setOut(System.err);
    TableEnvironment flink = TableEnvironment.create(Configuration.fromMap(SETTINGS));
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      out.writeObject(run(flink, line.replaceFirst(";$", "")));
      out.reset();
      out.flush();
    }
    System.exit(0); // The connector leaves threads behind.
  }

  private static Object run(TableEnvironment flink, String sql) {
    System.err.println(Instant.now() + " " + sql);
    try {
      TableResult result = flink.executeSql(sql);
      List<List<?>> rows = new ArrayList<>();
      // An insert yields its one row only when its job has finished.
      Iterator<Row> found = result.collect();
      found.forEachRemaining(
          row -> rows.add(IntStream.range(0, row.getArity()).mapToObj(row::getField).toList()));
      return List.of(rows, 0L);
    } catch (Exception e) {
      e.printStackTrace(System.err);
      return e.toString();
    }
  }
}
