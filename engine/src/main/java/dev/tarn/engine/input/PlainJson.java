package dev.tarn.engine.input;

import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.engine.sql.SqlFailure;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.DoubleConsumer;

/** The fast way for JSON Lines: one pass holds the lines to a pattern, and one converts them. */
final class PlainJson extends PlainText {
  /** The pattern of more fields outgrows the memory of its automaton, and becomes slow. */
  private static final int MAX_FIELDS = 200;

  /** Lists double the length of their items' pattern. */
  private static final int MAX_DEPTH = 6;

  /** Whether every fraction of a line that might be rounded prints as it is written. */
  private static final String FRACTIONS_SURVIVE =
      """
      len([x FOR x IN [ltrim(found, ':,[ \t') FOR found IN
        regexp_extract_all(line, '[:,\\[][ \\t]*-?\\d+\\.\\d+(?:[eE][-+]?\\d+)?')]
        IF strlen(x) > %d AND CAST(TRY_CAST(x AS DOUBLE) AS VARCHAR) IS DISTINCT FROM x]) = 0
      """
          .formatted(Numeral.DOUBLE_SAFE_DIGITS);

  private record Lines(PlainJson json, TextInput text, String lines, String plain, String convert)
      implements Plan {
    @Override
    public boolean convert(Path file, DoubleConsumer progress) {
      Database database = json.database;
      long rows;
      try {
        rows =
            database.count(
                "SELECT count(*) FROM %s WHERE CASE WHEN %s THEN contains(line, '{') ELSE error('not plain') END"
                    .formatted(lines, plain));
      } catch (SqlFailure e) {
        return false;
      }
      database.execute(Staging.copy(database.resources(), convert, file), progress);
      return database.describeFile(file).rows() == rows;
    }

    @Override
    public void learn() {
      json.database.forEach(
          "SELECT line FROM %s WHERE NOT (%s) LIMIT %d".formatted(lines, plain, SAMPLE_ROWS),
          row -> text.surveyJson(json.profile, row.getString(1)));
    }
  }

  PlainJson(Reading reading) {
    super(reading);
  }

  @Override
  Optional<StagedInput> attempt(TextInput text, long maxColumns) {
    if (!reading.options().nullMarkers().isEmpty()) {
      return Optional.empty();
    }
    text.survey(profile, SAMPLE_ROWS);
    String files = list(text.files().stream().map(this::unpacked).toList());
    return convert(
        text,
        schema ->
            count(schema.fields(), MAX_DEPTH) > Math.min(MAX_FIELDS, maxColumns)
                ? List.of()
                : List.of(plan(text, files, schema)));
  }

  /** Too deep a field counts as too many. */
  private static int count(List<Field> fields, int depth) {
    return fields.stream()
        .mapToInt(
            field -> depth == 0 ? MAX_FIELDS + 1 : 1 + count(field.type().children(), depth - 1))
        .sum();
  }

  private Plan plan(TextInput text, String files, Schema schema) {
    DataType row = new DataType.Struct(schema.fields());
    StringJoiner columns = new StringJoiner(", ");
    StringJoiner values = new StringJoiner(", ");
    for (int i = 0; i < schema.fields().size(); i++) {
      Field field = schema.fields().get(i);
      Optional<String> key = profile.spellingOf(field).map(Sql::name);
      key.ifPresent(name -> columns.add(name + ": " + Sql.text(Sql.type(field.type()))));
      String value = key.orElse(Sql.cast("NULL", field.type()));
      if (reading.isRequired(profile.of(field, row).path(), field)) {
        value = "CASE WHEN %s IS NULL THEN error('missing') ELSE %s END".formatted(value, value);
      }
      values.add(value + " AS " + Staging.column(i));
    }
    String plain = matches(schema, false);
    String longer = matches(schema, true);
    String alike = "auto_detect = false, hive_partitioning = false, ";
    return new Lines(
        this,
        text,
        // No plain line holds a control character, so each is one value.
        "read_csv(%s, %s compression = 'none', header = false, quote = '', escape = '', delim = e'\\x01', strict_mode = true, buffer_size = %d, max_line_size = %d, columns = {line: 'VARCHAR'})"
            .formatted(files, alike, BUFFER_BYTES, BUFFER_BYTES / 2),
        "CASE WHEN line IS NULL OR %s THEN true ELSE %s END"
            .formatted(
                plain, plain.equals(longer) ? "false" : longer + " AND " + FRACTIONS_SURVIVE),
        "SELECT %s FROM (FROM read_json(%s, %s compression = 'uncompressed', format = 'newline_delimited', records = true, maximum_object_size = %d, columns = {%s}))"
            .formatted(values, files, alike, BUFFER_BYTES / 2, columns));
  }

  private String matches(Schema schema, boolean longFractions) {
    return "regexp_full_match(line, "
        + Sql.text(new JsonPattern(reading, longFractions).ofRows(schema, profile))
        + ")";
  }
}
