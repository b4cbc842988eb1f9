package dev.tarn.engine.input;

import static java.util.stream.Collectors.joining;

import dev.tarn.engine.sql.Sql;
import java.util.List;

/** SQL for a column whose value depends on the row's file, as that of a key=value folder does. */
final class PerFile {
  private static final String COLUMN = "__tarn_file";

  /** What the function that reads the files must be given, if the values differ. */
  static final String OPTION = "filename = '" + COLUMN + "'";

  private PerFile() {}

  static String value(List<String> paths, List<String> values) {
    // The path is constant within a vector, so it is not looked up for each row.
    return values.stream().distinct().count() == 1
        ? values.get(0)
        : "[%s][coalesce(list_position([%s], %s), error('unknown file'))]"
            .formatted(
                String.join(", ", values),
                paths.stream().map(Sql::text).collect(joining(", ")),
                COLUMN);
  }
}
