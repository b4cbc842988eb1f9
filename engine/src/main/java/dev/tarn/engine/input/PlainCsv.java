package dev.tarn.engine.input;

import static java.util.stream.Collectors.joining;

import dev.tarn.engine.sql.Sql;
import dev.tarn.engine.sql.SqlFailure;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;

/** The fast way for CSV: one pass checks and converts it, while another counts its records. */
final class PlainCsv extends PlainText {
  private static final int MAX_COLUMNS = 1000;

  /** Neighbouring files that are read alike. */
  private record Batch(CsvFile first, List<Path> paths) {
    List<String> names() {
      return first.columns().orElseThrow();
    }
  }

  /** The SQL that converts a batch, and the SQL that finds the rows which it turns down. */
  private record Records(PlainCsv csv, Batch batch, String convert, String findOdd)
      implements Plan {
    @Override
    public boolean convert(Path file, DoubleConsumer progress) {
      try {
        csv.database.execute(Staging.copy(csv.database.resources(), convert, file), progress);
        return true;
      } catch (SqlFailure e) {
        return false;
      }
    }

    @Override
    public void learn() {
      csv.learn(batch, findOdd);
    }
  }

  PlainCsv(Reading reading) {
    super(reading);
  }

  @Override
  Optional<StagedInput> attempt(TextInput text, long maxColumns) {
    List<CsvFile> csvs = text.files().stream().map(CsvFile.class::cast).toList();
    if (!csvs.stream()
        .allMatch(
            csv ->
                csv.isBare()
                    && csv.columns().orElseThrow().size() <= Math.min(MAX_COLUMNS, maxColumns)
                    && csv.delimiter() < 0x80
                    && csv.delimiter() != ' ')) {
      return Optional.empty();
    }
    text.survey(profile, SAMPLE_ROWS);
    List<Batch> batches =
        Runs.of(csvs, csv -> List.of(csv.columns(), csv.delimiter(), csv.quotesEverything()))
            .stream()
            .map(run -> new Batch(run.get(0), run.stream().map(this::unpacked).toList()))
            .toList();
    CompletableFuture<OptionalLong> rows =
        CompletableFuture.supplyAsync(
            () -> countRows(batches), task -> new Thread(task, "tarn-csv-shape").start());
    return convert(text, schema -> batches.stream().map(batch -> plan(batch, schema)).toList())
        .filter(staged -> rows.join().equals(OptionalLong.of(staged.rows())));
  }

  private OptionalLong countRows(List<Batch> batches) {
    long rows = 0;
    for (Batch batch : batches) {
      for (Path path : batch.paths()) {
        OptionalLong records =
            CsvShape.countRecords(reading, path, batch.first().delimiter(), batch.names().size());
        if (records.isEmpty()) {
          return records;
        }
        rows += records.getAsLong() - (reading.options().hasHeader() ? 1 : 0);
      }
    }
    return OptionalLong.of(rows);
  }

  private PlainColumn column(Field field, Schema schema, String value) {
    return new PlainColumn(
        reading, profile.of(field, new DataType.Struct(schema.fields())), field, value);
  }

  private Plan plan(Batch batch, Schema schema) {
    List<String> names = batch.names();
    List<String> keys = names.stream().map(reading::key).toList();
    List<String> values = IntStream.range(0, names.size()).mapToObj(i -> "v" + i).toList();
    StringJoiner casts = new StringJoiner(", ");
    StringJoiner results = new StringJoiner(", ");
    List<String> checks = new ArrayList<>();
    for (int i = 0; i < schema.fields().size(); i++) {
      Field field = schema.fields().get(i);
      int index = keys.indexOf(Names.fold(field.name()));
      PlainColumn column =
          column(field, schema, index < 0 ? "CAST(NULL AS VARCHAR)" : values.get(index));
      casts.add(column.cast() + " AS " + Staging.column(i));
      results.add(Staging.column(i));
      checks.add(column.isPlain(Staging.column(i)));
    }
    checks.add(
        "(v0 IS DISTINCT FROM "
            + Sql.text(names.get(0))
            + " OR v1 IS DISTINCT FROM "
            + Sql.text(names.get(1))
            + ")");
    String source =
        "read_csv("
            + list(batch.paths())
            + ", auto_detect = false, hive_partitioning = false, compression = 'none', "
            + (reading.hasQuotes() ? "quote = '\"', escape = '\"'" : "quote = '', escape = ''")
            + ", strict_mode = true, delim = "
            + Sql.text(String.valueOf(batch.first().delimiter()))
            + ", buffer_size = "
            + BUFFER_BYTES
            + ", max_line_size = "
            + BUFFER_BYTES / 2
            + ", header = "
            + reading.options().hasHeader()
            + ", allow_quoted_nulls = "
            + batch.first().quotesEverything()
            + ", columns = {"
            + values.stream().map(value -> value + ": 'VARCHAR'").collect(joining(", "))
            + "})";
    String from = " FROM (SELECT *, " + casts + " FROM " + source + ")";
    String plain = all(checks);
    return new Records(
        this,
        batch,
        "SELECT "
            + results
                .toString()
                .replaceFirst("c0", "CASE WHEN plain THEN c0 ELSE error('not plain') END AS c0")
            + " FROM (SELECT *, "
            + plain
            + " AS plain"
            + from
            + ")",
        "SELECT "
            + String.join(", ", values)
            + from
            + " WHERE ("
            + plain
            + ") IS NOT TRUE LIMIT "
            + SAMPLE_ROWS);
  }

  // A balanced tree, as DuckDB recurses on the native stack for each level of an expression.
  private static String all(List<String> conditions) {
    int half = conditions.size() / 2;
    return half == 0
        ? conditions.get(0)
        : "("
            + all(conditions.subList(0, half))
            + " AND "
            + all(conditions.subList(half, conditions.size()))
            + ")";
  }

  private void learn(Batch batch, String findOdd) {
    List<String> names = batch.names();
    database.query(
        findOdd,
        row -> {
          List<Node> values = new ArrayList<>();
          for (int i = 1; i <= names.size(); i++) {
            String cell = row.getString(i);
            values.add(
                cell == null || reading.options().nullMarkers().contains(cell)
                    ? Node.MISSING
                    : new Node.Scalar(cell, Node.Kind.CELL));
          }
          profile.add(new Node.Fields(names, values), batch.first().file.place());
          return true;
        });
  }
}
