package dev.tarn.flink.run;

import static java.util.Objects.requireNonNull;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Secrets;
import dev.tarn.core.TarnException;
import dev.tarn.flink.run.Statements.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ResultKind;
import org.apache.flink.table.api.SqlParserException;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.internal.TableResultImpl;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.command.QuitOperation;
import org.apache.flink.table.operations.command.ResetOperation;
import org.apache.flink.table.operations.command.SetOperation;
import org.apache.flink.table.operations.ddl.AlterOperation;
import org.apache.flink.table.operations.ddl.CreateDatabaseOperation;
import org.apache.flink.table.operations.ddl.CreateTableOperation;
import org.apache.flink.table.operations.ddl.DropOperation;
import org.apache.flink.types.Row;

/** One run of a script. */
final class ScriptRun {
  /** Flink would wait inside the call, with no progress; so the run does the waiting itself. */
  private static final String WAIT_FOR_ALL = "table.dml-sync";

  private final String name;
  private final FlinkSession session;
  private final TableSession tables;
  private final SqlScript.Output output;
  private final List<JobResult> results = new ArrayList<>();
  private final Map<FlinkJob, Statement> endless = new LinkedHashMap<>();
  private boolean waitsForAll;
  private boolean wrote;

  ScriptRun(String name, FlinkSession session, TableSession tables, SqlScript.Output output) {
    this.name = name;
    this.session = session;
    this.tables = tables;
    this.output = output;
  }

  List<JobResult> run(List<Statement> statements) {
    statements.forEach(tables::noteSecrets);
    statements.forEach(statement -> at(statement, () -> checkSyntax(statement)));
    try {
      for (Statement statement : statements) {
        if (!at(statement, () -> execute(statement))) {
          break;
        }
      }
      finishEndless();
    } finally {
      for (FlinkJob job : endless.keySet()) {
        job.cancel();
        session.listener().notice("Job " + job.id() + " was cancelled.");
      }
    }
    return List.copyOf(results);
  }

  /** A slip in the last statement must not come to light after the first has written. */
  private boolean checkSyntax(Statement statement) {
    return tables.guardedWithPosition(
        () -> {
          try {
            tables.internals().getParser().parse(statement.sql());
          } catch (RuntimeException | AssertionError e) {
            // Any other fault may be for want of what an earlier statement makes.
            if (e instanceof SqlParserException syntax) {
              throw syntax;
            }
          }
          return true;
        });
  }

  /** Returns whether the script goes on. */
  private boolean execute(Statement statement) {
    if (Thread.currentThread().isInterrupted()) {
      throw new TarnException(ErrorCode.JOB_FAILED, "the script was stopped before this line.");
    }
    Operation operation =
        tables.guardedWithPosition(
            () -> tables.internals().getParser().parse(statement.sql()).get(0));
    if (operation instanceof QuitOperation) {
      return false;
    } else if (operation instanceof SetOperation set) {
      set(set);
    } else if (operation instanceof ResetOperation reset) {
      waitsForAll &= !reset.getKey().orElse(WAIT_FOR_ALL).equals(WAIT_FOR_ALL);
      tables.reset(reset.getKey());
    } else {
      TableResult result =
          tables.guardedWithPosition(() -> tables.internals().executeInternal(operation));
      wrote |= changesCatalog(operation);
      if (result.getJobClient().isPresent() && !(operation instanceof QueryOperation)) {
        follow(statement, result);
      } else if (result.getResultKind() == ResultKind.SUCCESS_WITH_CONTENT) {
        show(result);
      }
    }
    return true;
  }

  /** Whether a statement may have changed something that outlasts the script. */
  private boolean changesCatalog(Operation operation) {
    if (operation instanceof CreateTableOperation table) {
      return !table.isTemporary()
          && !table.getTableIdentifier().getCatalogName().equals(TableSession.CATALOG);
    }
    return tables.environment().listCatalogs().length > 1
        && (operation instanceof CreateDatabaseOperation
            || operation instanceof AlterOperation
            || operation instanceof DropOperation);
  }

  private void set(SetOperation set) {
    if (set.getKey().isEmpty()) {
      List<Row> rows = new ArrayList<>();
      Secrets.hidden(tables.environment().getConfig().getConfiguration().toMap())
          .forEach((key, value) -> rows.add(Row.of(key, value)));
      show(
          TableResultImpl.builder()
              .resultKind(ResultKind.SUCCESS_WITH_CONTENT)
              .schema(
                  ResolvedSchema.of(
                      Column.physical("key", DataTypes.STRING()),
                      Column.physical("value", DataTypes.STRING())))
              .data(rows)
              .build());
      return;
    }
    String key = set.getKey().orElseThrow().strip();
    String value = set.getValue().orElseThrow().strip();
    if (key.equals(WAIT_FOR_ALL)) {
      waitsForAll = Boolean.parseBoolean(value);
    } else {
      tables.set(key, value);
      // A bad value is then reported at its own line.
      tables.guardedWithPosition(tables::environment);
    }
  }

  private void show(TableResult result) {
    try (QueryRows rows = tables.rows(result)) {
      output.rows(rows);
    }
  }

  private void follow(Statement statement, TableResult submitted) {
    wrote = true;
    FlinkJob job = tables.job(submitted);
    if (job.isBounded() || waitsForAll) {
      report(job.await());
    } else {
      endless.put(job, statement);
    }
  }

  private void finishEndless() {
    boolean detach = session.backend().outlivesClient();
    if (!detach && !endless.isEmpty()) {
      session.listener().notice("The input has no end, so this runs until it is stopped.");
    }
    while (!endless.isEmpty()) {
      for (FlinkJob job : List.copyOf(endless.keySet())) {
        Statement statement = endless.remove(job);
        at(requireNonNull(statement), () -> detach ? Optional.of(job.detach()) : job.poll())
            .ifPresentOrElse(this::report, () -> endless.put(job, statement));
      }
    }
  }

  private void report(JobResult result) {
    results.add(result);
    output.job(result);
  }

  /** Has an error name the script's line. */
  private <T> T at(Statement statement, Supplier<T> work) {
    try {
      return work.get();
    } catch (TarnException e) {
      String message = String.valueOf(e.getMessage());
      int line = statement.line() + Failures.lineOf(message) - 1;
      TarnException error =
          new TarnException(
              e.code(),
              name + ", line " + line + ": " + Failures.withoutPosition(message),
              e.getCause());
      throw wrote ? Failures.afterWrites(error) : error;
    }
  }
}
