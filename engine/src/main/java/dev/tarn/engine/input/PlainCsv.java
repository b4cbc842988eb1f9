package dev.tarn.engine.input;

import static java.util.stream.Collectors.joining;

import dev.tarn.engine.sql.RowGroups;
import dev.tarn.engine.sql.Sql;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** The fast way for CSV. */
final class PlainCsv extends PlainText {
  private static final int MAX_COLUMNS = 1000;

  private final List<Batch> batches = new ArrayList<>();

  /**
   * Neighbouring files that are read alike.
   *
   * @param any matches their records whatever the values
   * @param files each from its first row on
   */
  private record Batch(List<CsvFile> csvs, RecordPattern any, List<RecordFile> files) {
    CsvFile first() {
      return csvs.get(0);
    }

    List<String> names() {
      return first().columns().orElseThrow();
    }

    /** What SQL calls the cells. */
    List<String> texts() {
      return IntStream.range(0, names().size()).mapToObj(i -> "v" + i).toList();
    }

    String anyValue() {
      return texts().stream().collect(joining(", ", "coalesce(", ")"));
    }
  }

  private record Records(PlainCsv csv, Batch batch, List<String> pattern, String query)
      implements Plan {
    @Override
    public OptionalLong count() {
      return csv.count(batch.files(), compile(pattern));
    }

    @Override
    public void learn() {
      csv.learn(batch, pattern);
    }

    @Override
    public boolean leavesOut(long rows) {
      return rows == 0 || rows == csv.countEmptyRows(batch);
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
    for (List<CsvFile> run :
        Runs.of(
            csvs,
            csv ->
                List.of(
                    csv.columns(), csv.delimiter(), csv.quotesEverything(), csv.linesAbove()))) {
      Optional<Batch> batch = batch(run);
      if (batch.isEmpty()) {
        return Optional.empty();
      }
      batches.add(batch.get());
    }
    return convert(text, schema -> batches.stream().map(batch -> plan(batch, schema)).toList());
  }

  private static RecordPattern compile(List<String> parts) {
    return RecordPattern.of("", parts);
  }

  private CsvPattern pattern(CsvFile csv) {
    return new CsvPattern(reading, csv.delimiter(), csv.quotesEverything());
  }

  private Optional<Batch> batch(List<CsvFile> run) {
    CsvFile first = run.get(0);
    RecordPattern any = compile(pattern(first).anyRecord(first.columns().orElseThrow().size()));
    List<RecordFile> files =
        run.stream()
            .flatMap(csv -> unpacked(csv).withoutMark().withoutLines(csv.linesAbove()).stream())
            .map(file -> reading.options().hasHeader() ? file.withoutFirst(any) : file)
            .toList();
    return files.size() == run.size() ? Optional.of(new Batch(run, any, files)) : Optional.empty();
  }

  /** In a file that is in order of time, the first day after the 12th may be far down. */
  @Override
  void lookAhead() {
    for (Batch batch : batches) {
      CsvPattern csv = pattern(batch.first());
      List<String> names = batch.names();
      for (int i = 0; i < names.size(); i++) {
        ScalarProfile column = profile.field(names.get(i), batch.first().file.place()).scalars();
        if (column.isOrderOpen()) {
          List<String> cells = new ArrayList<>(Collections.nCopies(names.size(), csv.anyCell()));
          cells.set(i, csv.cell(PlainMoments.EITHER_ORDER, true));
          learn(batch, csv.record(cells));
          profile.finish();
        }
        if (column.isOrderOpen()) {
          break;
        }
      }
    }
  }

  private void learn(Batch batch, List<String> pattern) {
    for (String record : refused(batch.files(), compile(pattern), batch.any())) {
      batch.first().survey(profile, record);
    }
  }

  private long countEmptyRows(Batch batch) {
    long total = 0;
    for (int i = 0; i < batch.files().size(); i++) {
      long rows =
          database.count(
              "SELECT count(*) FROM %s WHERE %s IS NULL"
                  .formatted(source(batch, batch.files().subList(i, i + 1)), batch.anyValue()));
      batch.csvs().get(i).noteEmptyRows(rows);
      total += rows;
    }
    return total;
  }

  private Plan plan(Batch batch, Schema schema) {
    List<String> names = batch.names();
    List<String> keys = names.stream().map(reading::key).toList();
    List<String> texts = batch.texts();
    CsvPattern pattern = pattern(batch.first());
    List<String> cells = new ArrayList<>(Collections.nCopies(names.size(), pattern.anyCell()));
    List<String> values = new ArrayList<>();
    for (Field field : schema.fields()) {
      PlainColumn column =
          new PlainColumn(reading, profile.of(field, new DataType.Struct(schema.fields())), field);
      int index = keys.indexOf(Names.fold(field.name()));
      if (index >= 0) {
        cells.set(index, column.cell(pattern));
        values.add(column.cast(texts.get(index)));
      } else {
        values.add(Sql.cast(column.isRequired() ? "error('missing')" : "NULL", field.type()));
      }
    }
    // A repeated header is left to the general reader.
    values.set(
        0,
        "CASE WHEN v1 IS DISTINCT FROM %s OR (v0 IS DISTINCT FROM %s AND starts_with(v0, %s) IS NOT TRUE) THEN %s ELSE error('no row') END"
            .formatted(
                Sql.text(names.get(1)),
                Sql.text(names.get(0)),
                Sql.text(CsvFile.MARK),
                values.get(0)));
    String columns =
        IntStream.range(0, values.size())
            .mapToObj(i -> values.get(i) + " AS " + Staging.column(i))
            .collect(joining(", "));
    return new Records(
        this,
        batch,
        pattern.record(cells),
        "SELECT %s FROM %s WHERE %s IS NOT NULL"
            .formatted(columns, source(batch, batch.files()), batch.anyValue()));
  }

  private String source(Batch batch, List<RecordFile> files) {
    return "read_csv("
        + list(files)
        + ", skip = "
        + batch.first().linesAbove()
        + ", auto_detect = false, hive_partitioning = false, compression = 'none', "
        + (reading.hasQuotes() ? "quote = '\"', escape = '\"'" : "quote = '', escape = ''")
        + ", strict_mode = true, delim = "
        + Sql.text(String.valueOf(batch.first().delimiter()))
        + ", buffer_size = "
        + bufferBytes()
        + ", max_line_size = "
        + BUFFER_BYTES / 2
        + ", header = "
        + reading.options().hasHeader()
        + ", allow_quoted_nulls = "
        + batch.first().quotesEverything()
        + ", columns = {"
        + batch.texts().stream().map(text -> text + ": 'VARCHAR'").collect(joining(", "))
        + "})";
  }

  /** Larger buffers are a little faster, and DuckDB holds several for each thread. */
  private long bufferBytes() {
    long room = RowGroups.heldBytes(database.resources()) / 8;
    return Math.max(BUFFER_BYTES, Math.min(room, 4L * BUFFER_BYTES));
  }
}
