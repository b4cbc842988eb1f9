package dev.tarn.cli;

import dev.tarn.core.Version;
import dev.tarn.flink.run.JobResult;
import dev.tarn.flink.run.QueryRows;
import dev.tarn.flink.run.SqlScript;
import dev.tarn.schema.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Prints what a script yields as it comes, or as one JSON object at its end. */
final class ScriptView implements SqlScript.Output {
  private final TableCommand command;
  private final List<Json> sinks = new ArrayList<>();
  private final List<Json> queries = new ArrayList<>();
  private boolean printed;

  ScriptView(TableCommand command) {
    this.command = command;
  }

  @Override
  public void rows(QueryRows rows) {
    List<String> columns = rows.columns();
    printed = true;
    if (command.json) {
      keep(columns, rows);
    } else if (columns.equals(List.of("result")) && !rows.isQuery()) {
      // A plan or a table's DDL is one text of many lines.
      rows.forEach(row -> String.valueOf(row.get(0)).lines().forEach(command::say));
    } else {
      Grid grid = new Grid(command.terminal(), columns);
      rows.forEach(
          row -> {
            grid.add(row);
            if (!rows.isBounded()) {
              grid.finish();
              command.terminal().out().flush();
            }
          });
      grid.finish();
    }
    command.terminal().out().flush();
  }

  private void keep(List<String> columns, QueryRows rows) {
    if (!rows.isBounded()) {
      throw TableCommand.usage(
          "this query never ends, so it has no JSON result. Leave out --json.");
    }
    List<Json> objects = new ArrayList<>();
    rows.forEach(
        row -> {
          Json object = new Json();
          for (int i = 0; i < columns.size(); i++) {
            object.with(columns.get(i), row.get(i));
          }
          objects.add(object);
        });
    queries.add(new Json().with("columns", columns).with("rows", objects));
  }

  @Override
  public void job(JobResult job) {
    double seconds = job.time().toMillis() / 1000.0;
    for (JobResult.Sink sink : job.sinks()) {
      Long rows = sink.rows().isPresent() ? sink.rows().getAsLong() : null;
      sinks.add(
          new Json()
              .with("name", sink.name())
              .with("state", Names.fold(job.state().name()))
              .with("rows", rows)
              .with("version", sink.version().map(Version::id))
              .with("job_id", job.id())
              .with("seconds", seconds));
      if (!command.json) {
        String done = rows == null ? "finished" : Words.count(rows, "row") + " written";
        command.say(
            job.state() == JobResult.State.RUNNING
                ? sink.name() + ": running as job " + job.id() + "."
                : String.format(
                    Locale.ROOT,
                    "%s: %s in %.1f s%s.",
                    sink.name(),
                    done,
                    seconds,
                    sink.version().map(id -> ", version " + id).orElse("")));
      }
    }
    command.terminal().out().flush();
  }

  void finish() {
    command.report(
        new Json().with("sinks", sinks).with("queries", queries),
        () -> {
          if (sinks.isEmpty() && !printed) {
            command.terminal().notice("The script ran, and had nothing to insert.");
          }
        });
  }
}
