package dev.tarn.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tarn.Explanation;
import dev.tarn.Rows;
import dev.tarn.core.Location;
import dev.tarn.schema.Names;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where and how the rows of a result are written. */
final class OutputFlags {
  enum Style {
    TABLE,
    CSV,
    JSON
  }

  @Option(
      names = "--output",
      paramLabel = "STYLE",
      description = "table (the default), csv with a header line, or json.")
  @Nullable Style style;

  @Option(
      names = "--to-file",
      paramLabel = "FILE",
      description = "Writes a new .parquet, .csv, .tsv or .jsonl file instead.")
  @Nullable String file;

  Style style(TableCommand command) {
    if (command.json && style != null && style != Style.JSON) {
      throw TableCommand.usage(
          "--json contradicts --output " + Names.fold(style.name()) + ". Keep one of them.");
    } else if (file != null && style != null) {
      throw TableCommand.usage("the ending of --to-file says what is written. Leave out --output.");
    }
    return command.json ? Style.JSON : style == null ? Style.TABLE : style;
  }

  void write(TableCommand command, Rows rows) throws IOException {
    Terminal terminal = command.terminal();
    Style chosen = style(command);
    if (file != null) {
      String written = file;
      rows.writeTo(Location.parse(written));
      command.report(scan(rows).with("file", written), () -> command.say("Wrote " + written + "."));
    } else if (chosen == Style.CSV) {
      rows.writeCsv(terminal.bytes());
    } else if (chosen == Style.JSON) {
      writeJson(terminal.out(), rows);
    } else {
      Grid grid = new Grid(terminal, rows.columns().stream().map(Rows.Column::name).toList());
      rows.forEach(grid::add);
      grid.finish();
    }
  }

  static Json scan(Rows rows) {
    Explanation scan = rows.scan();
    return new Json()
        .with("files", scan.files())
        .with("files_read", scan.filesRead())
        .with("files_skipped", scan.files() - scan.filesRead());
  }

  /** An array of objects, one a line. */
  private static void writeJson(PrintWriter out, Rows rows) throws IOException {
    List<Rows.Column> columns = rows.columns();
    try (JsonGenerator json = Json.generator(out)) {
      boolean[] started = {false};
      rows.forEach(
          row -> {
            try {
              json.writeRaw(started[0] ? ",\n" : "[\n");
              started[0] = true;
              json.writeStartObject();
              for (int i = 0; i < columns.size(); i++) {
                json.writeFieldName(columns.get(i).name());
                Json.write(json, row.get(i));
              }
              json.writeEndObject();
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
      json.writeRaw(started[0] ? "\n]\n" : "[]\n");
    }
  }
}
