package dev.tarn.interop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Another engine in a process of its own, which answers statements one at a time. */
abstract class Peer implements AutoCloseable {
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

  static final Path INTEROP = Path.of(System.getProperty("tarn.root"), "interop");

  private final Process process;
  private final Path log;
  private final Writer statements;
  private final ObjectInputStream replies;

  Peer(List<String> javaArguments, Path folder, String logName) throws IOException {
    List<String> command = new ArrayList<>(javaArguments);
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    log = INTEROP.resolve("tests/target/" + logName + ".log");
    process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectError(log.toFile()).start();
    statements = process.outputWriter(UTF_8);
    try {
      replies = new ObjectInputStream(process.getInputStream());
    } catch (IOException e) {
      process.destroyForcibly();
      throw new IOException("The engine did not start. See " + log, e);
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
      throw new AssertionError("The engine failed on " + sql + "\n" + reply + "\nSee " + log);
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("The engine stopped on " + sql + "\nSee " + log, e);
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
