package dev.tarn.cli;

import dev.tarn.Explanation;
import dev.tarn.core.ByteSize;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description = "Shows what a reader must open for a filter, judged by the stored statistics.",
    footer = {"", "Example:", "  tarn explain lake/trips --where \"city = 'Oslo' and fare > 30\""})
final class ExplainCommand extends TableCommand {
  @Parameters(paramLabel = "TABLE", description = TABLE)
  String table = "";

  @Option(
      names = "--where",
      required = true,
      paramLabel = "FILTER",
      description = "An SQL condition.")
  String where = "";

  @Override
  void execute() {
    Explanation scan = tarn().table(table).explain(where);
    report(
        new Json()
            .with("files", scan.files())
            .with("files_read", scan.filesRead())
            .with("rows", scan.rows())
            .with("rows_read", scan.rowsRead())
            .with("bytes", scan.bytes())
            .with("bytes_read", scan.bytesRead()),
        () ->
            say(
                table
                    + ": a reader opens "
                    + Words.number(scan.filesRead())
                    + " of "
                    + Words.count(scan.files(), "file")
                    + ", with "
                    + Words.number(scan.rowsRead())
                    + " of "
                    + Words.count(scan.rows(), "row")
                    + " ("
                    + Words.percent(scan.readShare())
                    + ") and "
                    + new ByteSize(scan.bytesRead())
                    + " of "
                    + new ByteSize(scan.bytes())
                    + "."));
  }
}
