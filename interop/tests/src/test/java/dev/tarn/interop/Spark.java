package dev.tarn.interop;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.Format;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A Spark process that lives as long as one format's tests. */
final class Spark implements AutoCloseable {
  /** The result of a statement, and the number of data files that it scanned. */
  record Answer(List<List<?>> rows, long files) {
    List<String> texts() {
      return RowText.sorted(rows);
    }

    /** The first column, as text. */
    List<String> values() {
      return rows.stream().map(row -> String.valueOf(row.get(0))).toList();
    }
  }

  /** Tables are tiny, so compiling code and spreading tasks cost more than they save. */
  private static final List<String> OPTIONS =
      List.of(
          "-Xmx1536m",
          "-Xms512m",
          "-XX:TieredStopAtLevel=1",
          "-XX:ReservedCodeCacheSize=256m",
          "-XX:ActiveProcessorCount=1",
          "-Dspark.sql.shuffle.partitions=1",
          "-Dspark.sql.codegen.wholeStage=false",
          "-Dspark.delta.logStore.file.impl=dev.tarn.locks.DeltaLogStore",
          "-Dspark.sql.catalog.ice.lock-impl=dev.tarn.locks.IcebergLockManager",
          "-Dspark.sql.catalog.ice.cache-enabled=false");

  private final Process process;
  private final Path log;
  private final Writer statements;
  private final ObjectInputStream replies;

  Spark(Format format, Path warehouse) throws IOException {
    Path interop = Path.of(System.getProperty("tarn.root"), "interop");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(OPTIONS);
    command.add("@" + interop.resolve("spark/target/spark.args"));
    command.addAll(List.of(format.id(), warehouse.toString(), "--replies"));
    log = interop.resolve("tests/target/spark-" + format.id() + ".log");
    process =
        new ProcessBuilder(command)
            .directory(warehouse.toFile())
            .redirectError(log.toFile())
            .start();
    statements = process.outputWriter(UTF_8);
    try {
      replies = new ObjectInputStream(process.getInputStream());
    } catch (IOException e) {
      process.destroyForcibly();
      throw new IOException("Spark did not start. See " + log, e);
    }
  }

  @SuppressWarnings("unchecked")
  Answer run(String sql) {
    try {
      statements.append(sql).append(";\n").flush();
      Object reply = replies.readObject();
      if (reply instanceof List<?> parts) {
        return new Answer((List<List<?>>) parts.get(0), (Long) parts.get(1));
      }
      throw new AssertionError("Spark failed on " + sql + "\n" + reply + "\nSee " + log);
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("Spark stopped on " + sql + "\nSee " + log, e);
    }
  }

  @Override
  public void close() throws IOException, InterruptedException {
    try {
      statements.close();
      process.waitFor(30, TimeUnit.SECONDS);
    } finally {
      process.destroyForcibly();
    }
  }
}
