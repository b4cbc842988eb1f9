package dev.tarn.cli;

import dev.tarn.Description;
import dev.tarn.Table;
import dev.tarn.server.console.TablePage;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "describe", description = "Shows a table's columns, layout, properties and health.")
final class DescribeCommand extends TableCommand {
  @Parameters(paramLabel = "TABLE", description = TABLE)
  String table = "";

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also writes a self-contained web page, with a map of the table's files.")
  @Nullable String html;

  @Option(
      names = "--compare",
      paramLabel = "VERSION",
      description =
          "The version or time that the page shows beside today's. Default: before and after the last optimize.")
  @Nullable String compare;

  @Override
  void execute() throws IOException {
    if (compare != null && html == null) {
      throw usage("--compare chooses what a web page shows. Add --html FILE.");
    }
    PageFile file = html == null ? null : new PageFile(html);
    Table found = tarn().table(table);
    Description description = found.describe();
    if (file != null) {
      file.write(
          compare == null
              ? TablePage.of(found, description)
              : TablePage.comparing(found, description, found.resolveVersion(compare)));
    }
    new DescriptionView(description).show(this);
    ifGiven(html, name -> terminal().notice("Wrote " + name + ". Open it in a browser."));
  }
}
