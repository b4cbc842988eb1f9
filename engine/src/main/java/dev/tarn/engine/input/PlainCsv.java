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

  /**
   * Neighbouring files that are read alike.
   *
   * @param any matches their records whatever the values
   * @param files each from its first row on
   */
  private record Batch(CsvFile first, RecordPattern any, List<RecordFile> files) {
    List<String> names() {
      return first.columns().orElseThrow();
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
      for (String record : refused(batch.files(), compile(pattern), batch.any())) {
        batch.first().survey(csv.profile, record);
      }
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
            .map(this::batch)
            .toList();
    return convert(text, schema -> batches.stream().map(batch -> plan(batch, schema)).toList());
  }

  private static RecordPattern compile(List<String> parts) {
    return RecordPattern.of("", parts);
  }

  private CsvPattern pattern(CsvFile csv) {
    return new CsvPattern(reading, csv.delimiter(), csv.quotesEverything());
  }

  private Batch batch(List<CsvFile> run) {
    CsvFile first = run.get(0);
    RecordPattern any = compile(pattern(first).anyRecord(first.columns().orElseThrow().size()));
    return new Batch(
        first,
        any,
        run.stream()
            .map(csv -> unpacked(csv).withoutMark())
            .map(file -> reading.options().hasHeader() ? file.withoutFirst(any) : file)
            .toList());
  }

  private Plan plan(Batch batch, Schema schema) {
    List<String> names = batch.names();
    List<String> keys = names.stream().map(reading::key).toList();
    List<String> texts = IntStream.range(0, names.size()).mapToObj(i -> "v" + i).toList();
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
    // A repeated header and a row without any value are left to the general reader.
    values.set(
        0,
        "CASE WHEN %s AND (v1 IS DISTINCT FROM %s OR (v0 IS DISTINCT FROM %s AND starts_with(v0, %s) IS NOT TRUE)) THEN %s ELSE error('no row') END"
            .formatted(
                anyFilled(texts),
                Sql.text(names.get(1)),
                Sql.text(names.get(0)),
                Sql.text(CsvFile.MARK),
                values.get(0)));
    String columns =
        IntStream.range(0, values.size())
            .mapToObj(i -> values.get(i) + " AS " + Staging.column(i))
            .collect(joining(", "));
    return new Records(
        this, batch, pattern.record(cells), "SELECT " + columns + " FROM " + source(batch, texts));
  }

  private String source(Batch batch, List<String> texts) {
    return "read_csv("
        + list(batch.files())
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
        + texts.stream().map(text -> text + ": 'VARCHAR'").collect(joining(", "))
        + "})";
  }

  /** Larger buffers are a little faster, and DuckDB holds several for each thread. */
  private long bufferBytes() {
    long room = RowGroups.heldBytes(database.resources()) / 8;
    return Math.max(BUFFER_BYTES, Math.min(room, 4L * BUFFER_BYTES));
  }

  // A balanced tree, as DuckDB recurses on the native stack for each level of an expression.
  private static String anyFilled(List<String> texts) {
    int half = texts.size() / 2;
    return half == 0
        ? texts.get(0) + " <> ''"
        : "(%s OR %s)"
            .formatted(
                anyFilled(texts.subList(0, half)), anyFilled(texts.subList(half, texts.size())));
  }
}
