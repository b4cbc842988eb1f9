package dev.tarn.flink.run;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.api.bridge.java.internal.StreamTableEnvironmentImpl;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.CatalogStoreHolder;
import org.apache.flink.table.catalog.FunctionCatalog;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.GenericInMemoryCatalogStore;
import org.apache.flink.table.delegation.Executor;
import org.apache.flink.table.factories.PlannerFactoryUtil;
import org.apache.flink.table.module.ModuleManager;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.resource.ResourceManager;
import org.jspecify.annotations.Nullable;

/** The Table API on a session's cluster: what scripts and DataFrames have in common. */
public final class TableSession implements AutoCloseable {
  static final String CATALOG = "default_catalog";
  private static final String DATABASE = "default_database";

  private final FlinkSession session;
  private final Redactor redactor = new Redactor();
  private final TableConfig config = TableConfig.getDefault();
  private final ModuleManager modules = new ModuleManager();
  private final ResourceManager resources;
  private final CatalogManager catalogs;
  private final FunctionCatalog functions;
  private @Nullable Planning planning;
  private int views;

  private record Planning(JobEnvironment jobs, StreamTableEnvironmentImpl tables) {}

  /** Starts with Flink's empty catalog in memory. Closing this leaves the session open. */
  public TableSession(FlinkSession session) {
    this.session = session;
    Configuration root = session.settings();
    noteSecrets(root.toMap());
    config.setRootConfiguration(root);
    resources = ResourceManager.createResourceManager(new URL[0], session.loader(), root);
    ClassLoader loader = resources.getUserClassLoader();
    catalogs =
        CatalogManager.newBuilder()
            .classLoader(loader)
            .config(config)
            .defaultCatalog(CATALOG, new GenericInMemoryCatalog(CATALOG, DATABASE))
            .catalogStoreHolder(
                CatalogStoreHolder.newBuilder()
                    .catalogStore(new GenericInMemoryCatalogStore())
                    .config(root)
                    .classloader(loader)
                    .build())
            .build();
    functions = new FunctionCatalog(config, resources, catalogs, modules);
  }

  /** The environment for the present settings. Its tables and catalogs outlast a change of them. */
  public StreamTableEnvironment environment() {
    return internals();
  }

  StreamTableEnvironmentImpl internals() {
    return planning().tables();
  }

  /** Flink fixes batch or streaming when it makes a planner, so each change takes a new one. */
  private Planning planning() {
    if (planning == null) {
      ClassLoader loader = resources.getUserClassLoader();
      JobEnvironment jobs = session.newEnvironment(config.getConfiguration());
      Executor executor = StreamTableEnvironmentImpl.lookupExecutor(loader, jobs);
      planning =
          new Planning(
              jobs,
              new StreamTableEnvironmentImpl(
                  catalogs,
                  modules,
                  resources,
                  functions,
                  config,
                  jobs,
                  PlannerFactoryUtil.createPlanner(
                      executor, config, loader, modules, catalogs, functions),
                  executor,
                  isStreaming()));
    }
    return planning;
  }

  public boolean isStreaming() {
    return config.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.STREAMING;
  }

  /** Changes one of Flink's options for what follows. */
  public void set(String key, String value) {
    redactor.note(key, value);
    config.set(key, value);
    planning = null;
  }

  /** Undoes {@link #set}, for one option or for all. */
  void reset(Optional<String> key) {
    Configuration own = config.getConfiguration();
    key.map(Set::of).orElseGet(own::keySet).forEach(own::removeKey);
    planning = null;
  }

  /** Keeps the secrets among options out of all later messages. */
  public void noteSecrets(Map<String, String> options) {
    options.forEach(redactor::note);
  }

  /** The same for the options in SQL. */
  public void noteSecrets(String sql) {
    Statements.of(sql).forEach(this::noteSecrets);
  }

  /** Any text after a secret's name counts, as the fault may be in the option's own spelling. */
  void noteSecrets(Statements.Statement statement) {
    String before = "";
    for (String literal : statement.literals()) {
      redactor.note(before.matches("[\\w.-]+") ? before : "", literal);
      before = withoutSecrets(literal).equals(literal) ? literal : "";
    }
  }

  public boolean hasTable(String name) {
    return catalogs
        .getTable(catalogs.qualifyIdentifier(internals().getParser().parseIdentifier(name)))
        .isPresent();
  }

  public boolean isQuery(String sql) {
    return guarded(() -> internals().getParser().parse(sql).get(0) instanceof QueryOperation);
  }

  /** Names a table in the catalog in memory, for use in SQL. */
  public String hiddenView(Table table) {
    String name = CATALOG + "." + DATABASE + ".frame$" + ++views;
    internals().createTemporaryView(name, table);
    return name;
  }

  public String withoutSecrets(String text) {
    return redactor.hide(text);
  }

  /** Calls Flink, and lets only a short {@link TarnException} out. */
  public <T> T guarded(Supplier<T> work) {
    try {
      return guardedWithPosition(work);
    } catch (TarnException e) {
      // The position is in SQL that the caller may never have seen.
      String message = String.valueOf(e.getMessage());
      String plain = Failures.withoutPosition(message);
      throw plain.equals(message) ? e : new TarnException(e.code(), plain, e.getCause());
    }
  }

  <T> T guardedWithPosition(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException | AssertionError | NoClassDefFoundError e) {
      // Calcite reports some faults in a query by assertions.
      throw redactor.hide(Failures.ofStatement(e));
    } catch (StackOverflowError e) {
      throw new TarnException(
          ErrorCode.LIMIT_EXCEEDED, "the query nests too deeply for Flink. Split it up.");
    }
  }

  /** The job of an insert that was just submitted. */
  public FlinkJob job(TableResult submitted) {
    return job(
        submitted,
        submitted.getResolvedSchema().getColumnNames().stream().map(TableSession::brief).toList());
  }

  /** The same, with another name for each of its sinks. */
  public FlinkJob job(TableResult submitted, List<String> sinks) {
    return new FlinkJob(session, redactor, submitted, sinks, planning().jobs().wasBounded());
  }

  /** The rows of a query that was just submitted, or of a statement such as SHOW TABLES. */
  public QueryRows rows(TableResult submitted) {
    boolean isJob = submitted.getJobClient().isPresent();
    return new QueryRows(
        this, session, submitted, !isJob || planning().jobs().wasBounded(), isJob && isStreaming());
  }

  /** Refers to a table of the default database by its name alone. */
  private static String brief(String identifier) {
    String prefix = CATALOG + "." + DATABASE + ".";
    return identifier.startsWith(prefix) ? identifier.substring(prefix.length()) : identifier;
  }

  @Override
  public void close() {
    try (resources) {
      catalogs.close();
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.INTERNAL, "closing Flink's table environment", e);
    }
  }
}
