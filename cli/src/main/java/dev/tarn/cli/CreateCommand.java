package dev.tarn.cli;

import dev.tarn.schema.Schema;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "create",
    description = "Makes an empty table.",
    footer = {
      "",
      "Example:",
      "  tarn create lake/orders --columns \"id bigint not null, ts timestamptz\" --partitioned-by \"day(ts)\""
    })
final class CreateCommand extends TableCommand {
  @Parameters(paramLabel = "TABLE", description = TABLE)
  String table = "";

  @Option(
      names = "--columns",
      required = true,
      paramLabel = "COLUMNS",
      description = "Names and types between commas. Backticks quote a name.")
  String columns = "";

  @Mixin TableFlags layout = new TableFlags();

  @Override
  void execute() {
    new DescriptionView(tarn().create(table, Schema.parse(columns), layout.options()).describe())
        .show(this);
  }
}
