package dev.tarn.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "describe", description = "Shows a table's columns, layout, properties and health.")
final class DescribeCommand extends TableCommand {
  @Parameters(paramLabel = "TABLE", description = TABLE)
  String table = "";

  @Override
  void execute() {
    new DescriptionView(tarn().table(table).describe()).show(this);
  }
}
