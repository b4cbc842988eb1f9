package dev.tarn.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Consumer;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs the SQL on standard input in local Spark. A statement ends with a semicolon at the end of a
 * line. Rows go to standard output, tab-separated, and the first failure ends the run with status
 * 1. The Iceberg table in {@code WAREHOUSE/db/t} is {@code ice.db.t}.
 *
 * <p>With {@code --replies} it answers a Java program instead: see {@link Replies}.
 */
public final class SparkSql {
  private SparkSql() {}

  public static void main(String[] args) {
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    System.setOut(System.err); // Hudi's libraries print warnings.
    boolean replies = args.length == 3 && args[2].equals("--replies");
    if (args.length != 2 && !replies) {
      System.err.println("Usage: SparkSql iceberg|delta|hudi WAREHOUSE [--replies] < script.sql");
      System.exit(2);
    }
    Connector connector = Connector.valueOf(args[0].toUpperCase(Locale.ROOT));
    int status = 0;
    try (SparkSession spark = connector.start(Path.of(args[1]).toAbsolutePath())) {
      readStatements(replies ? new Replies(spark, out)::send : sql -> print(spark, sql, out));
    } catch (Throwable e) {
      e.printStackTrace(System.err);
      status = 1;
    }
    System.exit(status); // The connectors leave threads behind.
  }

  private static void readStatements(Consumer<String> run) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    StringBuilder statement = new StringBuilder();
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      statement.append(line).append('\n');
      if (line.stripTrailing().endsWith(";")) {
        run.accept(statement.substring(0, statement.lastIndexOf(";")).strip());
        statement.setLength(0);
      }
    }
    if (!statement.toString().isBlank()) {
      run.accept(statement.toString().strip());
    }
  }

  private static void print(SparkSession spark, String sql, PrintStream out) {
    long start = System.nanoTime();
    for (Row row : spark.sql(sql).collectAsList()) {
      out.println(row.mkString("\t"));
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    System.err.printf(Locale.ROOT, "time\t%.2f\t%.70s%n", seconds, sql.replaceAll("\\s+", " "));
  }
}
