package dev.tarn.flink.frame;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Listener;
import dev.tarn.core.ReadOptions.FileFormat;
import dev.tarn.core.TarnException;
import dev.tarn.flink.ConnectorOptions;
import dev.tarn.flink.run.FlinkCluster;
import dev.tarn.flink.run.FlinkSession;
import dev.tarn.flink.run.JobResult;
import dev.tarn.flink.run.TableSession;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.api.internal.TableImpl;
import org.apache.flink.table.catalog.CatalogDescriptor;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * The environment that frames are made in, for one thread at a time. Closing it cancels its jobs.
 *
 * <pre>{@code
 * try (DataFrames frames = DataFrames.batch()) {
 *   frames.readCsv("trips.csv").filter("fare > 0").writeTable("lake/trips");
 * }
 * }</pre>
 */
public final class DataFrames implements AutoCloseable {
  private final TableSession tables;
  private final @Nullable FlinkSession owned;

  private DataFrames(FlinkSession session, boolean owns, Map<String, String> mode) {
    this.owned = owns ? session : null;
    this.tables = new TableSession(session);
    mode.forEach(tables::set);
    // Otherwise each write's filter is pushed into a scan of its own.
    tables.set("table.optimizer.reuse-optimize-block-with-digest-enabled", "true");
  }

  /** For bounded data, in this process. */
  public static DataFrames batch() {
    return batch(FlinkCluster.embedded());
  }

  public static DataFrames batch(FlinkCluster cluster) {
    return new DataFrames(cluster.open(Listener.SILENT), true, batchMode());
  }

  /** On a session that the caller closes, and whose listener hears of progress. */
  public static DataFrames batch(FlinkSession session) {
    return new DataFrames(session, false, batchMode());
  }

  /** For streams, in this process. Sinks commit at each checkpoint, and at the end of input. */
  public static DataFrames streaming(Duration checkpointInterval) {
    return streaming(FlinkCluster.embedded(), checkpointInterval);
  }

  public static DataFrames streaming(FlinkCluster cluster, Duration checkpointInterval) {
    Map<String, String> mode = streamingMode(checkpointInterval);
    return new DataFrames(cluster.open(Listener.SILENT), true, mode);
  }

  public static DataFrames streaming(FlinkSession session, Duration checkpointInterval) {
    return new DataFrames(session, false, streamingMode(checkpointInterval));
  }

  private static Map<String, String> batchMode() {
    return Map.of("execution.runtime-mode", "batch");
  }

  private static Map<String, String> streamingMode(Duration interval) {
    if (interval.toMillis() < 10) {
      throw usage("checkpoints must be at least 10 ms apart. Give an interval such as a minute.");
    }
    return Map.of(
        "execution.runtime-mode",
        "streaming",
        "execution.checkpointing.interval",
        interval.toMillis() + "ms");
  }

  /** Reads a file, a folder or a pattern, with the columns that the files have. */
  public DataFrame readParquet(String path) {
    return readParquet(path, new ReadSpec());
  }

  public DataFrame readParquet(String path, ReadSpec spec) {
    return read(() -> new Sources(this, spec).files(path, FileFormat.PARQUET));
  }

  /** Reads JSON Lines. Without a schema, all of it is read once to find the types. */
  public DataFrame readJson(String path) {
    return readJson(path, new ReadSpec());
  }

  public DataFrame readJson(String path, ReadSpec spec) {
    return read(() -> new Sources(this, spec).files(path, FileFormat.JSONL));
  }

  /** Reads CSV with a header line. Without a schema, all of it is read once to find the types. */
  public DataFrame readCsv(String path) {
    return readCsv(path, new ReadSpec());
  }

  public DataFrame readCsv(String path, ReadSpec spec) {
    return read(() -> new Sources(this, spec).files(path, FileFormat.CSV));
  }

  /** Reads the Iceberg, Delta or Hudi table at a path, as it is when a job is planned. */
  public DataFrame readTable(String path) {
    return readTable(path, new ReadSpec());
  }

  public DataFrame readTable(String path, ReadSpec spec) {
    return read(() -> new Sources(this, spec).table(path));
  }

  /** Reads through any of Flink's connectors, with the schema and options of the spec. */
  public DataFrame readGeneric(String connector, ReadSpec spec) {
    return read(() -> new Sources(this, spec).generic(connector));
  }

  /** Reads {@code [[catalog.]database.]table}; see {@link #useTarnCatalog}. */
  public DataFrame readCatalogTable(String name) {
    return read(() -> catalogTable(name));
  }

  Table catalogTable(String name) {
    if (!guarded(() -> tables.hasTable(name))) {
      throw new TarnException(
          ErrorCode.TABLE_NOT_FOUND,
          "there is no table %s, as seen from %s.%s. Make it first; for names in Tarn's catalog, call useTarnCatalog()."
              .formatted(
                  name, environment().getCurrentCatalog(), environment().getCurrentDatabase()));
    }
    return environment().from(name);
  }

  /**
   * A few rows from this process.
   *
   * @param columns in Flink's SQL, such as {@code id BIGINT, name STRING}
   */
  public DataFrame fromRows(String columns, List<Row> rows) {
    return read(() -> environment().fromValues(ReadSpec.rowType(columns), rows));
  }

  /** Wraps a table of this {@link #environment}. */
  public DataFrame fromTable(Table table) {
    if (!(table instanceof TableImpl own) || !own.getTableEnvironment().equals(environment())) {
      throw usage("the table is of another environment. Make it with this one's environment().");
    }
    return new DataFrame(this, table);
  }

  /** A query over catalog tables, and the frames that {@link DataFrame#createView} has named. */
  public DataFrame sql(String query) {
    tables.noteSecrets(query);
    return read(() -> environment().sqlQuery(query));
  }

  /** Runs one statement such as CREATE TABLE or USE. For an INSERT, it waits for the job. */
  public Optional<JobResult> executeSql(String statement) {
    tables.noteSecrets(statement);
    if (tables.isQuery(statement)) {
      throw usage("this is a query. Use sql() for it.");
    }
    TableResult result = guarded(() -> environment().executeSql(statement));
    return result.getJobClient().map(client -> tables.job(result).await());
  }

  /** Makes Tarn's default catalog the current one, under the name {@code tarn}. */
  public DataFrames useTarnCatalog() {
    return useTarnCatalog(Map.of());
  }

  /** The same with the options of {@code CREATE CATALOG}, such as {@code catalog} for its URL. */
  public DataFrames useTarnCatalog(Map<String, String> options) {
    tables.noteSecrets(options);
    Configuration all = Configuration.fromMap(options);
    all.setString("type", ConnectorOptions.IDENTIFIER);
    return guarded(
        () -> {
          environment().createCatalog("tarn", CatalogDescriptor.of("tarn", all));
          environment().useCatalog("tarn");
          return this;
        });
  }

  /** An empty set, to be given to writers. */
  public StatementSet createStatementSet() {
    return new StatementSet(this);
  }

  /** Flink's own, for functions, catalogs and streams. */
  public StreamTableEnvironment environment() {
    return guarded(tables::environment);
  }

  TableSession tables() {
    return tables;
  }

  DataFrame read(Supplier<Table> table) {
    return new DataFrame(this, guarded(table));
  }

  <T> T guarded(Supplier<T> work) {
    return tables.guarded(work);
  }

  static TarnException usage(String message) {
    return new TarnException(ErrorCode.INVALID_USAGE, message);
  }

  @Override
  public void close() {
    try (owned) {
      tables.close();
    }
  }
}
