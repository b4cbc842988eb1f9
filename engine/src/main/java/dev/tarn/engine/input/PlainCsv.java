package dev.tarn.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tarn.core.ReadOptions.FileFormat;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Scan;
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
import java.util.stream.IntStream;

/**
 * The fast way for large CSV input that a program has written: DuckDB converts it in one parallel
 * pass, with the types of a sample.
 *
 * <p>That pass admits only values that can neither change a type nor lose anything. The rows that
 * it turns down join the sample, and it starts again if they change the plan. So it gives exactly
 * what the general reader gives, or nothing; faults are left to that reader, which knows their
 * lines.
 */
final class PlainCsv {
  /** Below this, planning the SQL takes longer than the general reader does. */
  private static final long MIN_BYTES_PER_COLUMN = 1 << 15;

  private static final int MAX_COLUMNS = 1000;
  private static final int BUFFER_BYTES = 4 << 20;
  private static final int SAMPLE_ROWS = 2000;
  private static final int MAX_ATTEMPTS = 8;

  private final Reading reading;
  private final Database database;
  private final Profile profile;
  private final List<Path> copies = new ArrayList<>();
  private final List<Path> outputs = new ArrayList<>();

  /** Neighbouring files that are read alike. */
  private record Batch(CsvFile first, List<Path> paths) {
    List<String> names() {
      return first.columns().orElseThrow();
    }
  }

  /** The SQL that converts a batch, and the SQL that finds the rows which it turns down. */
  private record Plan(Batch batch, String convert, String findOdd) {}

  PlainCsv(Reading reading) {
    this.reading = reading;
    this.database = reading.database();
    this.profile = Profile.ofRows(reading);
  }

  static Optional<StagedInput> stage(Reading reading, List<InputFile> files) {
    boolean suitable =
        reading.options().encoding().equals(UTF_8)
            && files.stream()
                .allMatch(
                    file ->
                        (file.format() == FileFormat.CSV || file.format() == FileFormat.TSV)
                            && file.folders().isEmpty());
    long maxColumns =
        Math.min(
            MAX_COLUMNS, files.stream().mapToLong(InputFile::bytes).sum() / MIN_BYTES_PER_COLUMN);
    return suitable && maxColumns > 1
        ? new PlainCsv(reading).stage(files, maxColumns)
        : Optional.empty();
  }

  Optional<StagedInput> stage(List<InputFile> files, long maxColumns) {
    try {
      TextInput text = new TextInput(reading, files);
      List<CsvFile> csvs = text.files().stream().map(CsvFile.class::cast).toList();
      if (!csvs.stream()
          .allMatch(
              csv ->
                  csv.isBare()
                      && csv.columns().orElseThrow().size() <= maxColumns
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
      Optional<StagedInput> staged = convert(text, batches);
      if (staged.isPresent() && rows.join().equals(OptionalLong.of(staged.get().rows()))) {
        outputs.clear();
        reading.announce();
        return staged;
      }
      return Optional.empty();
    } catch (TarnException | SqlFailure e) {
      return Optional.empty();
    } finally {
      copies.forEach(database::discard);
      outputs.forEach(database::discard);
    }
  }

  private Path unpacked(CsvFile csv) {
    Path path = csv.file.unpacked(database).path();
    if (csv.file.gzipped()) {
      copies.add(path);
    }
    return path;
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

  private Optional<StagedInput> convert(TextInput text, List<Batch> batches) {
    List<Plan> previous = List.of();
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      Schema schema = new Matching(reading).schemaFor(text.offers(profile));
      List<Plan> plans = batches.stream().map(batch -> plan(batch, schema)).toList();
      if (plans.equals(previous)) {
        break;
      }
      List<Scan.File> files = new ArrayList<>();
      for (Plan plan : plans) {
        Path file = database.newScratchPath(".parquet");
        outputs.add(file);
        try {
          database.execute(
              Staging.copy(database.resources(), plan.convert(), file),
              done ->
                  database.listener().progress("Reading", (files.size() + done) / plans.size()));
        } catch (SqlFailure e) {
          learn(plan);
          break;
        }
        files.add(Footer.read(file.toString(), file).file());
      }
      if (files.size() == plans.size()) {
        schema.fields().forEach(field -> column(field, schema, "").note());
        return Optional.of(new StagedInput(schema, Staging.scans(files, schema)));
      }
      outputs.forEach(database::discard);
      previous = plans;
    }
    return Optional.empty();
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
        "read_csv(["
            + batch.paths().stream()
                .map(path -> Sql.file(path.toAbsolutePath().toString()))
                .collect(joining(", "))
            + "], auto_detect = false, hive_partitioning = false, compression = 'none', "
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
    return new Plan(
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

  private void learn(Plan plan) {
    List<String> names = plan.batch().names();
    database.query(
        plan.findOdd(),
        row -> {
          List<Node> values = new ArrayList<>();
          for (int i = 1; i <= names.size(); i++) {
            String cell = row.getString(i);
            values.add(
                cell == null || reading.options().nullMarkers().contains(cell)
                    ? Node.MISSING
                    : new Node.Scalar(cell, Node.Kind.CELL));
          }
          profile.add(new Node.Fields(names, values), plan.batch().first().file.place());
          return true;
        });
    profile.finish();
  }
}
