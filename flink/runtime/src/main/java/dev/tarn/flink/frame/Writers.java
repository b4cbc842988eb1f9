package dev.tarn.flink.frame;

import dev.tarn.flink.frame.Sinks.Write;
import dev.tarn.flink.run.JobResult;

/**
 * The writers of a {@link DataFrame}. Each runs a job at once and waits for its end, unless it is
 * given a {@link StatementSet}: then it only stages the write there.
 */
public abstract sealed class Writers permits DataFrame {
  private final Sinks sinks;

  Writers(Sinks sinks) {
    this.sinks = sinks;
  }

  /** Appends Parquet files to a folder. */
  public final JobResult writeParquet(String path) {
    return writeParquet(path, new WriteSpec());
  }

  public final JobResult writeParquet(String path, WriteSpec spec) {
    return run(sinks.parquet(path, spec));
  }

  public final void writeParquet(String path, StatementSet set) {
    writeParquet(path, new WriteSpec(), set);
  }

  public final void writeParquet(String path, WriteSpec spec, StatementSet set) {
    set.stage(sinks.parquet(path, spec));
  }

  /** Appends files of JSON Lines to a folder. */
  public final JobResult writeJson(String path) {
    return writeJson(path, new WriteSpec());
  }

  public final JobResult writeJson(String path, WriteSpec spec) {
    return run(sinks.json(path, spec));
  }

  public final void writeJson(String path, StatementSet set) {
    writeJson(path, new WriteSpec(), set);
  }

  public final void writeJson(String path, WriteSpec spec, StatementSet set) {
    set.stage(sinks.json(path, spec));
  }

  /** Writes to the Iceberg, Delta or Hudi table at a path, and makes it if it is missing. */
  public final JobResult writeTable(String path) {
    return writeTable(path, new TableSpec());
  }

  public final JobResult writeTable(String path, TableSpec spec) {
    return run(sinks.table(path, spec));
  }

  public final void writeTable(String path, StatementSet set) {
    writeTable(path, new TableSpec(), set);
  }

  public final void writeTable(String path, TableSpec spec, StatementSet set) {
    set.stage(sinks.table(path, spec));
  }

  /** Writes to a table that the current catalog has, matching columns by name. */
  public final JobResult writeCatalogTable(String name) {
    return writeCatalogTable(name, WriteMode.APPEND);
  }

  public final JobResult writeCatalogTable(String name, WriteMode mode) {
    return run(sinks.catalogTable(name, mode));
  }

  public final void writeCatalogTable(String name, StatementSet set) {
    writeCatalogTable(name, WriteMode.APPEND, set);
  }

  public final void writeCatalogTable(String name, WriteMode mode, StatementSet set) {
    set.stage(sinks.catalogTable(name, mode));
  }

  /** Writes through any of Flink's connectors, with the options of the spec. */
  public final JobResult writeGeneric(String connector, WriteSpec spec) {
    return run(sinks.generic(connector, spec));
  }

  public final void writeGeneric(String connector, WriteSpec spec, StatementSet set) {
    set.stage(sinks.generic(connector, spec));
  }

  private static JobResult run(Write write) {
    return write.frames().createStatementSet().stage(write).execute();
  }
}
