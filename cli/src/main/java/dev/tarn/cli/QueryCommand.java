package dev.tarn.cli;

import dev.tarn.Rows;
import dev.tarn.Table;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "query",
    description = "Runs SQL over a table, which is named t.",
    footer = {
      "",
      "Example:",
      "  tarn query lake/trips \"select city, avg(fare) from t group by 1\" --output csv"
    })
final class QueryCommand extends TableCommand {
  private static final int PREVIEW_ROWS = 100;

  @Parameters(index = "0", paramLabel = "TABLE", description = TABLE)
  String table = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "SQL",
      description = "One SELECT in DuckDB's SQL. Default: every row, or the first 100 as a table.")
  @Nullable String sql;

  @Option(
      names = "--as-of",
      paramLabel = "VERSION",
      description =
          "Reads an earlier version: an id from timeline, or a time (UTC unless it has an offset).")
  @Nullable String asOf;

  @Mixin OutputFlags output = new OutputFlags();
  @Mixin EngineFlags engine = new EngineFlags();

  @Override
  void execute() throws IOException {
    boolean preview =
        output.style(this) == OutputFlags.Style.TABLE && sql == null && output.file == null;
    String query = sql != null ? sql : preview ? "FROM t LIMIT " + PREVIEW_ROWS : "FROM t";
    Table opened = engine.applyTo(tarn()).table(table);
    try (Rows rows =
        asOf == null ? opened.query(query) : opened.query(query, opened.resolveVersion(asOf))) {
      output.write(this, rows);
      if (preview && rows.scan().rows() > PREVIEW_ROWS) {
        terminal().out().flush();
        terminal()
            .notice(
                "The first "
                    + PREVIEW_ROWS
                    + " of "
                    + Words.count(rows.scan().rows(), "row")
                    + ". For all, give SQL or --output csv.");
      }
    }
  }
}
