package dev.tarn.flink.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Listener;
import dev.tarn.core.TarnException;
import dev.tarn.flink.run.Statements.Statement;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.util.TemporaryClassLoaderContext;

/**
 * Statements of Flink SQL, as Flink's SQL client takes them from a file.
 *
 * <pre>{@code
 * List<JobResult> jobs = SqlScript.read(Path.of("load.sql")).run(FlinkCluster.embedded());
 * }</pre>
 */
public final class SqlScript {
  private static final int MAX_BYTES = 4 << 20;

  private final String name;
  private final List<Statement> statements;

  /** Is given what a script yields, in its order and on the thread that runs it. */
  public interface Output {
    /** The result of a query, or of SHOW, DESCRIBE or EXPLAIN. Unread rows are dropped. */
    default void rows(QueryRows rows) {}

    /** A job that has finished, or is left running on a session cluster. */
    default void job(JobResult result) {}
  }

  private SqlScript(String name, List<Statement> statements) {
    this.name = name;
    this.statements = statements;
  }

  /**
   * Splits a script into its statements.
   *
   * @param name what messages call it
   */
  public static SqlScript of(String name, String sql) {
    List<Statement> statements;
    try {
      statements = Statements.of(sql);
    } catch (TarnException e) {
      throw new TarnException(e.code(), name + ", " + e.getMessage());
    }
    if (statements.isEmpty()) {
      throw new TarnException(
          ErrorCode.INVALID_INPUT,
          name + " holds no statement. Write Flink SQL, with a semicolon after each statement.");
    }
    return new SqlScript(name, statements);
  }

  /** Reads a file of at most 4 MB in UTF-8. */
  public static SqlScript read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(file.toString(), in);
    } catch (NoSuchFileException e) {
      throw new TarnException(
          ErrorCode.INVALID_INPUT, "there is no script at " + file + ". Check the path.", e);
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.INVALID_INPUT, "reading " + file, e);
    }
  }

  /** The same from a stream, which is left open. */
  public static SqlScript read(String name, InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new TarnException(
          ErrorCode.LIMIT_EXCEEDED,
          name + " is larger than 4 MB. Split the script, and keep rows in files.");
    }
    try {
      return of(name, UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException e) {
      throw new TarnException(
          ErrorCode.INVALID_INPUT, name + " is not text in UTF-8. Save it in that encoding.", e);
    }
  }

  /** Runs it without progress, and drops the rows of queries. */
  public List<JobResult> run(FlinkCluster cluster) {
    try (FlinkSession session = cluster.open(Listener.SILENT)) {
      return run(session, new Output() {});
    }
  }

  /**
   * Runs the statements in turn, and waits for each job that ends. An endless job runs beside the
   * statements after it; a session cluster then keeps it, and the embedded one is waited for. The
   * first failure, or an interrupt, cancels the script's jobs and ends it.
   */
  public List<JobResult> run(FlinkSession session, Output output) {
    // Connectors such as Iceberg's look their own classes up through the thread's loader.
    try (TemporaryClassLoaderContext unused = TemporaryClassLoaderContext.of(session.loader());
        TableSession tables = new TableSession(session)) {
      return new ScriptRun(name, session, tables, output).run(statements);
    }
  }
}
