package dev.tarn.engine.input;

import dev.tarn.core.TarnException;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A file of JSON objects: one on each line, spread over lines, or in one array. */
final class JsonFile extends TextFile {
  JsonFile(Reading reading, InputFile file) {
    super(reading, file);
  }

  @Override
  Optional<List<String>> columns() {
    return Optional.empty();
  }

  @Override
  void parse(BufferedReader text, Rows rows) throws IOException {
    boolean any =
        new JsonText(file.name(), reading.options().nullMarkers())
            .readRows(
                text,
                (row, place) ->
                    rows.accept(
                        file.folders().isEmpty() ? row : row.plus(file.foldersBeyond(row.names())),
                        place));
    if (!any) {
      throw empty();
    }
  }

  TarnException empty() {
    return file.place()
        .invalid("the input is empty: it has no JSON object. Check the step that produces it.");
  }
}
